// Solve mode's panel: the test input, the editor, and the attempts so far.

let testIndex = 0;
// The test whose last attempt brought the reader to this one.
let arrivedFrom = null;

const editor = new Editor(boardCell, (draft) => {
  reread(current);
  update(current, { drafts: recordOf(current).drafts.with(testIndex, draft) });
  showSolver();
});

// One cell size for the test input and the grid beside it; on a narrow screen they stand one above the other.
function boardCell(grid) {
  const width = byId("solver").clientWidth - 40;
  const columns = [editor.input[0].length, grid[0].length];
  const beside = width / (columns[0] + columns[1]);
  const across = beside >= 10 && innerWidth > 860 ? beside : (width + 16) / Math.max(...columns);
  const down = Math.max(12, (innerHeight - 320) / Math.max(editor.input.length, grid.length));
  return Math.floor(Math.min(across, down, 40));
}

// The first test that still wants an answer, or -1.
function waitingTest() {
  const { attempts } = recordOf(current);
  return current.test.findIndex((_, index) => (hasAnswers(current) ? !testClosed(current, index) : !attempts[index].length));
}

function openTest(index) {
  testIndex = Math.max(0, index);
  arrivedFrom = null;
}

function setAttempts(list) {
  update(current, { attempts: recordOf(current).attempts.with(testIndex, list) });
  showTask();
}

function handIn() {
  setAttempts([...recordOf(current).attempts[testIndex], editor.draft]);
  if (testClosed(current, testIndex) && !finished(current)) {
    [arrivedFrom, testIndex] = [testIndex, waitingTest()];
    showSolver();
  }
  // The button has just been disabled, and the focus would fall back to the page.
  (finished(current) ? byId("task-id") : editor.canvas).focus({ preventScroll: true });
}

function giveUp({ pointerType }) {
  // On a phone the button lies just under the grid.
  if (pointerType === "touch" && !confirm("Give up? The task then counts as unsolved.")) return;
  update(current, { gaveUp: true });
  showTask();
}

function savedFeedback(used, onward) {
  const draft = openDraft(current, testIndex);
  if (draft && used >= ATTEMPTS) return ["bad", "This grid will not be exported: remove a saved attempt to make room."];
  if (draft) return ["", `Not saved, but it will be exported as attempt ${used + 1}.${onward}`];
  return used ? ["good", `${used} of ${ATTEMPTS} attempts saved.${onward}`] : ["", "Paint the output, then save it."];
}

function feedback() {
  const { attempts, gaveUp } = recordOf(current);
  const used = attempts[testIndex].length;
  const waiting = waitingTest();
  const onward = waiting >= 0 && waiting !== testIndex ? ` Test ${waiting + 1} is still open.` : "";
  if (!hasAnswers(current)) return savedFeedback(used, onward);
  if (testSolved(current, testIndex)) return ["good", `✓ Correct, on attempt ${used}.${onward}`];
  if (gaveUp) return ["bad", "You gave up."];
  if (used >= ATTEMPTS) return ["bad", `✗ Wrong again; no attempt is left.${onward}`];
  if (used) return ["bad", "✗ Not right. One attempt is left."];
  if (arrivedFrom === null) return ["", "Paint the output. You have two attempts."];
  const [className, result] = testSolved(current, arrivedFrom) ? ["good", "✓ Correct"] : ["bad", "✗ Wrong again"];
  return [className, `${result} on test ${arrivedFrom + 1}. Test ${testIndex + 1} is still open: paint its output.`];
}

function attemptFigure(text, index) {
  const grid = unpack(text);
  const figure = gridFigure(`Attempt ${index + 1}`, grid, Math.min(20, 240 / Math.max(grid.length, grid[0].length)));
  // An attempt that was never checked has taught nothing, so it may be taken back.
  if (!hasAnswers(current)) {
    const remove = () => setAttempts(recordOf(current).attempts[testIndex].toSpliced(index, 1));
    figure.append(element("button", { onclick: firstClickOnly(remove) }, "Remove"));
  }
  return figure;
}

function showTestTabs() {
  const tabs = byId("test-tabs");
  tabs.hidden = current.test.length < 2;
  if (tabs.children.length !== current.test.length) {
    const choose = (index) => () => {
      openTest(index);
      showSolver();
    };
    tabs.replaceChildren(...current.test.map((_, at) => element("button", { onclick: choose(at) }, `Test ${at + 1}`)));
  }
  [...tabs.children].forEach((tab, index) => press(tab, index === testIndex));
}

function showSolver() {
  const { attempts, drafts, seen } = recordOf(current);
  editor.open(`${current.key}/${testIndex}`, unpack(current.test[testIndex][0]), drafts[testIndex]);
  const made = attempts[testIndex];
  const closed = testClosed(current, testIndex);
  const answer = finished(current) ? unpack(current.test[testIndex][1]) : null;
  const cell = boardCell(answer ?? editor.grid);
  const [className, message] = feedback();
  const practice = seen ? " Practice only: you have seen this answer." : "";
  Object.assign(byId("feedback"), { className, textContent: message + practice });
  showTestTabs();
  for (const id of ["tools", "draft"]) byId(id).hidden = closed;
  // These buttons keep their places, so that none slides under a pointer that is about to click again.
  byId("give-up").hidden = !hasAnswers(current);
  byId("give-up").disabled = finished(current);
  byId("next-random").disabled = !unseenTasks().length;
  byId("next-random").classList.toggle("primary", waitingTest() < 0);
  byId("check").textContent = hasAnswers(current) ? "Check answer" : "Save attempt";
  byId("check").disabled = closed || !editor.draft || made.length >= ATTEMPTS || made.includes(editor.draft);
  byId("question").replaceChildren(gridFigure("Test input", editor.input, cell));
  byId("solution").replaceChildren(answer ? gridFigure("Answer", answer, cell, editor.input) : "");
  const worthShowing = answer ? made.filter((text) => text !== pack(answer)) : made;
  byId("attempts").replaceChildren(...worthShowing.map(attemptFigure));
  editor.draw();
}

// For what cannot be taken back. The second click of a double click would meet another test or task.
const firstClickOnly = (action) => (event) => event.detail > 1 || action(event);

byId("check").onclick = firstClickOnly(handIn);
byId("give-up").onclick = firstClickOnly(giveUp);
byId("next-random").onclick = firstClickOnly(() => openRandomTask());
// Not every browser gives the focus to a clicked button, and the arrow keys must stay with the grid.
byId("tools").onclick = ({ detail, target }) => detail && target.matches("button") && editor.canvas.focus({ preventScroll: true });
