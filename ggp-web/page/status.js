// The line above the board: whose turn it is, or how the game ended.

/** @import { Game, Position } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Step } from "./step.js" */

import { dot } from "./colours.js";
import { html } from "./dom.js";

const [FULL, HALF] = [100, 50];

/**
 * The players with the highest goal at the end. If all have it, it must be the full score.
 * @param {Position} position
 * @param {Game} game
 */
export function winners({ goals }, { players }) {
  const goal = (/** @type {number} */ role) => goals?.[role]?.at(-1) ?? 0;
  const best = players.filter((role) => players.every((other) => goal(role) >= goal(other)));
  return best.length < players.length || best.every((role) => goal(role) === FULL) ? best : [];
}

/**
 * @param {Step} step
 * @param {Game} game
 * @param {{ role?: number, people: number[], isRunning: boolean }} turn `role` is the next in view that has a say.
 * @param {(question: string) => void} ask
 * @returns {Child[]}
 */
export function status(step, game, { role, people, isRunning }, ask) {
  if (!step.position) return [];
  const [{ roles, chance }, { terminal, facts, legal, invalid_score, turn }] = [game, step.position];
  const says = (/** @type {number} */ role, /** @type {string} */ words) => html("span", {}, dot(role), `${roles[role]} ${words}`);
  if (terminal) {
    return [`Game over: ${outcome(step.position, game, people)}`, invalid_score && html("span", {}, `Warning: ${invalid_score}.`)];
  }
  const stuck = legal.findIndex((moves) => moves?.length === 0);
  if (stuck >= 0) {
    const why = html("button", { class: "link", click: () => ask(`(legal ${roles[stuck]} ?move)`) }, "Why?");
    return [says(stuck, "has no legal move "), facts && why];
  }
  if (step.isTrapped()) return ["The game can never end: forced moves lead back to this state"];
  if (role !== undefined && people.includes(role)) {
    return [people.length === 1 ? html("span", {}, dot(role), "Your turn") : says(role, "to move")];
  }
  if (!facts) return [isRunning ? "Waiting for the others…" : "Paused"];
  if (role === undefined && turn !== null) return [says(turn, isRunning ? "must pass" : "must pass (paused)")];
  if (role === undefined) return [isRunning ? "The game goes on…" : "Paused"];
  if (role === chance) return [isRunning ? "Chance moves…" : "Paused before a move of chance"];
  return [says(role, isRunning ? "is thinking…" : "to move (paused)")];
}

/**
 * @param {Position} position
 * @param {Game} game
 * @param {number[]} people
 */
function outcome(position, game, people) {
  const [only = 0, ...others] = game.players;
  const [goal, count] = [position.goals?.[only]?.at(-1) ?? 0, game.players.length];
  if (others.length === 0) return `${goal} of ${FULL} points`;
  const won = winners(position, game);
  if (won.length === count) return "everyone wins";
  // A draw shares the points out. Any other equal score is something that the players did together.
  const isShared = goal === HALF || Math.abs(goal - FULL / count) < 1;
  if (won.length === 0) return isShared ? "a draw" : goal === 0 ? "nobody wins" : `everyone scores ${goal} of ${FULL}`;
  if (people.length === 1 && String(won) === String(people)) return "you win";
  return `${won.map((role) => game.roles[role]).join(" and ")} ${won.length === 1 ? "wins" : "win"}`;
}
