// The panels beside the timeline. Each follows the filters, and says how much they hide.
// include report/place.js
const shareOf = (some, all) => (some === all ? "" : `${number(some)} of `) + number(all);

// By an entry's id, the sessions that met it as a wall or hit it as a gotcha.
const cameUpIn = new Map();
for (const session of sessions) {
  for (const id of session.cameUp) cameUpIn.set(id, [...(cameUpIn.get(id) ?? []), session]);
}

// A list that is drawn `size` items at a time. Under `name`, it remembers how far it was opened.
function growingList(name, parent, items, drawItem, size) {
  const drawFrom = (from) => {
    const nodes = items.slice(from, from + size).map(drawItem);
    const left = items.length - from - size;
    const next = () => {
      setUnfolded(`${name} ${from}`);
      return drawFrom(from + size);
    };
    parent.append(...nodes);
    if (left > 0 && unfolded.has(`${name} ${from}`)) drawFrom(from + size);
    else if (left > 0) parent.append(moreButton(left, next));
    return nodes;
  };
  drawFrom(0);
  return parent;
}

function fillPanel(id, all, isShown, { spec = "ul", drawItem = (entry) => briefView(entry, id), size = 5 } = {}) {
  const items = all.filter(isShown);
  const why = view.entry || view.session ? "None in this session." : "None matches the filters.";
  const empty = all.length ? [why, " ", button(".link", `Show all ${number(all.length)}`, () => openPanel(id))] : "None.";
  optional(id).hidden = !all.length && id !== "#questions";
  optional(`${id} h2 span`).textContent = shareOf(items.length, all.length);
  optional(`${id} > div`).replaceChildren(items.length ? growingList(id, el(spec), items, drawItem, size) : el("p.empty", empty));
}

function openPanel(id) {
  change(EVERYTHING);
  optional(id).open = true;
  optional(id).scrollIntoView({ block: "nearest" });
  optional(`${id} summary`).focus();
}

// How many of the chosen sessions an entry came up in. It is filtered as if each of them had logged it.
function timesHere(entry) {
  const copies = (cameUpIn.get(entry.id) ?? []).map((session) => ({ ...entry, session, folded: null }));
  if (view.entry || view.session) return copies.filter(({ session }) => session === openedSession()).length;
  const { matches, partial } = search(copies.filter(passesFilters).filter(isInPeriod), parseQuery(view.q));
  return partial ? 0 : matches.length;
}

function wallView(entry) {
  const node = briefView(entry, "#walls");
  const times = view.period.length && timesHere(entry);
  if (times) node.querySelector(".badge.gotcha")?.after(el("span", `${times} in the chosen ${unitOf(view.period.at(-1)).name}`));
  return node;
}

const chainView = (chain) => growingList(`chain ${chain[0]}`, el("ol.chain"), chain, (id) => briefView(byId.get(id), "#chains"), 6);

function drawPanels(found) {
  const ids = new Set(found.map((entry) => entry.id));
  const isFound = (entry) => ids.has(entry.id);
  const cameUp = (entry) => isFound(entry) || timesHere(entry) > 0;
  const most = (times) => (a, b) => times(b) - times(a);
  const walls = entries.filter((entry) => entry.wall && isCurrent(entry)).sort(most((entry) => entry.met?.sessions ?? 0));
  fillPanel("#walls", walls, cameUp, { drawItem: wallView, size: 3 });
  fillPanel("#questions", entries.filter((entry) => entry.kind === "question" && isCurrent(entry)), isFound);
  fillPanel("#chains", chains, (chain) => chain.some((id) => ids.has(id)), { spec: "div", drawItem: chainView });
  fillPanel("#again", entries.filter((entry) => entry.hits).sort(most((entry) => entry.hits)), cameUp);
}
