// Solve mode's panel: the test input, the editor, and the attempts so far.

let testIndex = 0;

const editor = new Editor(boardCell, (grid) => {
  update(current, { drafts: recordOf(current).drafts.with(testIndex, pack(grid)) });
  showSolver();
});

// One cell size for the test input and the grid beside it; on a narrow screen they stand one above the other.
function boardCell(grid) {
  const width = byId("solver").clientWidth - 40;
  const columns = [editor.input[0].length, grid[0].length];
  const beside = width / (columns[0] + columns[1]);
  const across = beside >= 10 ? beside : width / Math.max(...columns);
  const down = Math.max(12, (innerHeight - 290) / Math.max(editor.input.length, grid.length));
  return Math.floor(Math.min(across, down, 40));
}

function openTest(index) {
  testIndex = index;
  const draft = recordOf(current).drafts[index];
  editor.open(unpack(current.test[index][0]), draft ? unpack(draft) : null);
}

function setAttempts(list) {
  update(current, { attempts: recordOf(current).attempts.with(testIndex, list) });
  showTask();
}

function handIn() {
  setAttempts([...recordOf(current).attempts[testIndex], pack(editor.grid)]);
}

function giveUp() {
  update(current, { gaveUp: true });
  showTask();
}

function feedback() {
  const { attempts, gaveUp } = recordOf(current);
  const used = attempts[testIndex].length;
  const waiting = current.test.findIndex((_, index) =>
    hasAnswers(current) ? !testClosed(current, index) : !attempts[index].length,
  );
  const onward = waiting >= 0 && waiting !== testIndex ? ` Test ${waiting + 1} is still open.` : "";
  if (!hasAnswers(current)) {
    return used ? ["good", `${used} of ${ATTEMPTS} attempts saved.${onward}`] : ["", "Paint the output, then save it."];
  }
  if (testSolved(current, testIndex)) return ["good", `✓ Correct, on attempt ${used}.${onward}`];
  if (gaveUp) return ["bad", "You gave up."];
  if (used >= ATTEMPTS) return ["bad", `✗ Wrong again; no attempt is left.${onward}`];
  return used ? ["bad", "✗ Not right. One attempt is left."] : ["", "Paint the output. You have two attempts."];
}

function attemptFigure(text, index) {
  const grid = unpack(text);
  const figure = gridFigure(`Attempt ${index + 1}`, grid, Math.min(20, 240 / Math.max(grid.length, grid[0].length)));
  // An attempt that was never checked has taught nothing, so it may be taken back.
  if (!hasAnswers(current)) {
    const remove = () => setAttempts(recordOf(current).attempts[testIndex].toSpliced(index, 1));
    figure.append(element("button", { onclick: remove }, "Remove"));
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
  const { attempts, seen } = recordOf(current);
  const made = attempts[testIndex];
  const closed = testClosed(current, testIndex);
  const answer = finished(current) ? unpack(current.test[testIndex][1]) : null;
  const cell = boardCell(answer ?? editor.grid);
  const [className, message] = feedback();
  const practice = seen ? " Practice only: you have seen this answer." : "";
  Object.assign(byId("feedback"), { className, textContent: message + practice });
  showTestTabs();
  for (const id of ["tools", "draft", "check"]) byId(id).hidden = closed;
  byId("give-up").hidden = !hasAnswers(current) || finished(current);
  byId("check").textContent = hasAnswers(current) ? "Check answer" : "Save attempt";
  // A double click must not spend both attempts on one grid.
  byId("check").disabled = made.length >= ATTEMPTS || made.includes(pack(editor.grid));
  byId("question").replaceChildren(gridFigure("Test input", editor.input, cell));
  byId("solution").replaceChildren(answer ? gridFigure("Answer", answer, cell, editor.input) : "");
  const worthShowing = answer ? made.filter((text) => text !== pack(answer)) : made;
  byId("attempts").replaceChildren(...worthShowing.map(attemptFigure));
  editor.draw();
}

byId("check").onclick = handIn;
byId("give-up").onclick = giveUp;
