// Where the cells of a board lie, in units of one cell. The first axis runs to the right, and the second upwards.

/** @import { Board } from "./api.js" */
/** @typedef {[number, number]} Point */

const ROW_OF_HEXAGONS = Math.sqrt(3) / 2;
/** A board of one axis goes on to another row after so many cells. */
const LONGEST_ROW = 12;
const BETWEEN_PLANES = 1.1;

/**
 * A cell's place along each axis.
 * @param {Board} board
 * @param {number} cell
 */
export function coordinates({ axes }, cell) {
  return axes.map(({ values }) => {
    const place = cell % values.length;
    cell = Math.floor(cell / values.length);
    return place;
  });
}

/**
 * A cell's value on each axis.
 * @param {Board} board
 * @param {number} cell
 */
export const address = (board, cell) => coordinates(board, cell).map((at, axis) => board.axes[axis]?.values[at] ?? "");

/**
 * The smallest box around some points, with a margin.
 * @param {Point[]} points
 * @param {number} margin
 */
export function bounds(points, margin) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

/**
 * The centres of the cells, the labels of the axes, and the sides that belong to a role.
 * @param {Board} board
 * @param {number} quarters How often the board is turned clockwise.
 */
export function layOut(board, quarters) {
  const [xs = [], ys = [], ...others] = board.axes.map((axis) => axis.values);
  /** @type {{ at: Point, text: string }[]} */
  const labels = [];
  /** @type {{ role: number, ends: Point[] }[]} */
  const sides = [];
  if (board.axes.length === 1) {
    /** @type {Point[]} */
    const centres = xs.map((_, nth) => [nth % LONGEST_ROW, 1.5 * Math.floor(nth / LONGEST_ROW)]);
    centres.forEach(([x, y], nth) => labels.push({ at: [x, y + 0.72], text: xs[nth] ?? "" }));
    return { centres, labels, sides };
  }

  /** @type {(column: number, row: number) => Point} */
  const flat = (column, row) => {
    const { hexagons } = board;
    let [x, y] = hexagons ? [column + (hexagons.slant * row) / 2, -row * ROW_OF_HEXAGONS] : [column, -row];
    for (let turn = 0; turn < quarters; turn++) [x, y] = [-y, x];
    return [x, y];
  };
  const [right, top] = [xs.length - 1, ys.length - 1];
  const frame = bounds([flat(0, 0), flat(right, 0), flat(0, top), flat(right, top)], 0.5);
  const planes = others.reduce((count, values) => count * values.length, 1);
  const across = others.length > 1 ? (others[0]?.length ?? 1) : Math.ceil(Math.sqrt(planes));
  const gap = board.hexagons ? 1.25 : 0.72;

  /** @type {Point[]} */
  const centres = [];
  for (let plane = 0; plane < planes; plane++) {
    const left = (plane % across) * (frame.width + BETWEEN_PLANES);
    const down = Math.floor(plane / across) * (frame.height + BETWEEN_PLANES);
    /** @type {(point: Point) => Point} */
    const moved = ([x, y]) => [x + left, y + down];
    if (planes > 1) {
      const text = address(board, centres.length).slice(2).join(" ");
      labels.push({ at: moved([frame.x + frame.width / 2, frame.y - 0.25]), text: `[${text}]` });
    }
    ys.forEach((_, row) => xs.forEach((_, column) => centres.push(moved(flat(column, row)))));
    xs.forEach((text, column) => labels.push({ at: moved(flat(column, -gap)), text }));
    ys.forEach((text, row) => labels.push({ at: moved(flat(-gap, row)), text }));
  }

  const [columns = null, rows = null] = board.hexagons?.sides ?? [];
  const out = 0.78;
  for (const x of [-out, right + out]) if (columns !== null) sides.push({ role: columns, ends: [flat(x, 0), flat(x, top)] });
  for (const y of [-out, top + out]) if (rows !== null) sides.push({ role: rows, ends: [flat(0, y), flat(right, y)] });
  return { centres, labels, sides };
}

/**
 * The cell that an arrow key leads to: the nearest of those that lie most directly that way.
 * @param {Point[]} centres
 * @param {number} from
 * @param {Point} direction
 */
export function neighbour(centres, from, [towardsX, towardsY]) {
  const [fromX, fromY] = centres[from] ?? [0, 0];
  const costs = centres.map(([x, y]) => {
    const along = (x - fromX) * towardsX + (y - fromY) * towardsY;
    const aside = Math.abs((x - fromX) * towardsY - (y - fromY) * towardsX);
    return along > 0.1 && aside < 0.9 ? along + 4 * aside : Infinity;
  });
  const least = Math.min(...costs);
  return least === Infinity ? from : costs.indexOf(least);
}
