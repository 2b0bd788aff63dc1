// One task: its pairs, its verdict, and the folds that tell about it.

// The task on screen; null in the gallery.
let current = null;

// Room that page.css takes around the grids of a pair, and between pairs.
const PAIR_EXTRA = { width: 54, height: 45 };
const PAIR_GAP = 12;
const CAPTION_WIDTH = 96;

function heightNeeded(pairs, cell, width) {
  let [total, rowHeight, left] = [0, 0, width];
  for (const grids of pairs) {
    const [inputWidth, outputWidth] = grids.map((grid) => Math.max(CAPTION_WIDTH, (grid[0]?.length ?? 0) * cell));
    const pairWidth = inputWidth + outputWidth + PAIR_EXTRA.width;
    if (pairWidth > width) return Infinity;
    if (pairWidth > left) [total, rowHeight, left] = [total + rowHeight + PAIR_GAP, 0, width];
    left -= pairWidth + PAIR_GAP;
    rowHeight = Math.max(rowHeight, Math.max(...grids.map((grid) => grid.length)) * cell + PAIR_EXTRA.height);
  }
  return total + rowHeight;
}

// The largest cell that shows every pair without scrolling; failing that, a readable one that fits the width.
function pairCell(pairs) {
  const width = byId("pairs").clientWidth;
  const height = innerHeight - (byId("pairs").getBoundingClientRect().top + scrollY) - PAIR_GAP;
  const readable = view.digits ? 13 : 7;
  for (let cell = 36; cell > 2; cell--) {
    const needed = heightNeeded(pairs, cell, width);
    if (needed <= height || (cell <= readable && needed < Infinity)) return cell;
  }
  return 2;
}

function withheldFigure() {
  const box = element("div", { className: "withheld" }, "?");
  if (!uncovered(current)) box.replaceChildren("You began solving this.", element("button", { onclick: firstClickOnly(giveUp) }, "Give up"));
  return element("figure", {}, element("figcaption", {}, "Output not shown"), box);
}

function showPairs() {
  const tests = view.solving ? [] : current.test.map(([input, answer]) => [input, uncovered(current) ? answer : ""]);
  const pairs = [...current.train, ...tests].map((pair) => pair.map(unpack));
  const cell = pairCell(pairs);
  const panels = pairs.map(([input, output], index) => {
    const testNumber = index + 1 - current.train.length;
    return element(
      "div",
      { className: testNumber > 0 ? "panel pair test" : "panel pair" },
      gridFigure(testNumber > 0 ? `Test ${testNumber}` : `Train ${index + 1}`, input, cell),
      arrow(),
      output.length ? gridFigure("Output", output, cell, input) : withheldFigure(),
    );
  });
  byId("pairs").replaceChildren(...panels);
}

function factText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  if (Array.isArray(value)) return value.map((item) => (Array.isArray(item) ? item.join("×") : factText(item))).join(", ");
  if (!isObject(value)) return String(value);
  return Object.entries(value).map(([name, part]) => `${words(name)} ${factText(part)}`).join(", ");
}

function factList(facts) {
  const rows = Object.entries(facts).filter(([, value]) => value !== null);
  const cells = rows.flatMap(([name, value]) => [element("dt", {}, words(name)), element("dd", {}, factText(value))]);
  return rows.length ? element("dl", {}, ...cells) : null;
}

function foldContents({ rule, mechanic, category, origin, difficulty, source, slot, checks }) {
  const known = rule || mechanic || category;
  return {
    rule: [rule && element("p", {}, rule), factList({ mechanic, category, origin: known ? origin : null, level: difficulty })],
    source: [source && element("pre", { tabIndex: 0 }, source.text)],
    slot: [factList({ ...slot, ...(slot.anchor && { anchor: `${slot.anchor}, of ${DATA.reference}` }) })],
    checks: [factList(checks)],
  };
}

function showFolds() {
  const contents = foldContents(current);
  for (const [name, nodes] of Object.entries(contents)) {
    const fold = byId(`fold-${name}`);
    const shown = uncovered(current) ? nodes.filter(Boolean) : [];
    fold.hidden = !shown.length;
    fold.lastElementChild.replaceChildren(...shown);
  }
  byId("fold-source").firstElementChild.textContent = current.source?.kind === "recipe" ? "Recipe" : "Program";
  byId("folds").hidden = [...byId("folds").children].every((fold) => fold.hidden);
}

function showVerdict() {
  const { verdict, note } = recordOf(current);
  for (const name of ["keep", "reject"]) press(byId(name), verdict === name);
  if (byId("note").value !== note) byId("note").value = note;
}

function showRemarks() {
  const { level, difficulty, replaces, listed: pairs, train } = current;
  const remarks = [
    level && uncovered(current) && element("span", { id: "task-level", title: difficulty }, `level ${level}`),
    replaces && element("span", {}, `replaces ${replaces}`),
    pairs && element("span", {}, `${train.length + 1} of a list of ${pairs} pairs; the last serves as the test`),
  ];
  byId("remarks").replaceChildren(...remarks.filter(Boolean));
}

function showTask() {
  noteVisit(current);
  const at = listed.indexOf(current);
  byId("task-id").textContent = byId("task-id").title = current.id;
  byId("position").textContent = `${at + 1} of ${listed.length}`;
  byId("previous").disabled = at === 0;
  byId("next").disabled = at === listed.length - 1;
  for (const name of ["changes", "digits"]) press(byId(name), view[name]);
  byId("solver").hidden = !view.solving;
  showRemarks();
  showPairs();
  showVerdict();
  if (view.solving) showSolver();
  if (!DATA.blind) showFolds();
}

for (const verdict of ["keep", "reject"]) {
  byId(verdict).onclick = () => {
    update(current, { verdict: recordOf(current).verdict === verdict ? null : verdict });
    showVerdict();
  };
}
byId("note").oninput = () => update(current, { note: byId("note").value });
