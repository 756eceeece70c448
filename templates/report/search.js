// Finding and ranking entries. Case, accents, punctuation and common English endings don't matter.
// include report/dates.js
const LETTER = "\\p{L}\\p{N}\\p{M}";
const WORD = new RegExp(`\\b[sdgqncpb]-[0-9a-z]{8}\\b|\\d{4}(?:-\\d\\d){1,2}|${DATE}|[${LETTER}]+[+#]*`, "giu");
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const ENDING = "(?:ing|ed|es|ly|s)";
const stem = (word) => word.replace(new RegExp(`(?<=^[a-z]{4,})${ENDING}$`, "i"), "");
const NOT_NEGATED = "(?<!\\bun)"; // a word is found inside others, but "confirmed" is not found in "unconfirmed"

// A date finds the sessions of that day, and the texts that name it.
function patternOf(word) {
  const date = isoPattern(word);
  return new RegExp(date ? `${date}|\\b${word.replace(/\W+/g, "\\W+")}` : NOT_NEGATED + literal(stem(word)));
}

function parseQuery(text) {
  const typed = text.match(WORD) ?? text.match(/\S+/g) ?? []; // punctuation alone is searched as it is
  const words = typed.map(fold);
  const telling = typed.filter((word) => !/^\w$/.test(word)); // one letter would mark half the page
  const marks = telling.flatMap((word) => [word, stem(word)]).sort((a, b) => b.length - a.length);
  const phrase = words.map((word) => `${literal(stem(word))}${ENDING}?`).join(`[^${LETTER}]*`);
  return {
    words,
    patterns: [...new Set(words)].map(patternOf),
    phrase: new RegExp(`(?<![${LETTER}])${phrase}`, "u"),
    highlight: marks.length ? new RegExp(`${NOT_NEGATED}(${marks.map(literal).join("|")})`, "i") : null,
  };
}

// Folded at the first search, so that opening the page does not wait for it.
function searchable(entry) {
  const { id, text, detail, tags, flags, links, session } = entry;
  const { branch, author, date, evidence } = session;
  return (entry.folded ??= {
    text: fold(text),
    all: fold([tags, text, detail, id, flags, links, branch, author, date, evidence].join(" ")),
  });
}

const shareIn = (text, patterns) => patterns.filter((one) => one.test(text)).length / patterns.length;

// The words in their order count most, and more so the less else the entry says.
function score(entry, { words, patterns, phrase }) {
  const { text, all } = searchable(entry);
  const inText = text.match(phrase);
  const order = inText ? 3 + (2 * inText[0].length) / text.length : 2 * phrase.test(all);
  const standing = (isCurrent(entry) + isConfirmed(entry)) / 10;
  return 100 * words.includes(entry.id) + 10 * shareIn(all, patterns) + order + shareIn(text, patterns) + standing;
}

// Entries with every word, best first. If there are none, those with most of the words.
function search(among, query) {
  if (!query.words.length) return { matches: among, partial: false };
  const whole = among.filter((entry) => query.patterns.every((one) => one.test(searchable(entry).all)));
  const found = whole.length ? whole : among.filter((entry) => shareIn(searchable(entry).all, query.patterns) > 0.5);
  const scored = found.map((entry) => ({ entry, points: score(entry, query) }));
  const matches = scored.sort((a, b) => b.points - a.points).map(({ entry }) => entry);
  return { matches, partial: found.length > whole.length };
}
