// Making elements, and wording numbers.
const $ = (selector) => document.querySelector(selector);
// A user's own page may lack this element. What is drawn into it is then not shown.
const optional = (selector) => $(selector) ?? el("div");
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const number = new Intl.NumberFormat("en").format;
const count = (n, one, many = one + "s") => `${number(n)} ${n === 1 ? one : many}`;
const entryCount = (n) => count(n, "entry", "entries");

// `spec` is a tag and its classes, as in "p.empty". Children that are false or empty are left out.
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const button = (classes, label, onclick) => Object.assign(el("button" + classes, label), { onclick });
const link = (classes, label, href) => Object.assign(el("a" + classes, label), { href });
