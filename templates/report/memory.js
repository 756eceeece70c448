// The report's data, with each entry tied to its session and to the entries that link to it.
const { sessions, chains } = JSON.parse($("#data").textContent);
const GROUPS = { decision: "Decisions", gotcha: "Gotchas", question: "Questions", next: "Next steps", other: "Other" };

for (const session of sessions) {
  session.entries = session.entries.map((stored) => {
    const group = stored.kind in GROUPS ? stored.kind : "other";
    return { text: "", detail: "", tags: [], flags: [], links: [], ...stored, session, group, later: [] };
  });
}
const entries = sessions.flatMap((session) => session.entries);
const byId = new Map(entries.map((entry) => [entry.id, entry]));
for (const entry of entries) {
  for (const [relation, id] of entry.links) byId.get(id)?.later.push([relation, entry]);
}

const isCurrent = (entry) => entry.status === "current";
const isConfirmed = (entry) => !entry.flags.includes("unconfirmed");
const valuesOf = (key) => [...new Set(sessions.map((session) => session[key]))].filter(Boolean).sort();

// The current entries that replaced this one's successors. Links may fork or loop.
function distantSuccessors(entry) {
  const successors = (one) => one.later.filter(([relation]) => relation === "replaces").map(([, next]) => next);
  const near = successors(entry);
  const reached = new Set(near);
  for (const one of reached) if (!isCurrent(one)) for (const next of successors(one)) reached.add(next);
  return [...reached].filter((one) => isCurrent(one) && !near.includes(one));
}
