// What each tool does to a grid. Every edit makes a new one.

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
