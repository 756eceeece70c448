// The brief, which only `passdown report --brief` puts in. It stands above the timeline, and is searched with it.
// include report/commands.js
const briefLines = JSON.parse($("#lines")?.textContent ?? "[]").map((line) => ({ tags: [], flags: [], links: [], ...line, session: {} }));

function sourceView({ id, date, by, text }) {
  const name = byId.has(id) ? idLink(id) : el("span.tag", id);
  const about = el("div.meta", el("span", by === "user" ? "You" : capital(by)), date && el("span", longDate(date)), name);
  return el("blockquote", about, el("div", withCode(text)));
}

function lineView(line) {
  const quotes = () => el("div.sources", line.sources.map(sourceView));
  const [showSources, sources] = line.sources.length ? drawer(`sources ${line.id}`, "", count(line.sources.length, "source"), quotes) : [];
  const [showCommands, commands] = changeDrawer(line, "brief");
  const seen = line.sessions > 1 && el("span", `seen in ${count(line.sessions, "session")}`);
  const meta = el("div.meta", el("span.tag", marked(line.id)), badges(line), seen, showSources, showCommands);
  return el("li.line", textView(line), meta, sources, commands);
}

// No filter but the search applies to a line, so any other hides the brief.
function drawBrief(query) {
  if (!$("#brief")) return;
  const { matches, partial } = search(briefLines, query);
  const sections = [...Map.groupBy(matches, (line) => line.section)];
  const parts = sections.map(([title, lines]) => [el("h3", title), el("ul", lines.map(lineView))]);
  const empty = el("p.empty", withCode("It has no lines yet. Type `/brief` in a session, or run `passdown brief --update`."));
  $("#brief").hidden = addressOf({ ...view, q: "" }) !== "#" || (query.words.length > 0 && (partial || !matches.length));
  $("#brief h2 span").textContent = (query.words.length ? `${matches.length} of ` : "") + count(briefLines.length, "line");
  $("#brief > div").replaceChildren(...(briefLines.length ? parts.flat() : [empty]));
}
