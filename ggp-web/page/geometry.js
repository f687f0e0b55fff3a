// Places on the screen, in units of one cell. The server lays a board out with its second axis upwards.

/** @import { Board, Point, Position } from "./api.js" */

/** Pieces that lie this far from the middle, as a share of the board's width, have a side of their own. */
const OFF_CENTRE = 0.2;
const FEWEST_PIECES = 3;

/**
 * @param {Point} point As the server gives it.
 * @param {number} quarters How often the board is turned clockwise.
 * @returns {Point}
 */
export function onScreen([x, y], quarters) {
  y = -y;
  for (let turn = 0; turn < quarters % 4; turn++) [x, y] = [-y, x];
  return [x, y];
}

/**
 * The turns that bring a role's pits to the bottom, or its pieces if they start on one side and move across.
 * @param {Board} board The game's first.
 * @param {Position} start
 * @param {number} role
 * @param {string} name The role's.
 */
export function quartersFacing({ cells, contents }, { facts, legal }, role, name) {
  const pit = cells.find(({ shape, address }) => shape === "pit" && address.includes(name));
  if (pit) return pit.at[1] > 0 ? 2 : 0;
  const isOwn = (/** @type {string} */ content) => contents.some((it) => it.name === content && it.owner === role);
  const held = new Set(facts?.map(({ at }) => at?.board === 0 && isOwn(at.content) && at.cell));
  const own = cells.filter((cell) => held.has(cell.number));
  if (own.length < FEWEST_PIECES || !legal.flat().some((move) => move && move.places.length > 1)) return 0;
  const depths = [0, 1, 2, 3].map((quarters) => {
    const { y, height } = bounds(cells.map((cell) => onScreen(cell.at, quarters)), 0.5);
    return own.reduce((sum, cell) => sum + (onScreen(cell.at, quarters)[1] - y) / height, 0) / own.length - 0.5;
  });
  return Math.max(...depths) > OFF_CENTRE ? depths.indexOf(Math.max(...depths)) : 0;
}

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
