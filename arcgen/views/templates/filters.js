// Search and filters. Each mode has its own, and none may tell anything of a task that is being solved.

const LABELS = ["mechanic", "category", "level"];
const MENUS = [...LABELS, "verdict"];
const SHORTEST_STEM = 4;

// The tasks that passed the filters when they were last applied: what previous and next walk through.
let listed = TASKS;

const filters = () => view.filters[view.solving ? "solve" : "review"];
const labelText = (name, value) => (name === "level" ? `level ${value}` : words(value));
const labelOf = (task, name) => (uncovered(task) && task[name] ? String(task[name]) : null);

// A word matches from its start, and a short one only whole: "red" finds neither "mirrored" nor "reduce".
function termTest(term) {
  if (!/^[a-z]+$/.test(term)) return (text) => text.includes(term);
  const pattern = new RegExp(`(?<!\\p{L})${term}${term.length < SHORTEST_STEM ? "(e?s)?(?!\\p{L})" : ""}`, "u");
  return (text, id) => id.startsWith(term) || pattern.test(text);
}

function matches(task, tests) {
  const chosen = filters();
  const { verdict, note } = recordOf(task);
  if (chosen.verdict && ![verdict ?? "none", task.replaces && "new"].includes(chosen.verdict)) return false;
  if (LABELS.some((name) => chosen[name] && chosen[name] !== labelOf(task, name))) return false;
  if (!tests.length) return true;
  const known = view.solving || !uncovered(task) ? [] : [task.rule, task.mechanic, task.category];
  const text = [task.id, task.replaces, note, ...known].join(" ").toLowerCase();
  return tests.every((test) => test(text, task.id.toLowerCase()));
}

function applyFilters() {
  const tests = (filters().search ?? "").toLowerCase().split(/\s+/).filter(Boolean).map(termTest);
  listed = TASKS.filter((task) => task === current || matches(task, tests));
}

function setFilters(chosen) {
  view.filters[view.solving ? "solve" : "review"] = chosen;
  saveView();
  showGallery();
}

// Counting a covered task would give its label away to whoever compares the count with the cards.
function fillMenu(name) {
  const groups = Map.groupBy(view.solving ? [] : TASKS, (task) => labelOf(task, name));
  const values = [...new Set([...groups.keys(), filters()[name]])].filter(Boolean).sort();
  const options = values.map((value) => new Option(`${labelText(name, value)} (${groups.get(value)?.length ?? 0})`, value));
  const [all, ...present] = byId(name).options;
  if (String(options.map(({ text }) => text)) !== String(present.map(({ text }) => text))) {
    byId(name).replaceChildren(all, ...options);
  }
  byId(name).hidden = !values.length;
}

// The controls always follow the state, whatever a browser restores to them.
function showFilters() {
  const chosen = filters();
  LABELS.forEach(fillMenu);
  byId("verdict").hidden = view.solving;
  byId("only-new").hidden = !TASKS.some((task) => task.replaces);
  for (const id of ["search", ...MENUS]) {
    if (byId(id).value !== (chosen[id] ?? "")) byId(id).value = chosen[id] ?? "";
  }
  byId("search").placeholder = view.solving ? "Search ids and notes  /" : "Search ids, rules and notes  /";
  const covered = LABELS.some((name) => chosen[name]) ? TASKS.filter((task) => !uncovered(task)).length : 0;
  const caveat = covered ? `, leaving out ${covered} that you opened in Solve` : "";
  byId("shown").textContent = `${listed.length} of ${TASKS.length} tasks${caveat}`;
  byId("clear-filters").hidden = !Object.values(chosen).some(Boolean);
}

byId("filters").oninput = ({ target }) => setFilters({ ...filters(), [target.id]: target.value });
byId("clear-filters").onclick = () => setFilters({});
byId("show-new").onclick = () => setFilters({ verdict: "new" });
