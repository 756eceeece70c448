// The header, the search bar, the filters and the keys.
// include report/place.js
const SELECTS = ["outcome", "branch"];
const CHECKBOXES = ["current", "confirmed"];
const THEME = "passdown-theme";
const isWide = () => matchMedia("(min-width: 901px)").matches;

function drawControls(found, partial) {
  if ($("#query").value !== view.q) $("#query").value = view.q;
  for (const key of SELECTS) $("#" + key).value = view[key];
  for (const key of CHECKBOXES) optional("#" + key).checked = view[key];
  for (const chip of $("#kinds").children) chip.ariaPressed = view.kind.includes(chip.className);
  const filtered = addressOf(view) !== "#";
  const parts = [
    (filtered ? `${number(found.length)} of ` : "") + entryCount(entries.length),
    view.period.length && periodLabel(view.period.at(-1)),
    partial && "not every word",
  ];
  $("#found").textContent = parts.filter(Boolean).join(", ");
  $("#clear").hidden = !filtered;
  $("#clear").textContent = view.entry || view.session ? "Show all sessions" : "Clear filters";
}

function setUpTotals() {
  const currentOf = (kind) => entries.filter((entry) => entry.kind === kind && isCurrent(entry)).length;
  for (const [group, name, total] of [
    ["other", "Sessions", sessions.filter((session) => session.outcome).length],
    ["decision", "Decisions", currentOf("decision")],
    ["gotcha", "Gotchas", currentOf("gotcha")],
    ["question", "Open questions", currentOf("question")],
  ]) {
    $("#totals").append(el("div." + group, el("dt", name), el("dd", number(total))));
  }
}

function filterBy(changes) {
  change(changes);
  revealFirstResult();
}

function showEverything() {
  const opened = openedSession();
  if (addressOf(view) !== "#") filterBy(EVERYTHING);
  if (opened) revealSession(opened);
}

function setUpFilters() {
  for (const [group, name] of Object.entries(GROUPS)) {
    const toggled = () => (view.kind.includes(group) ? view.kind.filter((one) => one !== group) : [...view.kind, group]);
    $("#kinds").append(button("." + group, name, () => filterBy({ kind: toggled() })));
  }
  for (const key of SELECTS) {
    $("#" + key).append(...valuesOf(key).map((value) => new Option(value, value)));
    $("#" + key).oninput = ({ target }) => filterBy({ [key]: target.value });
  }
  for (const key of CHECKBOXES) optional("#" + key).oninput = ({ target }) => filterBy({ [key]: target.checked ? "1" : "" });
  $("#query").oninput = ({ target }) => {
    change({ q: target.value }, true);
    revealResults();
  };
  $("#clear").onclick = () => {
    $("#sessions").focus({ preventScroll: true });
    showEverything();
  };
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // the browser denies it to this page, so the theme lasts until a reload
  }
}

// Choosing the system's own theme forgets the choice, so that the page follows the system again.
function setUpTheme() {
  const { style } = document.documentElement;
  style.colorScheme = withStorage((storage) => storage.getItem(THEME)) ?? "";
  $("#theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (style.colorScheme || system) === "dark" ? "light" : "dark";
    style.colorScheme = wanted === system ? "" : wanted;
    withStorage((storage) => storage.setItem(THEME, style.colorScheme));
  };
}

function setUpKeys() {
  optional("#skip").onclick = ({ target }) => {
    $(target.value).closest("details")?.setAttribute("open", "");
    $(target.value).focus();
  };
  document.onkeydown = (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || $(":popover-open")) return;
    if (event.key === "Escape") {
      event.preventDefault();
      $("#query").blur();
      showEverything();
    } else if (event.key === "/" && event.target !== $("#query")) {
      event.preventDefault();
      $("#query").focus();
      $("#query").select();
    }
  };
}

function setUpControls() {
  setUpTheme();
  setUpTotals();
  setUpFilters();
  setUpKeys();
  for (const details of document.querySelectorAll("aside details")) details.open = isWide();
}
