// From clicks on cells to a move.

/** @import { Board, Move } from "./api.js" */

import { constants, withConstants } from "./terms.js";

/** A move in the making. */
export class Clicks {
  /**
   * @param {Move[]} legal
   * @param {number} board
   * @param {number[]} cells Those clicked so far.
   */
  constructor(legal = [], board = 0, cells = []) {
    this.legal = legal;
    this.board = board;
    this.cells = cells;
    const fits = (/** @type {Move} */ move) => cells.every((cell, nth) => move.places[nth]?.includes(cell));
    /** The moves that these clicks begin. */
    this.open = legal.filter((move) => cells.length === 0 || (move.board === board && fits(move)));
    /** The moves that need no more. */
    this.complete = this.open.filter((move) => cells.length > 0 && move.places.length === cells.length);
  }

  /**
   * The moves that a click on a cell would go on with.
   * @param {number} board
   * @param {number} cell
   */
  through(board, cell) {
    return this.open.filter((move) => move.board === board && move.places[this.cells.length]?.includes(cell));
  }

  /**
   * What follows a click: one more cell, a fresh start, or nothing if no move goes there.
   * @param {number} board
   * @param {number} cell
   * @returns {Clicks | undefined}
   */
  after(board, cell) {
    if (this.through(board, cell).length > 0) return new Clicks(this.legal, board, [...this.cells, cell]);
    if (this.cells.length === 0) return undefined;
    const fresh = new Clicks(this.legal);
    return board === this.board && this.cells.includes(cell) ? fresh : fresh.after(board, cell);
  }

  /**
   * The move that a click on a cell was meant to make, modelled on a legal one. What is unknown is a variable.
   * @param {Board} board
   * @param {number} number The board's.
   * @param {number} cell
   */
  intended(board, number, cell) {
    const nth = this.cells.length;
    const model = this.open.find((move) => move.board === number && move.places.length > nth);
    if (!model) return undefined;
    const kin = this.legal.filter((move) => move.board === number && shape(move) === shape(model));
    const values = constants(model.text).map((value, at) => (nth > 0 ? value : `?v${at + 1}`));
    const found = coordinateArguments(kin, board, nth);
    found.forEach((at, axis) => (values[at] = address(board, cell)[axis] ?? ""));
    return found.size > 0 ? withConstants(model.text, values) : undefined;
  }
}

/**
 * A cell's value on each axis.
 * @param {Board} board
 * @param {number} number
 */
const address = ({ cells }, number) => cells.find((cell) => cell.number === number)?.address ?? [];

/** @param {Move} move */
const shape = ({ text, places }) => `${places.length} ${withConstants(text, constants(text).map(() => "_"))}`;

/**
 * For each axis, the argument that gives it in the `nth` place of all these moves. Of several, it is the first free one.
 * @param {Move[]} moves
 * @param {Board} board
 * @param {number} nth
 */
function coordinateArguments(moves, board, nth) {
  const rows = moves.map(({ text, places }) => ({ places, values: constants(text) }));
  const free = new Set(rows[0]?.values.keys());
  /** @type {Map<number, number>} */
  const found = new Map();
  for (let place = 0; place <= nth; place++) {
    found.clear();
    for (const axis of board.cells[0]?.address.keys() ?? []) {
      const at = [...free].find((at) =>
        rows.every(({ places, values }) => places[place]?.every((cell) => address(board, cell)[axis] === values[at])));
      if (at !== undefined && free.delete(at)) found.set(axis, at);
    }
  }
  return found;
}
