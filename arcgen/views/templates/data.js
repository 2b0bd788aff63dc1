// The page's tasks, and small helpers for the document. Text only ever enters it as text nodes.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const TASKS = DATA.tasks;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);
const words = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// Grids are stored and compared as rows of digits parted by spaces. A withheld answer is "".
const unpack = (text) => (text ? text.split(" ").map((row) => Array.from(row, Number)) : []);
const pack = (grid) => grid.map((row) => row.join("")).join(" ");
const sizeLabel = (grid) => `${grid.length}×${grid[0].length}`;

// Says what an export or an import did, until it is closed. Each item is a list of nodes.
function report(text, { items = [], warning = false } = {}) {
  const list = element("ul", {}, ...items.map((nodes) => element("li", {}, ...nodes)));
  byId("report-text").replaceChildren(text, items.length ? list : "");
  Object.assign(byId("report"), { hidden: false, className: warning ? "warning" : "warning calm" });
  byId("report").scrollIntoView({ block: "nearest" });
}

const hasAnswers = (task) => task.test.every(([, answer]) => answer);
const linkTo = (task) => `#${new URLSearchParams({ task: task.id })}`;
