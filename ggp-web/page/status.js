// The line above the board: whose turn it is, or how the game ended.

/** @import { Game } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Step } from "./match.js" */

import { html } from "./dom.js";
import { dot } from "./pieces.js";

/**
 * @param {Step} step
 * @param {Game} game
 * @param {{ role?: number, isPerson: boolean, isRunning: boolean }} turn The next role in view that has a choice.
 * @param {(question: string) => void} ask
 * @returns {Child[]}
 */
export function status(step, { roles, players, chance }, { role, isPerson, isRunning }, ask) {
  if (!step.position) return [];
  const { terminal, facts, goals, legal, invalid_score } = step.position;
  const says = (/** @type {number} */ role, /** @type {string} */ words) => html("span", {}, dot(role), `${roles[role]} ${words}`);
  if (terminal) {
    const scores = players.map((role) => says(role, `${goals?.[role]?.at(-1) ?? 0} `));
    const faults = invalid_score ? [html("span", {}, `Warning: ${invalid_score}.`)] : [];
    return [html("span", {}, "Game over: "), ...scores, ...faults];
  }
  const stuck = legal.findIndex((moves) => moves?.length === 0);
  if (stuck >= 0) {
    const why = html("button", { class: "link", click: () => ask(`(legal ${roles[stuck]} ?move)`) }, "Why?");
    return [says(stuck, "has no legal move "), facts && why];
  }
  if (step.isTrapped()) return ["The game can never end: forced moves lead back to this state"];
  if (role !== undefined && isPerson) return [says(role, "to move")];
  if (!facts) return [isRunning ? "Waiting for the others…" : "Paused"];
  if (role === undefined) return [isRunning ? "Nobody has a choice" : "Paused before a forced move"];
  if (role === chance) return [isRunning ? "Chance moves…" : "Paused before a move of chance"];
  return [says(role, isRunning ? "is thinking…" : "to move (paused)")];
}
