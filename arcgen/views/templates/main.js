// Which view is on screen, and the keys. The address names the task, so reload and Back work.

const taskAt = new Map(TASKS.map((task) => [linkTo(task), task]));

function show() {
  document.body.classList.toggle("solving", view.solving);
  press(byId("mode-review"), !view.solving);
  press(byId("mode-solve"), view.solving);
  byId("gallery").hidden = Boolean(current);
  byId("task").hidden = !current;
  if (current) showTask();
  else showGallery();
  showTally();
}

function followAddress() {
  const previous = current;
  current = taskAt.get(location.hash) ?? null;
  if (current && current === previous) return;
  if (current) {
    if (!listed.includes(current)) applyFilters();
    openTest(waitingTest());
  }
  show();
  if (current) {
    scrollTo(0, 0);
    if (!document.activeElement.closest("#task nav :enabled")) byId("task-id").focus({ preventScroll: true });
  } else {
    cardOf.get(previous)?.focus();
  }
}

// Shows the task at once, so that a key pressed right after acts on it.
function goTo(task) {
  location.hash = task ? linkTo(task) : "all";
  followAddress();
}

function step(by) {
  const task = listed[listed.indexOf(current) + by];
  if (task) goTo(task);
}

function changeView(changes) {
  Object.assign(view, changes);
  saveView();
  if ("solving" in changes) applyFilters();
  show();
}

// A key presses a control only while the reader could click it.
function use(id) {
  if (byId(id)?.checkVisibility()) byId(id).click();
}

const KEYS = {
  "?": () => use("open-help"),
  "/": () => {
    if (current) goTo(null);
    byId("search").focus();
  },
  s: () => use(view.solving ? "mode-review" : "mode-solve"),
  k: () => use("keep"),
  x: () => use("reject"),
  n: () => byId("note").focus(),
  c: () => use("changes"),
  d: () => use("digits"),
  r: () => current && byId("fold-rule")?.toggleAttribute("open"),
  a: () => editor.canvas.focus(),
  p: () => use("tool-paint"),
  b: () => use("tool-box"),
  f: () => use("tool-fill"),
  m: () => use("tool-move"),
  "+": () => use("zoom-in"),
  "-": () => use("zoom-out"),
  g: () => use(current ? "next-random" : "random"),
  i: () => use("copy-input"),
  u: () => use("undo"),
};

const isPainting = () => editor.canvas.checkVisibility();

function chooseColor(color) {
  editor.choose({ color });
  editor.canvas.focus({ preventScroll: true });
}

function actionFor({ key, ctrlKey, metaKey, altKey, repeat, target }) {
  const typing = target.matches("input, textarea, select");
  if (key === "Escape") return typing || target === editor.canvas ? () => target.blur() : () => use("back");
  if (key === "Enter" && target.id === "search") return () => cardOf.get(listed[0])?.focus();
  if (typing || altKey) return null;
  if (ctrlKey || metaKey) return { z: KEYS.u, Enter: () => repeat || use("check") }[key];
  if (repeat && key === "g") return null;
  if (ARROWS[key] && !current) return () => moveInGallery(ARROWS[key]);
  if (ARROWS[key] && target.closest("#solver") && isPainting()) return () => editor.moveCursor(ARROWS[key]);
  if (ARROWS[key]?.[1] && !target.matches("pre")) return () => step(ARROWS[key][1]);
  if (/^\d$/.test(key) && isPainting()) return () => chooseColor(Number(key));
  return KEYS[key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  const action = !event.defaultPrevented && !document.querySelector("dialog[open]") && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", followAddress);
addEventListener("resize", () => current && showTask());
// Another tab changed something: what it saved must not be overwritten from an older copy here.
addEventListener("storage", ({ key }) => {
  const task = TASKS.find((task) => storageName(task.key) === key);
  if (!task) return;
  reread(task);
  if (!current || task === current) show();
  else showTally();
});
// A page that Back brings out of the browser's cache has missed what happened meanwhile.
addEventListener("pageshow", () => {
  TASKS.forEach(reread);
  show();
});
addEventListener("beforeunload", (event) => {
  if ([...unsaved].some((task) => reviewed(task) || worked(task))) event.preventDefault();
});

byId("close-report").onclick = () => (byId("report").hidden = true);
byId("mode-review").onclick = () => changeView({ solving: false });
byId("mode-solve").onclick = () => changeView({ solving: true });
for (const name of ["changes", "digits"]) byId(name).onclick = () => changeView({ [name]: !view[name] });
byId("back").onclick = () => goTo(null);
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
for (const name of ["chart", "help"]) byId(`open-${name}`)?.addEventListener("click", () => byId(name).showModal());
byId("forget").onclick = () => {
  if (!confirm("Forget every verdict, note and attempt on these tasks?")) return;
  byId("help").close();
  goTo(null);
  forgetAll();
  editor.forget();
  show();
};

// From now on this tab keeps its mode, whatever another one chooses.
writeItem("sessionStorage", storageName("view"), view);
buildGallery();
applyFilters();
followAddress();
