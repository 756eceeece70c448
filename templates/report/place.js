// The reader's place: what they have unfolded, where their focus was, and what to scroll to.
const unfolded = new Set(history.state?.unfolded); // names of what a button opened; a redraw keeps it open
const allPanels = () => [...document.querySelectorAll("main details")];

// A selector for the node. It also finds the node's successor once the page is drawn anew.
function pathTo(node) {
  if (!node.parentElement) return ":root";
  if (node.id) return "#" + CSS.escape(node.id);
  return `${pathTo(node.parentElement)} > :nth-child(${[...node.parentElement.children].indexOf(node) + 1})`;
}

function keepPlace(focused = document.activeElement) {
  const place = { focus: pathTo(focused), unfolded: [...unfolded], panels: allPanels().map((panel) => panel.open) };
  try {
    history.replaceState({ ...history.state, ...place }, "");
  } catch {
    // As in writeAddress.
  }
}

function setUnfolded(name, open = true) {
  unfolded[open ? "add" : "delete"](name);
  keepPlace();
}

const restoreFocus = () => $(history.state.focus ?? "body")?.focus({ preventScroll: true });

function setUpPlace() {
  const kept = history.state?.panels;
  for (const [n, panel] of allPanels().entries()) {
    panel.open = kept?.[n] ?? panel.open;
    panel.firstElementChild.onclick = () => setTimeout(keepPlace); // once it has opened or closed
  }
  document.addEventListener("click", ({ target }) => target.closest("a") && keepPlace(target.closest("a")));
}

// Scroll no further than the first result needs, so that the control just used stays in view if it can.
function revealFirstResult() {
  const { top } = $("#sessions").getBoundingClientRect();
  if (top < $("search").offsetHeight) $("#sessions").scrollIntoView();
  else scrollBy(0, Math.max(0, top - Math.max(innerHeight - 220, innerHeight / 2)));
}

// Go to a session in the whole timeline, or to its top if drawing all above that session would be slow.
function revealSession({ id }) {
  const find = () => $(`#timeline h3 a[href="${addressOf({ session: id })}"]`);
  for (let page = 0; page < 20 && !find(); page++) $("#timeline > .more")?.click();
  (find()?.closest("article") ?? $("#sessions")).scrollIntoView();
  (find() ?? $("#sessions")).focus({ preventScroll: true });
}
