"use strict";
// Stored text only ever becomes text nodes. The page's policy refuses anything else.
const $ = (selector) => document.querySelector(selector);
const { sessions, chains } = JSON.parse($("#data").textContent);

const GROUPS = { decision: "Decisions", gotcha: "Gotchas", question: "Questions", next: "Next steps", other: "Other" };
const DETAILS = { decision: "Why", gotcha: "Fix", resolves: "Answer", retires: "Reason" };
const PAGE = 50; // entries drawn at a time, so that a keystroke costs little in any memory
const DAY = 864e5;

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const count = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const iso = (time) => new Date(time).toISOString().slice(0, 10);
const dates = (parts) => {
  const { format } = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts });
  return (day) => format(new Date(day));
};
const longDate = dates({ day: "numeric", month: "short", year: "numeric" });
const shortDate = dates({ day: "numeric", month: "short" });

const entries = sessions.flatMap((session) =>
  session.entries.map((stored) => {
    const entry = { text: "", detail: "", tags: [], flags: [], links: [], ...stored, session };
    const { id, text, detail, tags, flags, links } = entry;
    entry.group = entry.kind in GROUPS ? entry.kind : "other";
    const { branch, author, date, evidence } = session;
    entry.words = fold([id, text, detail, tags, flags, links, branch, author, date, evidence].join(" "));
    return entry;
  }),
);
const byId = new Map(entries.map((entry) => [entry.id, entry]));
const isOpen = (entry) => entry.kind === "question" && entry.status === "current";
const chosen = { groups: new Set(), period: "" };
let highlight = null;

function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

const button = (spec, label, onclick) => Object.assign(el("button" + spec, label), { onclick });
const marked = (text) => (highlight ? text.split(highlight).map((part, n) => (n % 2 ? el("mark", part) : part)) : [text]);
const prose = (text) => text.split(/`([^`\n]+)`/).flatMap((part, n) => (n % 2 ? el("code", marked(part)) : marked(part)));

// Draws the first `size` items, and a button for more that hands its focus on to them.
function paged(parent, items, size, draw, from = 0) {
  const nodes = draw(items.slice(from, from + size));
  parent.append(...nodes);
  const left = items.length - from - size;
  if (left > 0) {
    const more = button(".link.more", `Show more (${left.toLocaleString("en")})`, () => {
      more.remove();
      paged(parent, items, size, draw, from + size);
    });
    parent.append(more);
  }
  if (from) nodes[0].querySelector("button").focus({ preventScroll: true });
  return parent;
}

function idButton(id) {
  return button(".id", marked(id), () => {
    clear(id);
    $("#query").focus();
    $("#sessions").scrollIntoView({ block: "nearest" });
  });
}

function entryView(entry, brief) {
  const bare = !entry.text && entry.links[0]; // it only resolves or retires another
  const label = DETAILS[bare ? bare[0] : entry.kind];
  const links = entry.links.filter((link) => link === bare || !brief).map(([link, id]) =>
    el("p.detail", el("b", capital(link) + ": "), el("bdi", prose(byId.get(id)?.text ?? "")), " ", idButton(id)),
  );
  const text = Object.assign(el("p.text", prose(entry.text)), { dir: "auto" });
  const showDetail = entry.detail && (!brief || entry.status === "current");
  const detail = showDetail && el("p.detail", label && el("b", label + ": "), el("bdi", prose(entry.detail)));
  const meta = el(
    "div.meta",
    brief ? [idButton(entry.id), el("span", longDate(entry.session.date))] : entry.tags.map((tag) => el("bdi.tag", marked(tag))),
    entry.flags.map((flag) => el("bdi.badge.other", flag)),
    entry.hits && el("span.badge.gotcha", `hit again ${entry.hits}×`),
  );
  return el(
    `li.entry.${entry.group}.${entry.kind}.${entry.status === "current" ? "" : "past"}`,
    el("span.kind", bare ? "Update" : capital(entry.kind)),
    el("div", bare ? [links, detail] : [text, detail, links], meta),
    !brief && idButton(entry.id),
  );
}

function sessionView([session, its]) {
  const about = el(
    "div.about",
    Object.assign(el("h3", longDate(session.date)), { title: session.path }),
    session.outcome ? el("span.badge", session.outcome) : el("bdi.tag", session.path),
    session.branch && el("bdi.tag", marked(session.branch)),
    session.author && el("bdi", marked(session.author)),
    session.evidence && el("bdi.evidence", prose(session.evidence)),
  );
  const list = el("ul", its.map((entry) => entryView(entry, false)));
  return el(`article.${session.outcome || "unknown"}`, el("div.card", about, list));
}

function panel(id, items, draw) {
  $(`${id} h2 span`).textContent = items.length.toLocaleString("en");
  $(`${id} > div`).replaceChildren(items.length ? paged(el("div"), items, 5, draw) : el("p.empty", "None."));
}

const briefViews = (some) => some.map((entry) => entryView(entry, true));
const briefList = (some) => [el("ul", briefViews(some))];
const chainViews = (some) => some.map((chain) => paged(el("ol.chain"), chain, 6, briefViews));

// The chart's periods: the finest unit that gives about 60 bars at most. Empty years are left out,
// since one mistyped date could bring thousands.
const days = [...new Set(sessions.map((session) => session.date))].sort();
const span = (Date.parse(days.at(-1)) - Date.parse(days[0])) / DAY || 0;
const [unit, , periodOf, periodName] = [
  ["day", 61, (day) => day, shortDate],
  ["week", 420, (day) => iso(Date.parse(day) - ((new Date(day).getUTCDay() + 6) % 7) * DAY), shortDate],
  ["month", 1830, (day) => day.slice(0, 7), dates({ month: "short", year: "numeric" })],
  ["year", Infinity, (day) => day.slice(0, 4), (year) => year],
].find(([, limit]) => span <= limit);
const periodLabel = (period) => (unit === "week" ? "week of " : "") + periodName(period);
const everyDay = () => Array.from({ length: span + 1 }, (_, n) => iso(Date.parse(days[0]) + n * DAY));
const periods = new Set((unit === "year" || !days.length ? days : everyDay()).map(periodOf));
for (const session of sessions) session.period = periodOf(session.date);

const bars = [...periods].map((period, n) => {
  const step = Math.ceil(periods.size / 9);
  const label = n % step === 0 && el(n % (2 * step) ? "span.minor" : "span", periodName(period));
  const node = button("", label, () => {
    chosen.period = chosen.period === period ? "" : period;
    draw();
  });
  node.tabIndex = n === periods.size - 1 ? 0 : -1;
  return { period, node, label };
});

function drawChart(found) {
  const byPeriod = Map.groupBy(found, (entry) => entry.session.period);
  const most = Math.max(0, ...[...byPeriod.values()].map((its) => its.length));
  $("#scale").textContent = `entries by ${unit}, peak ${most.toLocaleString("en")}`;
  for (const { period, node, label } of bars) {
    const its = byPeriod.get(period) ?? [];
    const groups = Object.groupBy(its, (entry) => entry.group);
    const parts = Object.keys(GROUPS).filter((group) => groups[group]).map((group) => {
      const part = el("i." + group);
      part.style.height = `${(100 * groups[group].length) / most}%`;
      return part;
    });
    node.replaceChildren(...parts, label || "");
    node.title = node.ariaLabel = `${capital(periodLabel(period))}: ${count(its.length, "entry", "entries")}`;
    node.ariaPressed = chosen.period === period;
  }
}

function draw() {
  const typed = $("#query").value.split(/[\s`]+/).filter(Boolean);
  const words = typed.map(fold);
  const [outcome, branch, current] = [$("#outcome").value, $("#branch").value, $("#current").checked];
  const telling = typed.filter((word) => !/^\w$/.test(word)); // one letter would mark half the page
  const literals = telling.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  highlight = literals.length ? new RegExp(`(${literals.join("|")})`, "i") : null;
  const anyTime = entries.filter(
    (entry) =>
      (!chosen.groups.size || chosen.groups.has(entry.group)) &&
      (!outcome || entry.session.outcome === outcome) &&
      (!branch || entry.session.branch === branch) &&
      (!current || entry.status === "current") &&
      words.every((word) => entry.words.includes(word)),
  );
  const found = anyTime.filter((entry) => !chosen.period || entry.session.period === chosen.period);
  const filtered = typed.length || chosen.groups.size || outcome || branch || current || chosen.period;
  const period = chosen.period && `, ${periodLabel(chosen.period)}`;
  $("#found").textContent =
    (filtered ? `${found.length.toLocaleString("en")} of ` : "") + count(entries.length, "entry", "entries") + period;
  $("#clear").hidden = !filtered;
  for (const chip of $("#kinds").children) chip.ariaPressed = chosen.groups.has(chip.className);
  drawChart(anyTime);

  const nothing = entries.length ? "No entry matches." : "No entries yet. `passdown capture` or `passdown note` adds some.";
  const sessionViews = (some) => [...Map.groupBy(some, (entry) => entry.session)].map(sessionView);
  $("#timeline").replaceChildren(found.length ? paged(el("div"), found, PAGE, sessionViews) : el("p.empty", prose(nothing)));
  const ids = new Set(found.map((entry) => entry.id));
  const touched = chains.filter((chain) => chain.some((id) => ids.has(id)));
  panel("#questions", found.filter(isOpen), briefList);
  panel("#chains", touched.map((chain) => chain.map((id) => byId.get(id))), chainViews);
  panel("#again", found.filter((entry) => entry.hits).sort((a, b) => b.hits - a.hits), briefList);
}

function clear(query) {
  chosen.groups.clear();
  chosen.period = $("#outcome").value = $("#branch").value = "";
  $("#current").checked = false;
  $("#query").value = query;
  draw();
}

const currentOf = (kind) => entries.filter((entry) => entry.kind === kind && entry.status === "current").length;
for (const [group, name, number] of [
  ["other", "Sessions", sessions.filter((session) => session.outcome).length],
  ["decision", "Decisions", currentOf("decision")],
  ["gotcha", "Gotchas", currentOf("gotcha")],
  ["question", "Open questions", currentOf("question")],
]) {
  $("#totals").append(el("div." + group, el("dt", name), el("dd", number.toLocaleString("en"))));
}
for (const [group, name] of Object.entries(GROUPS)) {
  const toggle = () => {
    if (!chosen.groups.delete(group)) chosen.groups.add(group);
    draw();
  };
  $("#kinds").append(button("." + group, name, toggle));
}
for (const key of ["outcome", "branch"]) {
  const values = [...new Set(sessions.map((session) => session[key]))].filter(Boolean).sort();
  for (const value of values) $("#" + key).append(new Option(value, value));
}
for (const details of document.querySelectorAll("details")) details.open = matchMedia("(min-width: 901px)").matches;
for (const id of ["#query", "#outcome", "#branch", "#current"]) $(id).oninput = draw;
$("#activity").hidden = !entries.length;
$("#chart").append(...bars.map((bar) => bar.node));
$("#chart").onkeydown = ({ key, target }) => {
  const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  if (!next) return;
  [target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
};
$("#clear").onclick = () => {
  clear("");
  $("#query").focus();
};
$("#theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
document.onkeydown = (event) => {
  if (event.key === "Escape" && !event.isComposing) clear("");
  if (event.key === "/" && event.target !== $("#query") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    $("#query").select();
    $("#query").focus();
  }
};
draw();
