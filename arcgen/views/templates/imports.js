// Reading a review.json back in. It takes what --replace takes, and a faulty file changes nothing.

const MAX_REVIEW_BYTES = 16 * 2 ** 20;

// JSON.parse keeps the last of two equal keys without a word.
function refuseRepeatedKeys(text) {
  const open = [];
  for (const [token, string, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!colon) continue;
    const key = JSON.parse(string);
    if (open.at(-1).has(key)) throw new Error(`${string} is listed twice`);
    open.at(-1).add(key);
  }
}

function readEntry([id, entry]) {
  const word = isObject(entry) ? entry.verdict : entry;
  const verdict = typeof word === "string" ? word.trim().toLowerCase() || null : word;
  if (!["keep", "reject", null].includes(verdict)) throw new Error(`task ${id}: the verdict must be "keep", "reject" or null`);
  const note = entry?.note ?? "";
  if (typeof note !== "string") throw new Error(`task ${id}: the note must be text`);
  return [id, { verdict, note }];
}

async function readReview(file) {
  if (file.size > MAX_REVIEW_BYTES) throw new Error("a review holds 16 MiB at most");
  const text = await file.text();
  const verdicts = JSON.parse(text)?.verdicts;
  if (!isObject(verdicts)) throw new Error('it has no "verdicts" by task id');
  refuseRepeatedKeys(text);
  return new Map(Object.entries(verdicts).map(readEntry));
}

function joinedNotes(ours, theirs) {
  if (ours.includes(theirs)) return ours;
  return theirs.includes(ours) ? theirs : `${ours}\n${theirs}`;
}

function importReview(entries) {
  const found = TASKS.filter((task) => entries.has(task.id));
  const differs = (task) => new Set([recordOf(task).verdict, entries.get(task.id).verdict].filter(Boolean)).size > 1;
  const disputed = found.filter(differs).length;
  const question = `The file and this page disagree on ${counted(disputed, "task")}. Take the file's verdicts there too?`;
  const fileWins = disputed > 0 && confirm(question);
  for (const task of found) {
    const [ours, theirs] = [recordOf(task), entries.get(task.id)];
    const verdict = fileWins ? (theirs.verdict ?? ours.verdict) : (ours.verdict ?? theirs.verdict);
    store(task, { verdict, note: joinedNotes(ours.note, theirs.note) });
  }
  const absent = entries.size - found.length;
  const sentences = [
    `Imported the review of ${counted(found.length, "task")}.`,
    disputed && !fileWins && `Kept this page's verdict on ${counted(disputed, "task")}.`,
    absent && `Passed over ${counted(absent, "task")} that this page does not have.`,
  ];
  show();
  report(sentences.filter(Boolean).join(" "), { warning: !found.length });
}

byId("import-review").onclick = () => byId("review-file").click();
byId("review-file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  try {
    importReview(await readReview(file));
  } catch (error) {
    report(`Nothing was imported from ${file.name}: ${error.message}. Use a file from Export review.json.`, { warning: true });
  }
  target.value = "";
};
