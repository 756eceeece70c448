// One entry, in full for the timeline or in brief for a panel.
// include report/commands.js
const DETAILS = { decision: "Why", gotcha: "Fix", resolves: "Answer", retires: "Reason" };
const OUTCOMES = { replaces: "Replaced by", resolves: "Answer", retires: "Retired" };
const MEANINGS = [...document.querySelectorAll("#labels dt")].map((term) => [term.textContent, term.nextSibling.textContent]);

const idLink = (id) => link(".id", marked(id), addressOf({ entry: id }));
const entrySpec = (entry) => `li.entry.${entry.group}.${entry.kind}.${isCurrent(entry) ? "" : "past"}`;
const textView = (entry) => entry.text && proseView("div.text", entry, "text");
// A wall's detail tells what ran next or why it failed, and a guess's may be a mere remark. Neither is called a fix.
const detailLabel = (entry, about) => !(about === "gotcha" && (entry.wall || !isConfirmed(entry))) && DETAILS[about];
const detailView = (entry, about = entry.kind) => entry.detail && proseView("div.detail", entry, "detail", detailLabel(entry, about));
const mention = (label, entry) => proseView("div.detail", entry, entry.text ? "text" : "detail", label, idLink(entry.id));

const meaningOf = (label) => MEANINGS.find(([term]) => label.startsWith(term))?.[1] ?? "";
const badge = (colour, label) => Object.assign(el("bdi.badge." + colour, label), { title: meaningOf(label) });

const badges = (entry) => [
  entry.flags.map((flag) => badge("other", flag)),
  entry.hits && badge("gotcha", `hit again ${entry.hits}×`),
  entry.met && badge("gotcha", `met in ${count(entry.met.sessions, "session")}`),
];

// What became of an entry that is no longer current.
function laterViews(entry) {
  if (isCurrent(entry)) return [];
  const later = entry.later.map(([relation, next]) => [OUTCOMES[relation], next]);
  const now = distantSuccessors(entry).map((next) => ["Now", next]);
  const dated = (next) => el("div.detail.prose", el("b", capital(entry.status)), ` on ${longDate(next.session.date)} `, idLink(next.id));
  const told = ([label, next]) => (next.text || next.detail ? [mention(label, next), next.text && detailView(next)] : dated(next));
  return [...later, ...now].map((pair) => el("div.later", told(pair)));
}

function entryView(entry) {
  const bare = !entry.text && entry.links[0]; // it only resolves or retires another
  const links = entry.links.filter(([, id]) => byId.has(id)).map(([relation, id]) => mention(capital(relation), byId.get(id)));
  const body = bare ? [links, detailView(entry, bare[0])] : [textView(entry), detailView(entry), links];
  const name = bare ? "update" : entry.wall ? "wall" : entry.kind === "decision" && entry.tags.includes("rule") ? "rule" : entry.kind;
  const tags = entry.tags.filter((tag) => tag !== name).map((tag) => el("bdi.tag", marked(tag)));
  const kind = Object.assign(el("span.kind", capital(name)), { title: meaningOf(name) });
  const [toggle, commands] = changeDrawer(entry, "timeline");
  const main = el("div", body, laterViews(entry), el("div.meta", tags, badges(entry)));
  const node = el(entrySpec(entry), kind, main, el("div.handle", idLink(entry.id), toggle), commands);
  if (entry.id === view.entry) Object.assign(node, { ariaCurrent: "true", tabIndex: -1 });
  return node;
}

function wallHistory({ met }) {
  if (!met) return "no count on this machine";
  const since = met.since_warning;
  const warned = since === null ? "" : `, ${since ? count(since, "time") : "never"} since the warning`;
  return `last met ${met.last && longDate(met.last)}${warned}`;
}

function briefView(entry, panel) {
  const [relation, id] = entry.links[0] ?? [];
  const text = textView(entry) || (byId.has(id) && mention(capital(relation), byId.get(id)));
  const when = el("span", entry.wall ? wallHistory(entry) : longDate(entry.session.date));
  const detail = isCurrent(entry) && detailView(entry, entry.text ? entry.kind : relation);
  const [toggle, commands] = changeDrawer(entry, panel);
  return el(entrySpec(entry), text, detail, el("div.meta", idLink(entry.id), badges(entry), when, toggle), commands);
}
