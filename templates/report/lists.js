// The timeline. Little is drawn at a time, so a keystroke costs little.
// include report/panels.js
const PAGE = 50; // entries, and then the rest of the last session
const RESULTS_PAGE = 20;
const LARGEST = 200; // entries of one session; more are drawn only when it is opened

// A button whose `drawMore` adds nodes and returns them. It hands its focus on to the first.
function moreButton(left, drawMore) {
  const more = button(".link.more", `Show more (${number(left)})`, () => {
    more.remove();
    drawMore()[0].querySelector("a").focus({ preventScroll: true });
  });
  return more;
}

function sessionView(shown) {
  const { session } = shown[0];
  const address = addressOf({ session: session.id });
  const about = el(
    "div.about",
    Object.assign(el("h3", link("", longDate(session.date), address)), { title: session.path }),
    session.outcome ? Object.assign(el("span.badge", session.outcome), { title: "How the session ended" }) : el("bdi.tag", session.path),
    session.branch && el("bdi.tag", marked(session.branch)),
    session.author && el("bdi", marked(session.author)),
    session.evidence && el("bdi.evidence", withCode(session.evidence)),
  );
  const total = session.entries.length;
  const whole = shown.length < total && link(".link.whole", `Whole session (${entryCount(total)})`, address);
  return el(`article.${session.outcome || "unknown"}`, el("div.card", about, el("ul", shown.map(entryView)), whole));
}

// A card is a run of entries of one session. Ranked results may be paged anywhere, a timeline only between cards.
function paginate(found, ranked) {
  const all = [];
  let [cards, size] = [[], Infinity];
  for (const entry of found) {
    const continues = cards.at(-1)?.[0].session === entry.session;
    if (ranked ? size >= RESULTS_PAGE : size >= PAGE && !continues) {
      [cards, size] = [[], 0];
      all.push(cards);
    }
    if (continues && size) cards.at(-1).push(entry);
    else cards.push([entry]);
    size++;
  }
  return all;
}

function emptyMessage() {
  if (!entries.length) return "No entries yet. `passdown init` captures each session from now on, and `passdown note` adds an entry by hand.";
  if (view.entry) return `This report has no entry ${view.entry}.`;
  return view.session ? "This report has no such session." : "No entry matches.";
}

function drawTimeline(found, ranked, partial) {
  const opened = view.entry || view.session;
  const all = paginate(found, ranked);
  const drawPages = (from) => {
    const nodes = all.slice(from, pages).flat().map((card) => sessionView(opened ? card : card.slice(0, LARGEST)));
    const left = all.slice(pages).flat(2).length;
    const next = () => {
      pages++;
      writeAddress("replaceState");
      return drawPages(pages - 1);
    };
    $("#timeline").append(...nodes, left ? moreButton(left, next) : "");
    return nodes;
  };
  const order = partial ? "No entry has every word. These come closest" : "Best matches first";
  optional("#order").textContent = opened ? "One session" : ranked ? order : "Timeline";
  $("#timeline").replaceChildren(found.length ? "" : el("p.empty", withCode(emptyMessage())));
  drawPages(0);
}

// A phone's keyboard covers the lower half, so there the results always go to the top.
function revealResults() {
  const { top } = $("#sessions").getBoundingClientRect();
  const hidden = top < $("search").offsetHeight || top > innerHeight - 240;
  if (hidden || !isWide()) $("#sessions").scrollIntoView();
}

function revealOpened() {
  const target = $("#timeline [aria-current]") ?? $("#sessions");
  $("#sessions").scrollIntoView();
  if (target.getBoundingClientRect().bottom > innerHeight) target.scrollIntoView();
  target.focus({ preventScroll: true });
}
