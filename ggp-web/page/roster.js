// The players beside the board: who they are, whose turn it is, and what each has just done or scored.

/** @import { Game } from "./api.js" */
/** @import { Step } from "./step.js" */

import { dot } from "./colours.js";
import { fill, html, part } from "./dom.js";
import { winners } from "./status.js";
import { visible } from "./step.js";
import { bare } from "./terms.js";

/**
 * @param {Step} step
 * @param {Game} game
 * @param {number | undefined} mover The role whose turn it is.
 * @param {(role: number) => string} title What to call a role's player.
 */
export function showRoster(step, game, mover, title) {
  const { position } = step;
  const won = position?.terminal ? winners(position, game) : [];
  const note = (/** @type {number} */ role) => {
    if (position?.terminal) return `scored ${position.goals?.[role]?.at(-1) ?? 0}`;
    return deed(step, game, role) ?? (step.parent && deed(step.parent, game, role));
  };
  fill(part("roster"), ...game.players.map((role) =>
    html("li", { "aria-current": (role === mover || won.includes(role)) && "true" },
      html("span", {}, dot(role), html("b", {}, game.roles[role] ?? ""), ` ${title(role)} `),
      html("span", { class: "muted" }, note(role)))));
}

/**
 * What a role did in the joint move that led to a step, unless that is hidden or it only waited for another.
 * @param {Step} step
 * @param {Game} game
 * @param {number} role
 */
function deed({ parent, position, joint, deeds }, game, role) {
  const [before, move] = [parent?.position, Array.isArray(joint) ? joint[role] : deeds[role]?.move];
  if (!before || !position || move === undefined) return undefined;
  if (!game.hasASay(before.legal[role])) {
    return before.turn === role && !before.legal.some((moves) => game.hasASay(moves)) ? "passed" : undefined;
  }
  const onBoards = [before, position].map((it) => String(visible(it).filter((fact) => fact.at).map((fact) => fact.text).sort()));
  const isIdle = game.boards.length > 0 && position.facts && onBoards[0] === onBoards[1];
  return isIdle && before.legal[role]?.length === 1 && !move.includes(" ") ? "passed" : `played ${bare(move)}`;
}
