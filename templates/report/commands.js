// The commands that correct an entry or a line of the brief. The page itself can change nothing.
// include report/place.js
const RESOLVES = { question: "Mark it as answered. Add the answer in quotes.", next: "Mark it as done." };

// Pairs of a command's words and its purpose.
function commandsFor(entry) {
  const { id, kind, flags } = entry;
  const forget = [`forget ${id}`, "Erase it for good. It asks first."];
  if (!entry.text) return [[`forget ${id}`, "Take this update back."]];
  if (!isCurrent(entry)) {
    const updates = entry.later.filter(([, later]) => !later.text);
    return [...updates.map(([, later]) => [`forget ${later.id}`, `Take back the update that ${entry.status} it.`]), forget];
  }
  const isStale = flags.includes("stale") && kind !== "brief";
  return [
    (isStale || !isConfirmed(entry)) && [`review --keep ${id}`, isStale ? "Keep it, without the files that are gone." : "Confirm that it is true."],
    kind in RESOLVES && [`resolve ${id}`, RESOLVES[kind]],
    [`edit ${id}`, "Reword it in your editor."],
    flags.includes("pinned") ? [`unpin ${id}`, "Stop putting it first."] : [`pin ${id}`, "Tell it first to every new session."],
    [`retire ${id}`, kind === "brief" ? "Take it out of the brief." : "Mark it as no longer true."],
    forget,
  ].filter(Boolean);
}

// The command is selected too, so that it can be copied by hand where the browser refuses.
function commandView([words, purpose]) {
  const command = el("code", `passdown ${words}`);
  const copy = button(".link.copy", "Copy", async () => {
    getSelection().selectAllChildren(command);
    const copied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    for (const other of document.querySelectorAll(".copy")) other.textContent = "Copy";
    copy.textContent = copied ? "Copied" : "Selected";
  });
  return el("li", command, Object.assign(copy, { ariaLive: "polite", title: `Copy ${command.textContent}` }), el("span", purpose));
}

const commandsView = (entry) =>
  el("div.commands", el("ul", commandsFor(entry).map(commandView)), el("p", "Run it in the project's folder. The next report shows the change."));

// A button that opens a drawer at the end of its list item, and the drawer if it is open already.
function drawer(name, classes, label, drawContent) {
  let content = unfolded.has(name) && drawContent();
  const toggle = button(".opener" + classes, label, () => {
    if (content) content.remove();
    content = !content && toggle.closest("li").appendChild(drawContent());
    if (content) content.scrollIntoView({ block: "nearest" });
    toggle.ariaExpanded = Boolean(content);
    setUnfolded(name, Boolean(content));
  });
  return [Object.assign(toggle, { ariaExpanded: Boolean(content) }), content];
}

// `where` tells apart the copies of an entry that is shown more than once.
function changeDrawer(entry, where) {
  const [toggle, content] = drawer(`change ${where} ${entry.id}`, ".change", "Change", () => commandsView(entry));
  return [Object.assign(toggle, { ariaLabel: `Change ${entry.id}`, title: "The commands that correct or remove it" }), content];
}
