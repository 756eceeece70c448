// A period is written 2026, 2026-03, w2026-03-02 (the week from that Monday) or 2026-03-04.
const DAY = 864e5;
const addDays = (day, n) => new Date(Date.parse(day) + n * DAY).toISOString().slice(0, 10);
const dates = (parts) => {
  const { format } = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts });
  return (day) => format(new Date(day));
};
const longDate = dates({ day: "numeric", month: "short", year: "numeric" });
const shortDate = dates({ day: "numeric", month: "short" });
const monthName = dates({ month: "short", year: "numeric" });

// From the finest. `reach` is the most days that the chart shows in that unit, for about 60 bars.
const UNITS = [
  { name: "day", reach: 61, form: /^\d{4}-\d\d-\d\d$/, of: (day) => day, tick: shortDate, label: longDate },
  {
    name: "week",
    reach: 420,
    form: /^w\d{4}-\d\d-\d\d$/,
    of: (day) => "w" + addDays(day, -((new Date(day).getUTCDay() + 6) % 7)),
    tick: (week) => shortDate(week.slice(1)),
    label: (week) => "week of " + longDate(week.slice(1)),
  },
  { name: "month", reach: 1830, form: /^\d{4}-\d\d$/, of: (day) => day.slice(0, 7), tick: monthName, label: monthName },
  { name: "year", reach: Infinity, form: /^\d{4}$/, of: (day) => day.slice(0, 4), tick: String, label: String },
];
const unitOf = (period) => UNITS.find((unit) => unit.form.test(period));
const periodLabel = (period) => unitOf(period).label(period);
const daysFrom = (first, length) => Array.from({ length }, (_, n) => addDays(first, n));
const firstDay = (period) => (period.replace("w", "") + "-01-01").slice(0, 10);

function isPeriod(text) {
  const unit = unitOf(text);
  return unit && !isNaN(Date.parse(firstDay(text))) && unit.of(addDays(firstDay(text), 0)) === text;
}

for (const session of sessions) session.periods = UNITS.map((unit) => unit.of(session.date));

// The periods one unit finer than `period`. The weeks of a month are whole, so they may overhang it.
function partsOf(period) {
  const unit = unitOf(period);
  const days = daysFrom(firstDay(period), 366).filter((day) => unit.of(day) === period);
  return [...new Set(days.map(UNITS[UNITS.indexOf(unit) - 1].of))];
}

// The periods of the whole memory. Empty years are left out, since one mistyped date could bring thousands.
function allPeriods(finest = 0) {
  const days = valuesOf("date");
  const span = (Date.parse(days.at(-1)) - Date.parse(days[0])) / DAY;
  const unit = UNITS.slice(finest).find(({ reach }) => span <= reach);
  return unit ? [...new Set((unit.name === "year" ? days : daysFrom(days[0], span + 1)).map(unit.of))] : [];
}
