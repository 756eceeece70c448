// Users' text: drawn from the trees of reporting/markdown.py, with matches marked, and folded if long.
// include report/place.js
const LONG = { characters: 800, lines: 10 };
const UNFOLDED = { characters: 200, lines: 3 }; // what a fold leaves in view, even on a phone
let highlight = null;

const marked = (text) => (highlight ? text.split(highlight).map((part, n) => (n % 2 ? el("mark", part) : part)) : [text]);
const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, n) => (n % 2 ? el("code", marked(part)) : marked(part)));
const exceeds = (text, { characters, lines }) => text.length > characters || text.split("\n").length > lines;

function treeView(node) {
  if (typeof node === "string") return marked(node);
  const [tag, { href, start }, ...children] = node;
  const made = el(tag, children.map(treeView));
  if (href) Object.assign(made, { href, title: href, rel: "noreferrer", target: "_blank" });
  if (start !== undefined) made.start = start;
  return made;
}

// An entry's "text" or "detail". A label joins the first paragraph, and `after` the last.
function proseView(spec, entry, part, label, after) {
  const blocks = (entry[part + "Tree"] ?? [["p", {}, entry[part]]]).map(treeView);
  for (const block of blocks) block.dir = "auto";
  if (label && blocks[0].tagName !== "P") blocks.unshift(el("p"));
  if (label) blocks[0].replaceChildren(el("b", label + ": "), el("bdi", [...blocks[0].childNodes]));
  if (after && blocks.at(-1).tagName !== "P") blocks.push(el("p"));
  if (after) blocks.at(-1).append(" ", after);
  const node = el(spec + ".prose", blocks);
  return exceeds(entry[part], LONG) ? [node, foldButton(node, entry, part)] : node;
}

// It starts unfolded if it was linked to, or if the fold would hide the first match.
function foldButton(node, entry, part) {
  const [text, name] = [entry[part], `${part} ${entry.id}`];
  const toggle = button(".link.fold", "", () => {
    setOpen(toggle.ariaExpanded === "false");
    setUnfolded(name, toggle.ariaExpanded === "true");
    toggle.scrollIntoView({ block: "nearest" });
  });
  const setOpen = (open) => {
    node.classList.toggle("folded", !open);
    toggle.ariaExpanded = open;
    toggle.textContent = open ? "Show less" : "Show all";
  };
  const match = highlight ? text.search(highlight) : -1;
  setOpen(unfolded.has(name) || entry.id === view.entry || (match > 0 && exceeds(text.slice(0, match), UNFOLDED)));
  return toggle;
}
