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
const percent = (share) => `${Math.round(100 * share)}%`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// Grids are stored and compared as rows of digits parted by spaces. A withheld answer is "".
const unpack = (text) => (text ? text.split(" ").map((row) => Array.from(row, Number)) : []);
const pack = (grid) => grid.map((row) => row.join("")).join(" ");
const sizeLabel = (grid) => `${grid.length}×${grid[0].length}`;

const hasAnswers = (task) => task.test.every(([, answer]) => answer);
const linkTo = (task) => `#${new URLSearchParams({ task: task.id })}`;
