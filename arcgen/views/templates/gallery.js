// All tasks as cards, with search and filters. A card shows a training pair, never a test.

const LABELS = ["mechanic", "category"];
const THUMBNAIL_SIDE = 108;
const MARKS = {
  keep: ["good", "✓ kept"],
  reject: ["bad", "✗ rejected"],
  solved: ["good", "solved"],
  unsolved: ["bad", "unsolved"],
  answered: ["good", "answered"],
  "passed over": ["quiet", "passed over"],
};

// The tasks that passed the filters when the gallery was last shown: what previous and next walk through.
let listed = TASKS;

const cardOf = new Map(TASKS.map((task) => [task, element("a", { className: "card panel", href: linkTo(task) }, task.id)]));
const taskOf = new Map([...cardOf].map(([task, card]) => [card, task]));
const nearScreen = new Set();

// Only cards near the screen are filled in, which keeps thousands of tasks quick and light.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target: card, isIntersecting } of entries) {
      if (isIntersecting) {
        nearScreen.add(card);
        fillCard(card);
      } else if (nearScreen.delete(card)) {
        card.replaceChildren(taskOf.get(card).id);
      }
    }
  },
  { rootMargin: "400px" },
);

function thumbnail(task) {
  const [input, output] = task.train[0].map(unpack);
  const across = (2 * THUMBNAIL_SIDE - 36) / (input[0].length + output[0].length);
  const cell = Math.min(16, across, THUMBNAIL_SIDE / Math.max(input.length, output.length));
  const [left, right] = [input, output].map((grid) => drawGrid(element("canvas"), grid, cell));
  return element("div", { className: "thumbnail" }, left, arrow(), right);
}

function mark(name) {
  const [className, text] = MARKS[name] ?? ["", ""];
  return element("span", { className }, text);
}

function fillCard(card) {
  const task = taskOf.get(card);
  const { verdict, note } = recordOf(task);
  const label = uncovered(task) && (task.mechanic ?? task.category);
  const about = label ? words(label) : `${task.train.length} train, ${task.test.length} test`;
  card.dataset.verdict = verdict ?? "";
  card.replaceChildren(
    thumbnail(task),
    element("p", {}, element("b", {}, task.id), mark(verdict)),
    element("p", { className: "quiet" }, about + (note ? " · note" : ""), mark(outcome(task))),
  );
}

// In solve mode a search or a filter must not tell what a task's rule is about.
function matches(task, terms) {
  const { verdict, note } = recordOf(task);
  if (![verdict ?? "none", ""].includes(byId("verdict").value)) return false;
  if (!view.solving && LABELS.some((name) => ![task[name], ""].includes(byId(name).value))) return false;
  if (!terms.length) return true;
  const known = view.solving || !uncovered(task) ? [] : [task.rule, task.mechanic, task.category];
  const text = [task.id, note, ...known].join(" ").toLowerCase();
  return terms.every((term) => text.includes(term));
}

const unseenTasks = () => listed.filter((task) => !recordOf(task).opened && !recordOf(task).seen);

function showGallery() {
  const terms = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  listed = TASKS.filter((task) => matches(task, terms));
  const shown = new Set(listed);
  for (const [task, card] of cardOf) card.hidden = !shown.has(task);
  nearScreen.forEach(fillCard);
  for (const name of LABELS) byId(name).hidden = view.solving || byId(name).length < 2;
  byId("search").placeholder = view.solving ? "Search ids and notes  /" : "Search ids, rules and notes  /";
  byId("shown").textContent = `${listed.length} of ${TASKS.length} tasks`;
  byId("no-match").hidden = listed.length > 0;
  byId("random").hidden = !view.solving;
  byId("random").disabled = !unseenTasks().length;
}

function buildGallery() {
  for (const name of LABELS) {
    const groups = Map.groupBy(TASKS.filter((task) => task[name]), (task) => task[name]);
    for (const value of [...groups.keys()].sort()) {
      byId(name).append(new Option(`${words(value)} (${groups.get(value).length})`, value));
    }
  }
  for (const card of cardOf.values()) {
    byId("cards").append(card);
    watcher.observe(card);
  }
  byId("filters").oninput = showGallery;
  byId("random").onclick = () => {
    const unseen = unseenTasks();
    goTo(unseen[Math.floor(Math.random() * unseen.length)]);
  };
}

// Arrow keys walk the cards as they are laid out.
function moveInGallery([down, right]) {
  const perRow = getComputedStyle(byId("cards")).gridTemplateColumns.split(" ").length;
  const at = listed.indexOf(taskOf.get(document.activeElement));
  cardOf.get(listed[at < 0 ? 0 : at + down * perRow + right])?.focus();
}
