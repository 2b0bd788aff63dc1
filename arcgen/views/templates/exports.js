// The two files that leave the page: review.json for replacing tasks, submission.json for scoring.

const reviewed = (task) => recordOf(task).verdict || recordOf(task).note;
const submitted = (task) => attempted(task) && !recordOf(task).seen;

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
  return Object.fromEntries(TASKS.filter(submitted).map((task) => [task.id, recordOf(task).attempts.map(both)]));
}

byId("export-review").onclick = () => download("review.json", JSON.stringify(review(), null, 1));
byId("export-submission").onclick = () => download("submission.json", JSON.stringify(submission()));
