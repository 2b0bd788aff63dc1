// The two files that leave the page: review.json for replacing tasks, submission.json for scoring.

const reviewed = (task) => recordOf(task).verdict || recordOf(task).note;

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/json" }));
  element("a", { href, download: name }).click();
}

function review() {
  const entries = TASKS.filter(reviewed).map((task) => {
    const { verdict, note } = recordOf(task);
    return [task.id, { verdict, note }];
  });
  return { set: DATA.name, verdicts: Object.fromEntries(entries) };
}

// A test that was left out gets empty grids: any stand-in could be right by luck.
function submission() {
  const both = ([first = "", second = first]) => ({ attempt_1: unpack(first), attempt_2: unpack(second) });
  const entries = TASKS.filter(submitted).map((task) => [task.id, answersOf(task).map(both)]);
  return Object.fromEntries(entries);
}

// What the file lacks of a task that the reader has worked on.
function omissions(task) {
  if (!worked(task)) return [];
  if (recordOf(task).seen) return ["practice, since its answer had been shown"];
  return answersOf(task).flatMap((answers, index) => {
    const test = task.test.length > 1 ? `test ${index + 1}: ` : "";
    const draft = openDraft(task, index);
    if (draft && !answers.includes(draft)) {
      const why = hasAnswers(task) ? "was not checked" : "differs from both saved attempts; remove one to make room";
      return [`${test}the painted grid ${why}`];
    }
    return answers.length ? [] : [`${test}no answer, which is scored as wrong`];
  });
}

function exportSubmission() {
  const count = TASKS.filter(submitted).length;
  if (count) download("submission.json", JSON.stringify(submission()));
  const lacking = TASKS.flatMap((task) =>
    omissions(task).map((text) => [element("a", { href: linkTo(task) }, task.id), `, ${text}`]),
  );
  const summary = count ? `submission.json holds ${counted(count, "task")}.` : "There is nothing to export yet.";
  report(lacking.length ? `${summary} Left out:` : summary, { items: lacking, warning: lacking.length > 0 });
}

byId("export-review").onclick = () => download("review.json", JSON.stringify(review(), null, 1));
byId("export-submission").onclick = exportSubmission;
