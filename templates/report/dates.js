// Dates as people type them in a search: 24 Feb, February 24th, 24 Feb 2026 or Feb 2026.
const MONTHS = "january february march april may june july august september october november december".split(" ");
const ABBREVIATIONS = MONTHS.flatMap((name) => Array.from(name.slice(2), (_, n) => name.slice(0, n + 3)));
const MONTH = `(?:${ABBREVIATIONS.join("|")})\\b`;
const DAY_OF_MONTH = "\\d\\d?(?:st|nd|rd|th)?";
const DATE = `\\b(?:${DAY_OF_MONTH}\\W*${MONTH}|${MONTH}(?:\\W+${DAY_OF_MONTH}\\b)?)(?:\\W+\\d{4}\\b)?`;
const ONLY_A_DATE = new RegExp(`^${DATE}$`);

// The source of a regular expression for such a date written as 2026-02-24. Null if the text is no date.
function isoPattern(text) {
  if (!ONLY_A_DATE.test(text)) return null;
  const twoDigits = (value) => String(value).padStart(2, "0");
  const month = MONTHS.findIndex((name) => name.startsWith(text.match(MONTH)[0])) + 1;
  const [year] = text.match(/\d{4}/) ?? ["\\d{4}"];
  const [day] = text.match(/\b\d\d?(?!\d)/) ?? ["\\d\\d"];
  return `${year}-${twoDigits(month)}-${twoDigits(day)}`;
}
