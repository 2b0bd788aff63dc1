// The grid that the reader paints. It shows a draft, which is a packed grid, or null while nothing was touched.

const TOOLS = ["paint", "box", "fill", "move"];

class Editor {
  canvas = byId("editor");
  color = 1;
  tool = "paint";
  cursor = [0, 0];
  histories = new Map(); // for each test that has been open, its earlier drafts
  stroke = null; // while a drag lasts: the grid before it, and its first cell
  corner = null; // the first corner of a box drawn by keyboard

  // `cellFor(grid)` gives the cell size that fits; `onChange(draft)` hears of every finished edit.
  constructor(cellFor, onChange) {
    this.onChange = onChange;
    this.zoom = new Zoom(
      () => cellFor(this.grid),
      () => this.draw(),
    );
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
    for (const type of ["down", "move", "up", "cancel"]) {
      // A pinch's second finger may land beside the grid.
      byId("draft").addEventListener(`pointer${type}`, (event) => this.onPointer(event));
    }
    this.canvas.onkeydown = (event) => this.onKey(event);
    this.canvas.onfocus = this.canvas.onblur = () => this.draw();
  }

  // Shows a test's draft as it is saved. If another tab has changed it, that is one more step to undo.
  open(name, input, draft) {
    if (name !== this.name) {
      if (!this.histories.has(name)) this.histories.set(name, []);
      Object.assign(this, { name, input, history: this.histories.get(name), cursor: [0, 0] });
      this.zoom.chosen = null;
      this.zoom.frame.scrollTo(0, 0);
    } else if (draft === this.draft) return;
    else this.history.push(this.draft);
    this.take(draft);
  }

  // A new answer starts at the input's size, which tells nothing of the right one.
  take(draft) {
    const grid = draft ? unpack(draft) : this.input.map((colors) => colors.map(() => 0));
    Object.assign(this, { draft, grid, stroke: null, corner: null });
    this.cursor = this.within(this.cursor);
  }

  forget() {
    this.histories.clear();
    this.name = null;
  }

  choose(choice) {
    if ("color" in choice && this.tool === "move") this.tool = "paint";
    Object.assign(this, choice, choice.tool && { corner: null });
    this.draw();
  }

  commit(grid) {
    if (pack(grid) !== this.draft) this.history.push(this.draft);
    this.settle(pack(grid));
  }

  undo() {
    if (this.history.length && !this.stroke) this.settle(this.history.pop());
  }

  settle(draft) {
    this.take(draft);
    this.onChange(draft);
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

  onPointer(event) {
    const pinching = this.zoom.follow(event);
    if (pinching || event.type === "pointercancel") this.dropStroke();
    else if (event.type === "pointerdown") this.startStroke(event);
    else if (this.stroke && event.type === "pointermove") this.extendStroke(this.cellAt(event));
    else if (this.stroke) this.commit(this.grid);
  }

  startStroke(event) {
    if (event.target !== this.canvas || event.button !== 0 || this.stroke) return;
    this.canvas.focus({ preventScroll: true }); // first, so that a size still being typed takes effect
    this.cursor = this.cellAt(event);
    if (this.tool === "move") return this.draw();
    this.canvas.setPointerCapture(event.pointerId);
    this.stroke = { before: this.grid, first: this.cursor };
    this.extendStroke(this.cursor);
  }

  extendStroke(cell) {
    const { before, first } = this.stroke;
    if (this.tool === "fill") this.grid = withFill(before, first, this.color);
    else if (this.tool === "box") this.grid = withBox(before, first, cell, this.color);
    else this.grid = withLine(this.grid, this.cursor, cell, this.color);
    this.cursor = cell;
    this.draw();
  }

  // The first finger of a pinch has begun to paint by the time that the second lands.
  dropStroke() {
    if (!this.stroke) return;
    this.take(this.draft);
    this.draw();
  }

  moveCursor(move) {
    this.canvas.focus({ preventScroll: true });
    this.cursor = this.within(this.cursor.map((at, axis) => at + move[axis]));
    this.zoom.reveal(this.cursor);
    this.draw();
  }

  onKey(event) {
    const move = ARROWS[event.key];
    if ((!move && event.key !== " ") || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (move) this.moveCursor(move);
    else if (this.tool === "fill") this.commit(withFill(this.grid, this.cursor, this.color));
    else if (this.tool === "box" && !this.corner) this.corner = this.cursor;
    else this.commit(withBox(this.grid, this.corner ?? this.cursor, this.cursor, this.color));
    this.draw();
  }

  draw() {
    const focused = document.activeElement === this.canvas;
    const marked = focused ? [this.cursor, this.corner].filter(Boolean) : [];
    drawGrid(this.canvas, this.grid, this.zoom.cell, { digits: view.digits, marked });
    this.zoom.show(this.grid);
    this.zoom.frame.classList.toggle("moving", this.tool === "move");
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
