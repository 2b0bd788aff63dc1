// The grid that the reader paints. Edits make new grids, so undo is a stack of the old ones.

const TOOLS = ["paint", "box", "fill"];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const makeGrid = (rows, columns, colorAt) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => colorAt(row, column)));
const between = (value, a, b) => Math.min(a, b) <= value && value <= Math.max(a, b);

function withBox(grid, [top, left], [bottom, right], color) {
  const inside = (row, column) => between(row, top, bottom) && between(column, left, right);
  return grid.map((colors, row) => colors.map((old, column) => (inside(row, column) ? color : old)));
}

// A quick drag reports few positions, so the cells between them are painted too.
function withLine(grid, from, to, color) {
  const painted = structuredClone(grid);
  const steps = Math.max(1, Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  for (let step = 0; step <= steps; step++) {
    const [row, column] = from.map((start, axis) => Math.round(start + ((to[axis] - start) * step) / steps));
    painted[row][column] = color;
  }
  return painted;
}

function withFill(grid, start, color) {
  const filled = structuredClone(grid);
  const old = grid[start[0]][start[1]];
  const waiting = old === color ? [] : [start];
  while (waiting.length) {
    const [row, column] = waiting.pop();
    if (filled[row]?.[column] !== old) continue;
    filled[row][column] = color;
    waiting.push(...Object.values(ARROWS).map(([down, right]) => [row + down, column + right]));
  }
  return filled;
}

class Editor {
  canvas = byId("editor");
  color = 1;
  tool = "paint";
  cursor = [0, 0];
  stroke = null; // while a drag lasts: the grid before it, and its first cell
  corner = null; // the first corner of a box drawn by keyboard

  // `cellFor(grid)` gives the cell size to draw at; `onChange(grid)` hears of every finished edit.
  constructor(cellFor, onChange) {
    Object.assign(this, { cellFor, onChange });
    this.swatches = DATA.colors.map((background, color) => {
      const name = DATA.colorNames[color];
      const swatch = element("button", { title: name, ariaLabel: `${color} ${name}` }, color);
      Object.assign(swatch.style, { background, color: inkOn(color) });
      swatch.onclick = () => this.choose({ color });
      return swatch;
    });
    byId("palette").append(...this.swatches);
    for (const tool of TOOLS) byId(`tool-${tool}`).onclick = () => this.choose({ tool });
    byId("rows").onchange = byId("columns").onchange = () => this.resize();
    byId("copy-input").onclick = () => this.commit(this.input);
    byId("clear").onclick = () => this.commit(this.grid.map((colors) => colors.map(() => 0)));
    byId("undo").onclick = () => this.undo();
    this.canvas.onpointerdown = (event) => this.startStroke(event);
    this.canvas.onpointermove = (event) => this.stroke && this.extendStroke(this.cellAt(event));
    this.canvas.onpointerup = this.canvas.onpointercancel = () => this.endStroke();
    this.canvas.onkeydown = (event) => this.onKey(event);
    this.canvas.onfocus = this.canvas.onblur = () => this.draw();
  }

  // A new answer starts at the input's size, which tells nothing of the right one.
  open(input, draft) {
    const grid = draft ?? makeGrid(input.length, input[0].length, () => 0);
    Object.assign(this, { input, grid, history: [], cursor: [0, 0], stroke: null, corner: null });
  }

  choose(choice) {
    Object.assign(this, choice, choice.tool && { corner: null });
    this.draw();
  }

  commit(grid) {
    if (pack(grid) !== pack(this.grid)) this.history.push(this.grid);
    this.settle(grid);
  }

  undo() {
    if (this.history.length && !this.stroke) this.settle(this.history.pop());
  }

  settle(grid) {
    Object.assign(this, { grid, corner: null });
    this.cursor = this.within(this.cursor);
    this.onChange(grid);
  }

  resize() {
    const side = (id, old) => clamp(Math.round(byId(id).valueAsNumber) || old, 1, DATA.maxSide);
    const [rows, columns] = [side("rows", this.grid.length), side("columns", this.grid[0].length)];
    this.commit(makeGrid(rows, columns, (row, column) => this.grid[row]?.[column] ?? 0));
  }

  within([row, column]) {
    return [clamp(row, 0, this.grid.length - 1), clamp(column, 0, this.grid[0].length - 1)];
  }

  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const position = [((clientY - top) / height) * this.grid.length, ((clientX - left) / width) * this.grid[0].length];
    return this.within(position.map(Math.floor));
  }

  startStroke(event) {
    if (event.button !== 0 || this.stroke) return;
    this.canvas.focus({ preventScroll: true }); // first, so that a size still being typed takes effect
    this.cursor = this.cellAt(event);
    if (this.tool === "fill") return this.commit(withFill(this.grid, this.cursor, this.color));
    this.canvas.setPointerCapture(event.pointerId);
    this.stroke = { before: this.grid, first: this.cursor };
    this.extendStroke(this.cursor);
  }

  extendStroke(cell) {
    const { before, first } = this.stroke;
    this.grid =
      this.tool === "box" ? withBox(before, first, cell, this.color) : withLine(this.grid, this.cursor, cell, this.color);
    this.cursor = cell;
    this.draw();
  }

  endStroke() {
    if (!this.stroke) return;
    const painted = this.grid;
    Object.assign(this, { grid: this.stroke.before, stroke: null });
    this.commit(painted);
  }

  onKey(event) {
    const move = ARROWS[event.key];
    if ((!move && event.key !== " ") || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (move) this.cursor = this.within(this.cursor.map((at, axis) => at + move[axis]));
    else if (this.tool === "fill") this.commit(withFill(this.grid, this.cursor, this.color));
    else if (this.tool === "box" && !this.corner) this.corner = this.cursor;
    else this.commit(withBox(this.grid, this.corner ?? this.cursor, this.cursor, this.color));
    this.draw();
  }

  draw() {
    const focused = document.activeElement === this.canvas;
    const marked = focused ? [this.cursor, this.corner].filter(Boolean) : [];
    drawGrid(this.canvas, this.grid, this.cellFor(this.grid), { digits: view.digits, marked });
    const [row, column] = this.cursor;
    const color = DATA.colorNames[this.grid[row][column]];
    this.canvas.ariaLabel = `Your answer, ${sizeLabel(this.grid)}. Row ${row + 1}, column ${column + 1}: ${color}`;
    byId("rows").value = this.grid.length;
    byId("columns").value = this.grid[0].length;
    byId("undo").disabled = !this.history.length;
    this.swatches.forEach((swatch, index) => press(swatch, index === this.color));
    for (const tool of TOOLS) press(byId(`tool-${tool}`), tool === this.tool);
  }
}
