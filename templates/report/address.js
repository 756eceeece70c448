// What the page shows. It is kept in the address, and the controls and lists are drawn from it.
// include report/place.js
const EVERYTHING = { q: "", kind: [], outcome: "", branch: "", current: "", confirmed: "", period: [], entry: "", session: "" };
let view = EVERYTHING;
let pages = 1; // of the timeline; the history keeps it, so that Back can find its place
let typing = false;

function addressOf(wanted) {
  const pairs = Object.entries(wanted).flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  return "#" + new URLSearchParams(pairs.filter(([, value]) => value));
}

// A filter that no control could show is dropped. An entry or a session is shown with no filter.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const text = (key) => given.get(key) ?? "";
  const known = (key) => valuesOf(key).find((value) => value === text(key)) ?? "";
  const opened = ["entry", "session"].find(text);
  const filters = {
    q: text("q"),
    kind: Object.keys(GROUPS).filter((group) => given.has("kind", group)),
    outcome: known("outcome"),
    branch: known("branch"),
    current: text("current") === "1" ? "1" : "",
    confirmed: text("confirmed") === "1" ? "1" : "",
    period: given.getAll("period").filter(isPeriod), // from the widest to the one that filters
  };
  view = { ...EVERYTHING, ...(opened ? { [opened]: text(opened) } : filters) };
  pages = history.state?.pages ?? 1;
  typing = false;
}

function writeAddress(method) {
  try {
    history[method]({ ...history.state, pages }, "", addressOf(view));
  } catch {
    // Browsers refuse a burst of changes, and any in a sandboxed frame. The page works without.
  }
}

// Each change is one step of the history, and so is a whole run of typing.
function change(changes, typed = false) {
  const before = addressOf(view);
  view = { ...view, entry: "", session: "", ...changes };
  if (addressOf(view) === before) return;
  const method = typed && typing ? "replaceState" : "pushState";
  if (method === "pushState") keepPlace();
  pages = 1;
  writeAddress(method);
  typing = typed;
  draw();
}

const openedSession = () => byId.get(view.entry)?.session ?? sessions.find(({ id }) => id === view.session);
const isInPeriod = (entry) => !view.period.length || entry.session.periods.includes(view.period.at(-1));
const passesFilters = (entry) =>
  (!view.kind.length || view.kind.includes(entry.group)) &&
  (!view.outcome || entry.session.outcome === view.outcome) &&
  (!view.branch || entry.session.branch === view.branch) &&
  (!view.current || isCurrent(entry)) &&
  (!view.confirmed || isConfirmed(entry));
