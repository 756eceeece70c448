// One entry, in full for the timeline or in brief for a panel.
const DETAILS = { decision: "Why", gotcha: "Fix", resolves: "Answer", retires: "Reason" };
const OUTCOMES = { replaces: "Replaced by", resolves: "Answer", retires: "Retired" };
const MEANINGS = [...document.querySelectorAll("#labels dt")].map((term) => [term.textContent, term.nextSibling.textContent]);

const idLink = (id) => link(".id", marked(id), addressOf({ entry: id }));
const entrySpec = (entry) => `li.entry.${entry.group}.${entry.kind}.${isCurrent(entry) ? "" : "past"}`;
const textView = (entry) => entry.text && proseView("div.text", entry, "text");
const detailView = (entry, about = entry.kind) => entry.detail && proseView("div.detail", entry, "detail", DETAILS[about]);
const mention = (label, entry) => proseView("div.detail", entry, entry.text ? "text" : "detail", label, idLink(entry.id));

function badge(colour, label) {
  const [, title = ""] = MEANINGS.find(([term]) => label.startsWith(term)) ?? [];
  return Object.assign(el("bdi.badge." + colour, label), { title });
}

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
  return [...later, ...now].map(([label, next]) => el("div.later", mention(label, next), next.text && detailView(next)));
}

function entryView(entry) {
  const bare = !entry.text && entry.links[0]; // it only resolves or retires another
  const links = entry.links.filter(([, id]) => byId.has(id)).map(([relation, id]) => mention(capital(relation), byId.get(id)));
  const body = bare ? [links, detailView(entry, bare[0])] : [textView(entry), detailView(entry), links];
  const meta = el("div.meta", entry.tags.map((tag) => el("bdi.tag", marked(tag))), badges(entry));
  const kind = el("span.kind", bare ? "Update" : capital(entry.kind));
  const node = el(entrySpec(entry), kind, el("div", body, laterViews(entry), meta), idLink(entry.id));
  if (entry.id === view.entry) Object.assign(node, { ariaCurrent: "true", tabIndex: -1 });
  return node;
}

function wallHistory({ met }) {
  if (!met) return "no count on this machine";
  const since = met.since_warning;
  const warned = since === null ? "" : `, ${since ? count(since, "time") : "never"} since the warning`;
  return `last met ${met.last && longDate(met.last)}${warned}`;
}

function briefView(entry) {
  const [relation, id] = entry.links[0] ?? [];
  const text = textView(entry) || (byId.has(id) && mention(capital(relation), byId.get(id)));
  const when = el("span", entry.wall ? wallHistory(entry) : longDate(entry.session.date));
  const detail = isCurrent(entry) && detailView(entry, entry.text ? entry.kind : relation);
  return el(entrySpec(entry), text, detail, el("div.meta", idLink(entry.id), badges(entry), when));
}
