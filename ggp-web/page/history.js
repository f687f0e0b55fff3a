// The moves of the match, with its branches.

/** @import { Replay, View } from "./api.js" */
/** @import { Step } from "./step.js" */

import { recordedLength } from "./caption.js";
import { dot } from "./colours.js";
import { fill, html, part } from "./dom.js";
import { moves as movesInView } from "./percepts.js";
import { oneTabStop } from "./roving.js";
import { movers } from "./step.js";
import { bare } from "./terms.js";

/** The steps listed on each side of the current one. */
const REACH = 150;

/**
 * The moves of a joint move that are worth showing, each after its role's colour.
 * @param {string[]} joint
 * @param {string[]} roles
 * @param {Step} [before]
 */
export function jointMove(joint, roles, before) {
  return movers(joint, before?.position).map((role) =>
    html("span", { class: "played", title: roles[role] }, dot(role), bare(joint[role] ?? "")));
}

/**
 * @param {Step} current
 * @param {string[]} roles
 * @param {View} view
 * @param {(step: Step) => void} go
 * @param {Replay} [replay] What a tournament recorded, which tells where the referee played for an agent.
 */
export function showHistory(current, roles, view, go, replay) {
  const whole = current.whole();
  const lapses = replay && view === "everything" ? replay.lapses.slice(0, recordedLength(replay, whole)) : [];
  const moves = (/** @type {Step} */ { parent, joint, deeds }) => {
    if (deeds.some(Boolean)) return [movesInView(deeds, roles)];
    if (parent && view === "everything" && Array.isArray(joint)) return jointMove(joint, roles, parent);
    return [html("span", { class: "muted" }, parent ? "Hidden" : "Start")];
  };
  const item = (/** @type {Step} */ step) => {
    const number = html("span", { class: "number" }, String(step.depth || ""));
    const attributes = { "aria-current": step === current && "step", click: () => go(step) };
    const lapsed = lapses[step.depth - 1]?.filter(Boolean).join(", ");
    const remark = lapsed && html("span", { class: "remark" }, `at random: ${lapsed}`);
    return html("li", {}, html("button", attributes, number, html("span", { class: "joint" }, ...moves(step), remark)), fork(step, go));
  };
  const list = part("history");
  fill(list, ...whole.slice(Math.max(current.depth - REACH, 0), current.depth + REACH).map(item));
  oneTabStop(list);
  const shown = list.querySelector("[aria-current]");
  if (shown instanceof HTMLElement) list.scrollTop = shown.offsetTop - list.clientHeight / 2;
}

/**
 * A button that leads to the next of the branches beside `step`, if it has any.
 * @param {Step} step
 * @param {(step: Step) => void} go
 */
function fork(step, go) {
  const { parent } = step;
  if (!parent || parent.branches.length < 2) return undefined;
  const [nth, count] = [parent.branches.indexOf(step) + 1, parent.branches.length];
  const click = () => go((parent.branches[nth % count] ?? step).follow());
  const label = `Branch ${nth} of ${count}: go to the next`;
  return html("button", { class: "fork", title: label, "aria-label": label, click }, `${nth}/${count}`);
}
