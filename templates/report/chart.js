// The chart of entries over time. Choosing a bar zooms in on it, down to one day.
// include report/place.js
const WIDTHS = { bar: 24, empty: 2, tick: 76 }; // the least, in pixels; report.css has the first two as well
const ROOM = $("#activity").clientWidth - 36; // less its padding
const ACTIVE = new Set(sessions.flatMap((session) => session.periods));
const fits = (periods) => periods.reduce((sum, period) => sum + (ACTIVE.has(period) ? WIDTHS.bar : WIDTHS.empty), 0) <= ROOM;
// Days or weeks if a finger can hit each bar. Months that do not fit are scrolled.
const TOP_PERIODS = [0, 1].map(allPeriods).find(fits) ?? allPeriods(2);
const activeBars = () => [...$("#chart").querySelectorAll("button:enabled")];
const isDay = (period) => unitOf(period).name === "day";

// The chart is drawn anew, so the focus moves to the same bar, or to the one that takes Tab.
function choosePeriod(path, bar) {
  change({ period: path });
  focusBar(activeBars().find((node) => node.value === bar) ?? activeBars().at(-1));
  revealFirstResult();
}

function focusBar(bar) {
  for (const node of $("#chart").children) node.tabIndex = node === bar ? 0 : -1;
  bar?.focus();
}

function barView(period, its, most, zoom) {
  const groups = Object.groupBy(its, (entry) => entry.group);
  const parts = Object.keys(GROUPS).filter((group) => groups[group]).map((group) => {
    const part = el("i." + group);
    part.style.height = `${(100 * groups[group].length) / most}%`;
    return part;
  });
  const pressed = view.period.at(-1) === period;
  const title = `${capital(periodLabel(period))}: ${entryCount(its.length)}`;
  const bar = button("", parts, () => choosePeriod(pressed ? zoom : [...zoom, period], period));
  return Object.assign(bar, { title, ariaLabel: title, ariaPressed: pressed, value: period, tabIndex: -1, disabled: !ACTIVE.has(period) });
}

function drawPath() {
  const names = view.period.length ? ["All time", ...view.period.map(periodLabel)] : [];
  const step = (name, n) => button(".link", name, () => choosePeriod(view.period.slice(0, n), view.period[n]));
  optional("#periods").replaceChildren(...names.map((name, n) => (n < view.period.length ? step(name, n) : el("span", name))));
}

// Empty periods may be narrower than the others, so the labels go where the bars turn out to be.
function drawTicks() {
  const chart = $("#chart");
  const middles = [...chart.children].map((bar) => [bar, bar.offsetLeft + bar.offsetWidth / 2]);
  let last = -Infinity;
  for (const [bar, middle] of middles) {
    bar.querySelector("span")?.remove();
    if (middle - last < WIDTHS.tick || (bar.disabled && bar.offsetWidth < WIDTHS.bar)) continue;
    bar.append(el("span", unitOf(bar.value).tick(bar.value)));
    last = middle;
  }
}

function drawChart(matches) {
  if (!entries.length) return;
  const zoom = view.period.filter((period) => !isDay(period));
  const periods = zoom.length ? partsOf(zoom.at(-1)) : TOP_PERIODS;
  const unit = unitOf(periods[0]);
  const place = UNITS.indexOf(unit);
  const byPeriod = Map.groupBy(matches, (entry) => entry.session.periods[place]);
  const most = Math.max(...periods.map((period) => byPeriod.get(period)?.length ?? 0));
  const bars = periods.map((period) => barView(period, byPeriod.get(period) ?? [], most, zoom));
  (bars.findLast((bar) => !bar.disabled) ?? bars[0]).tabIndex = 0;
  $("#chart").replaceChildren(...bars);
  $("#chart").scrollLeft = $("#chart").scrollWidth;
  drawTicks();
  $("#scale").textContent = `entries by ${unit.name}, peak ${number(most)}`;
  drawPath();
}

function setUpChart() {
  $("#activity").hidden = !entries.length;
  addEventListener("resize", drawTicks);
  $("#chart").onkeydown = (event) => {
    const bars = activeBars();
    const at = bars.indexOf(event.target);
    const next = bars[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key]];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    focusBar(next);
  };
}
