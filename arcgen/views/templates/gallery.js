// All tasks as cards. A card shows a training pair, never a test.

const THUMBNAIL_SIDE = 108;
const MARKS = {
  keep: ["good", "✓ kept"],
  reject: ["bad", "✗ rejected"],
  solved: ["good", "solved"],
  unsolved: ["bad", "unsolved"],
  answered: ["good", "answered"],
  "partly answered": ["bad", "partly answered"],
  new: ["badge", "new"],
  "passed over": ["quiet", "passed over"],
};

const isNew = (task) => task.replaces && !recordOf(task).verdict;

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
  // A list of one pair has no example, and the answer to its test stays hidden.
  const grids = (task.train[0] ?? [task.test[0][0]]).map(unpack);
  const across = (2 * THUMBNAIL_SIDE - 36) / grids.reduce((width, grid) => width + grid[0].length, 0);
  const cell = Math.min(16, across, THUMBNAIL_SIDE / Math.max(...grids.map((grid) => grid.length)));
  const [left, right] = grids.map((grid) => drawGrid(element("canvas"), grid, cell));
  return element("div", { className: "thumbnail" }, left, arrow(), right ?? "?");
}

function mark(name) {
  const [className, text] = MARKS[name] ?? ["", ""];
  return element("span", { className }, text);
}

function fillCard(card) {
  const task = taskOf.get(card);
  const { verdict, note } = recordOf(task);
  const labels = [labelOf(task, "mechanic") ?? labelOf(task, "category"), labelOf(task, "level") && `level ${task.level}`];
  const pairs = task.listed ? `${task.listed} pairs` : `${task.train.length} train, ${task.test.length} test`;
  const about = [labels[0] ? words(labels[0]) : pairs, labels[1], note && "note"].filter(Boolean).join(" · ");
  const state = DATA.blind ? "" : isNew(task) ? "new" : (verdict ?? "");
  card.dataset.verdict = state;
  card.replaceChildren(
    thumbnail(task),
    element("p", {}, element("b", {}, task.id), mark(state)),
    element("p", { className: "quiet" }, element("span", { className: "about", title: about }, about), mark(outcome(task))),
  );
}

// Whatever the search shows, since the solved count needs a fair sample of the whole page.
const unseenTasks = () => TASKS.filter((task) => !recordOf(task).opened && !recordOf(task).seen);

function openRandomTask() {
  const unseen = unseenTasks();
  goTo(unseen[Math.floor(Math.random() * unseen.length)]);
}

function showGallery() {
  applyFilters();
  showFilters();
  const shown = new Set(listed);
  for (const [task, card] of cardOf) card.hidden = !shown.has(task);
  nearScreen.forEach(fillCard);
  const fresh = TASKS.filter(isNew).length;
  byId("show-new").hidden = view.solving || !fresh || filters().verdict === "new";
  byId("show-new").textContent = `Show ${counted(fresh, "new task")}`;
  byId("no-match").hidden = listed.length > 0;
  byId("random").hidden = !view.solving;
  byId("random").disabled = !unseenTasks().length;
}

function buildGallery() {
  for (const card of cardOf.values()) {
    byId("cards").append(card);
    watcher.observe(card);
  }
  byId("random").onclick = openRandomTask;
}

// Arrow keys walk the cards as they are laid out.
function moveInGallery([down, right]) {
  const perRow = getComputedStyle(byId("cards")).gridTemplateColumns.split(" ").length;
  const at = listed.indexOf(taskOf.get(document.activeElement));
  cardOf.get(listed[at < 0 ? 0 : at + down * perRow + right])?.focus();
}
