// What the reader has done with each task. One storage item a task, so that two tabs do not undo each other.

const ATTEMPTS = 2;
const storageName = (key) => `arc-task-gen/${DATA.key}/${key}`;
const records = new Map();

function load(key) {
  try {
    return JSON.parse(localStorage.getItem(storageName(key)));
  } catch {
    return null;
  }
}

function save(key, value) {
  try {
    localStorage.setItem(storageName(key), JSON.stringify(value));
  } catch {
    byId("storage-warning").hidden = false;
  }
}

const view = { solving: DATA.blind, digits: false, changes: false, ...load("view") };

function recordOf(task) {
  if (!records.has(task)) {
    records.set(task, {
      verdict: null,
      note: "",
      opened: false, // met in solve mode with its answer unknown
      seen: false, // its answer was shown first, so attempts are only practice
      gaveUp: false,
      attempts: task.test.map(() => []),
      drafts: task.test.map(() => null),
      ...load(task.key),
    });
  }
  return records.get(task);
}

function update(task, changes) {
  save(task.key, Object.assign(recordOf(task), changes));
  showTally();
}

function forgetAll() {
  for (const task of TASKS) save(task.key, null);
  records.clear();
}

const attempted = (task) => recordOf(task).attempts.some((list) => list.length);
const testSolved = (task, index) => recordOf(task).attempts[index].includes(task.test[index][1]);
const solved = (task) => task.test.every((_, index) => testSolved(task, index));

function testClosed(task, index) {
  const { gaveUp, attempts } = recordOf(task);
  return hasAnswers(task) && (gaveUp || testSolved(task, index) || attempts[index].length >= ATTEMPTS);
}

const finished = (task) => task.test.every((_, index) => testClosed(task, index));

// Whether the answer and the rule may be shown. A task begun in solve mode stays covered in review mode too.
const uncovered = (task) => finished(task) || (!view.solving && !(recordOf(task).opened && hasAnswers(task)));

// Called whenever a task is shown, so that the solved count knows what its reader has seen.
function noteVisit(task) {
  const { opened, seen } = recordOf(task);
  if (!opened && !seen) update(task, view.solving ? { opened: true } : { seen: hasAnswers(task) });
}

function outcome(task) {
  const { opened, gaveUp } = recordOf(task);
  if (!hasAnswers(task)) return attempted(task) ? "answered" : null;
  if (!opened) return null;
  if (solved(task)) return "solved";
  return gaveUp || attempted(task) ? "unsolved" : "passed over";
}

// Wilson's 95% interval, which stays sound for few tasks and for shares near 0 or 1.
function interval(successes, trials) {
  const z = 1.959964;
  const centre = successes + (z * z) / 2;
  const reach = z * Math.sqrt((successes * (trials - successes)) / trials + (z * z) / 4);
  return [centre - reach, centre + reach].map((bound) => clamp(bound / (trials + z * z), 0, 1));
}

function solveTally() {
  const count = (name) => TASKS.filter((task) => outcome(task) === name).length;
  if (!TASKS.some(hasAnswers)) return [`${count("answered")} of ${TASKS.length} answered`, ""];
  const wins = count("solved");
  const trials = wins + count("unsolved");
  if (!trials) return ["No task attempted yet", ""];
  const [low, high] = interval(wins, trials).map(percent);
  const passed = TASKS.filter((task) => task !== current && outcome(task) === "passed over").length;
  const caveat = passed ? ` · ${percent(wins / (trials + passed))} with the ${passed} you passed over` : "";
  return [`Solved ${wins} of ${trials}`, ` · ${percent(wins / trials)} (95% interval ${low}–${high})${caveat}`];
}

function reviewTally() {
  const count = (verdict) => TASKS.filter((task) => recordOf(task).verdict === verdict).length;
  const [kept, rejected] = [count("keep"), count("reject")];
  return [`Reviewed ${kept + rejected} of ${TASKS.length}`, ` · ${kept} kept · ${rejected} rejected`];
}

function showTally() {
  const [headline, detail] = view.solving ? solveTally() : reviewTally();
  if (byId("tally").textContent !== headline + detail) {
    byId("tally").replaceChildren(element("b", {}, headline), detail);
  }
  byId("export-review").hidden = view.solving && !TASKS.some(reviewed);
  byId("export-review").disabled = !TASKS.some(reviewed);
  byId("export-submission").hidden = !view.solving;
  byId("export-submission").disabled = !TASKS.some(submitted);
}
