// What the browser keeps. One item a task, so that two tabs do not undo each other.

const storageName = (key, set = DATA.key) => `arc-task-gen/${set}/${key}`;

// Undefined if nothing is stored. The mere mention of a storage throws where the browser forbids it.
function readItem(storage, name) {
  try {
    const text = window[storage].getItem(name);
    return text === null ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

function writeItem(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
    return true;
  } catch {
    byId("storage-warning").hidden = false;
    return false;
  }
}

// Release 0.1.0 saved a run's work under a hash of its folder's name, and nobody knows what names it has had.
// A task's key covers its id and every grid, so what is found under it is work on that very task.
function firstReleaseSets() {
  try {
    return Object.keys(localStorage).flatMap((name) => name.match(/^arc-task-gen\/([\da-f]{16})\//)?.[1] ?? []);
  } catch {
    return [];
  }
}

const EARLIER_SETS = [...new Set([...DATA.earlierKeys, ...(DATA.isRun ? firstReleaseSets() : [])])];

// What was saved under the set's earlier keys, latest first, back to where it was forgotten. It is never changed.
function earlierItems(key) {
  const items = EARLIER_SETS.map((set) => readItem("localStorage", storageName(key, set)));
  return (items.includes(null) ? items.slice(0, items.indexOf(null)) : items).filter(Boolean);
}

function loadRecord(task) {
  const own = readItem("localStorage", storageName(task.key));
  if (own !== undefined) return own;
  const items = earlierItems(task.key);
  const first = (field) => items.find((item) => item[field])?.[field];
  const worked = items.find((item) => item.gaveUp || item.attempts?.flat().length || item.drafts?.some(Boolean));
  return { ...(worked ?? items[0]), verdict: first("verdict") ?? null, note: first("note") ?? "" };
}

const saveRecord = (task, record) => writeItem("localStorage", storageName(task.key), record);

// A tab keeps its own mode and filters. A new tab starts in the mode that was last chosen, with no filter.
const view = {
  solving: DATA.blind,
  digits: false,
  changes: false,
  filters: { review: {}, solve: {} },
  ...(readItem("localStorage", storageName("view")) ?? earlierItems("view")[0]),
  ...readItem("sessionStorage", storageName("view")),
};

function saveView() {
  const { filters, ...shared } = view;
  writeItem("localStorage", storageName("view"), shared);
  writeItem("sessionStorage", storageName("view"), view);
}
