// What the reader has done with each task, and what may therefore be shown of it.

const ATTEMPTS = 2;
const records = new Map();
// Tasks whose record the browser would not save. The copy here is then the only one.
const unsaved = new Set();

function recordOf(task) {
  if (!records.has(task)) {
    records.set(task, {
      verdict: null,
      note: "",
      opened: false, // met in solve mode with its answer unknown
      seen: false, // its answer was shown before any attempt, so attempts are only practice
      gaveUp: false,
      attempts: task.test.map(() => []),
      drafts: task.test.map(() => null),
      ...loadRecord(task),
    });
  }
  return records.get(task);
}

// Another tab may have saved something since the record was read.
function reread(task) {
  if (!unsaved.has(task)) records.delete(task);
}

function store(task, changes) {
  reread(task);
  if (saveRecord(task, Object.assign(recordOf(task), changes))) unsaved.delete(task);
  else unsaved.add(task);
}

function update(task, changes) {
  store(task, changes);
  showTally();
}

function forgetAll() {
  for (const task of TASKS) saveRecord(task, null);
  records.clear();
  unsaved.clear();
}

// The painted grid, unless it is still the black one that every answer starts as.
function paintedDraft(task, index) {
  const draft = recordOf(task).drafts[index];
  return draft && draft !== task.test[index][0].replace(/\d/g, "0") ? draft : null;
}

const attempted = (task) => recordOf(task).attempts.some((list) => list.length);
const testSolved = (task, index) => recordOf(task).attempts[index].includes(task.test[index][1]);
const solved = (task) => task.test.every((_, index) => testSolved(task, index));

function testClosed(task, index) {
  const { gaveUp, attempts } = recordOf(task);
  return hasAnswers(task) && (gaveUp || testSolved(task, index) || attempts[index].length >= ATTEMPTS);
}

const finished = (task) => task.test.every((_, index) => testClosed(task, index));

const worked = (task) => attempted(task) || task.test.some((_, index) => paintedDraft(task, index));

// Painted work on a test that is still open, if it has not been handed in.
function openDraft(task, index) {
  const draft = paintedDraft(task, index);
  return testClosed(task, index) || recordOf(task).attempts[index].includes(draft) ? null : draft;
}

// What is exported for each test. Where nothing can be checked, a painted grid counts without being saved.
function answersOf(task) {
  return recordOf(task).attempts.map((saved, index) => {
    const draft = !hasAnswers(task) && openDraft(task, index);
    return draft ? [...saved, draft].slice(0, ATTEMPTS) : saved;
  });
}

const submitted = (task) => !recordOf(task).seen && answersOf(task).some((list) => list.length);

// Whether the answer, the rule and the labels may be shown. A task met in solve mode is covered in both modes.
function uncovered(task) {
  const { opened, seen } = recordOf(task);
  return finished(task) || (!view.solving && (seen || !opened || !hasAnswers(task)));
}

// Called whenever a task is shown, so that the solved count knows what its reader has seen.
// Reviewing a task that was only passed over uncovers it, and is no failure.
function noteVisit(task) {
  const { opened, seen } = recordOf(task);
  if (seen) return;
  if (view.solving) {
    if (!opened) update(task, { opened: true });
  } else if (hasAnswers(task) && !worked(task) && !finished(task)) {
    update(task, { seen: true });
  }
}

function outcome(task) {
  const { opened, seen, gaveUp } = recordOf(task);
  if (!hasAnswers(task)) {
    if (!submitted(task)) return null;
    return answersOf(task).every((list) => list.length) ? "answered" : "partly answered";
  }
  if (!opened) return null;
  if (seen) return "passed over";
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
  if (!TASKS.some(hasAnswers)) {
    const partly = count("partly answered");
    return [`${count("answered")} of ${TASKS.length} answered`, partly ? ` · ${partly} in part` : ""];
  }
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
  byId("import-review").hidden = view.solving;
  byId("export-submission").hidden = !view.solving;
  byId("export-submission").disabled = !TASKS.some((task) => submitted(task) || worked(task));
}
