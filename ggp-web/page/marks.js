// The values of moves, drawn over a board.

/** @import { Move, Point } from "./api.js" */
/** @typedef {{ move: Move, value: number | null, isBest: boolean, isGuess: boolean, click: () => void }} Mark */

import { svg } from "./dom.js";
import { bare } from "./terms.js";

/** The badge of a move from one cell to another lies this far before its end, so that moves to one cell stay apart. */
const SHORT_OF_THE_END = 0.3;

/**
 * A badge for each move that has a cell of its own, and a line to it if the move comes from another.
 * @param {Mark[]} marks The best first.
 * @param {(cell: number) => Point} centre
 */
export function drawMarks(marks, centre) {
  /** @type {Map<string, SVGElement>} */
  const drawn = new Map();
  for (const { move, value, isBest, isGuess, click } of marks) {
    const cells = move.lands.length > 0 ? move.lands : (move.places.at(-1) ?? []);
    const [last, first = last] = [cells[0], move.places.length > 1 ? move.places[0]?.[0] : undefined];
    if (last === undefined || first === undefined || cells.length > (move.lands.length > 0 ? 1 : 2)) continue;
    const [[fromX, fromY], [toX, toY]] = [centre(first), centre(last)];
    const share = first === last ? 0 : SHORT_OF_THE_END / Math.hypot(toX - fromX, toY - fromY);
    const at = `${toX + share * (fromX - toX)} ${toY + share * (fromY - toY)}`;
    if (drawn.has(at)) continue;
    const text = value === null ? "★" : `${Math.round(value)}${isGuess ? "?" : ""}`;
    const label = `Play ${bare(move.text)}${value === null ? "" : `, ${isGuess ? "guessed at" : "valued at"} ${Math.round(value)}`}`;
    const badge = svg("g", { role: "button", "aria-label": label, transform: `translate(${at})`, click },
      svg("title", {}, label), svg("rect", { x: -0.33, y: -0.2, width: 0.66, height: 0.4, rx: 0.2 }),
      svg("text", { transform: "scale(0.014)" }, text));
    const line = first !== last && svg("polyline", { points: `${fromX} ${fromY} ${at}` });
    drawn.set(at, svg("g", { class: isBest ? "mark best" : "mark" }, line, badge));
  }
  return [...drawn.values()].reverse();
}
