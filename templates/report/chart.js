// The chart of entries over time. Choosing a bar zooms in on it, down to one day.
const TOP_PERIODS = allPeriods();
const isDay = (period) => unitOf(period).name === "day";

// The chart is drawn anew, so the focus moves to the same bar, or to the one that takes Tab.
function choosePeriod(path, bar) {
  change({ period: path });
  const same = [...$("#chart").children].find((node) => node.value === bar);
  focusBar(same ?? $("#chart [tabindex='0']"));
}

function focusBar(bar) {
  for (const node of $("#chart").children) node.tabIndex = node === bar ? 0 : -1;
  bar.focus();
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
  return Object.assign(bar, { title, ariaLabel: title, ariaPressed: pressed, value: period, tabIndex: -1 });
}

function drawPath() {
  const names = view.period.length ? ["All time", ...view.period.map(periodLabel)] : [];
  const step = (name, n) => button(".link", name, () => choosePeriod(view.period.slice(0, n), view.period[n]));
  optional("#periods").replaceChildren(...names.map((name, n) => (n < view.period.length ? step(name, n) : el("span", name))));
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
  const step = Math.ceil(bars.length / 9);
  for (let n = 0; n < bars.length; n += step) bars[n].append(el(n % (2 * step) ? "span.minor" : "span", unit.tick(periods[n])));
  bars.at(-1).tabIndex = 0;
  $("#chart").replaceChildren(...bars);
  $("#scale").textContent = `entries by ${unit.name}, peak ${number(most)}`;
  drawPath();
}

function setUpChart() {
  $("#activity").hidden = !entries.length;
  $("#chart").onkeydown = ({ key, target, altKey, metaKey }) => {
    const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
    if (next && !altKey && !metaKey) focusBar(next);
  };
}
