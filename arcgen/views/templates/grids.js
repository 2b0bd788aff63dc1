// Drawing grids on canvases.

const LINE_COLOR = "#555";
const DARK_COLORS = new Set([0, 1, 9]);
const SMALLEST_LINED_CELL = 5;
const inkOn = (color) => (DARK_COLORS.has(color) ? "#fff" : "#000");
const sameSize = (a, b) => a.length === b.length && a[0].length === b[0].length;

// `before`, a grid of the same size, turns on the overlay: cells that differ from it stand out.
function drawGrid(canvas, grid, cell, { digits = false, before = null, marked = [] } = {}) {
  // Whole device pixels keep the lines crisp at any zoom.
  const step = Math.max(1, Math.floor(cell * devicePixelRatio));
  const line = cell < SMALLEST_LINED_CELL ? 0 : Math.max(1, Math.floor(devicePixelRatio));
  canvas.width = grid[0].length * step + line;
  canvas.height = grid.length * step + line;
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const pen = canvas.getContext("2d");
  const square = (row, column) => [column * step + line, row * step + line, step - line, step - line];
  const fill = (style, ...box) => {
    pen.fillStyle = style;
    pen.fillRect(...box);
  };
  const outline = (row, column, style, width) => {
    const [left, top, side] = square(row, column);
    Object.assign(pen, { strokeStyle: style, lineWidth: width });
    pen.strokeRect(left + width / 2, top + width / 2, side - width, side - width);
  };
  Object.assign(pen, { font: `${Math.round(step * 0.72)}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  fill(LINE_COLOR, 0, 0, canvas.width, canvas.height);
  grid.forEach((colors, row) =>
    colors.forEach((color, column) => {
      fill(DATA.colors[color], ...square(row, column));
      if (digits) {
        pen.fillStyle = color ? inkOn(color) : "#888";
        pen.fillText(color, (column + 0.5) * step + line / 2, (row + 0.55) * step + line / 2);
      }
      if (before?.[row][column] === color) fill("#303030b8", ...square(row, column));
      else if (before) outline(row, column, "#fff", Math.max(1, line));
    }),
  );
  for (const [row, column] of marked) {
    outline(row, column, "#000", 3 * line);
    outline(row, column, "#fff", 2 * line);
  }
  return canvas;
}

function gridFigure(name, grid, cell, comparedWith = null) {
  const compared = view.changes && comparedWith;
  const before = compared && sameSize(grid, comparedWith) ? comparedWith : null;
  const canvas = drawGrid(element("canvas", { role: "img" }), grid, cell, { digits: view.digits, before });
  canvas.ariaLabel = `${name}, rows: ${pack(grid)}`;
  const changed = before && grid.flatMap((colors, row) => colors.filter((color, at) => color !== before[row][at]));
  const remark = before ? ` · ${changed.length} changed` : compared ? " · resized" : "";
  return element("figure", {}, element("figcaption", {}, `${name} · ${sizeLabel(grid)}${remark}`), canvas);
}

const arrow = () => element("span", { className: "arrow", ariaHidden: "true" }, "→");
