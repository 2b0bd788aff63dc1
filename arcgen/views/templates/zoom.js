// The window onto the answer grid. Where cells would be too small to hit, it shows a part of a larger grid.

const FINGER_CELL = 24;
const LARGEST_CELL = 64;
const ZOOM_STEP = 1.4;

class Zoom {
  frame = byId("frame");
  chosen = null; // the cell size that the reader has zoomed to
  fingers = new Map();
  pinch = null;

  // `fitted()` gives the cell size at which the whole grid shows.
  constructor(fitted, redraw) {
    Object.assign(this, { fitted, redraw });
    byId("zoom-in").onclick = () => this.zoomTo(this.cell * ZOOM_STEP);
    byId("zoom-out").onclick = () => this.zoomTo(this.cell / ZOOM_STEP);
  }

  get cell() {
    const usual = matchMedia("(max-width: 860px), (pointer: coarse)").matches ? FINGER_CELL : 0;
    return Math.max(this.fitted(), this.chosen ?? usual);
  }

  show(grid) {
    const fitted = this.fitted();
    const zoomed = this.cell > fitted;
    // Zooming in must not push the rest of the page about.
    this.frame.style.maxWidth = zoomed && innerWidth > 860 ? `${grid[0].length * fitted + 2}px` : "";
    this.frame.classList.toggle("zoomed", zoomed);
    byId("zoom-out").disabled = !zoomed;
    byId("zoom-in").disabled = this.cell >= LARGEST_CELL;
    byId("zoom-hint").hidden = !zoomed;
  }

  // The place in the grid, counted in cells, that is under this point of the screen.
  placeAt([x, y]) {
    const { left, top } = byId("editor").getBoundingClientRect();
    return [(x - left) / this.cell, (y - top) / this.cell];
  }

  middle() {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }

  zoomTo(cell, point = this.middle(), place = this.placeAt(point)) {
    this.chosen = Math.round(clamp(cell, this.fitted(), LARGEST_CELL));
    this.redraw();
    const [x, y] = this.placeAt(point);
    this.frame.scrollBy((place[0] - x) * this.cell, (place[1] - y) * this.cell);
  }

  reveal([row, column]) {
    const { frame, cell } = this;
    frame.scrollLeft = clamp(frame.scrollLeft, (column + 1) * cell + 1 - frame.clientWidth, column * cell);
    frame.scrollTop = clamp(frame.scrollTop, (row + 1) * cell + 1 - frame.clientHeight, row * cell);
  }

  // Follows the fingers on the screen. True from the second finger's touch until the last has lifted.
  follow({ type, pointerType, pointerId, clientX, clientY }) {
    if (pointerType !== "touch") return false;
    if (type === "pointerup" || type === "pointercancel") this.fingers.delete(pointerId);
    else this.fingers.set(pointerId, [clientX, clientY]);
    const [a, b] = this.fingers.values();
    if (b) {
      const point = a.map((at, axis) => (at + b[axis]) / 2);
      const spread = Math.max(1, Math.hypot(a[0] - b[0], a[1] - b[1]));
      if (type !== "pointermove") this.pinch = { scale: this.cell / spread, place: this.placeAt(point) };
      else this.zoomTo(this.pinch.scale * spread, point, this.pinch.place);
    }
    const pinching = Boolean(this.pinch);
    if (!a) this.pinch = null;
    return pinching;
  }
}
