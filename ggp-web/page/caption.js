// What a tournament recorded of a match, for as long as the line on show is that match.

/** @import { Replay } from "./api.js" */
/** @import { Step } from "./step.js" */

import { link } from "./address.js";
import { notice } from "./dom.js";

/**
 * How many of the steps, from the first move on, are as recorded.
 * @param {Replay} replay
 * @param {Step[]} steps From the start.
 */
export function recordedLength({ line }, steps) {
  const departure = steps.slice(1).findIndex(({ joint }, nth) => String(joint) !== String(line[nth]));
  return departure < 0 ? steps.length - 1 : departure;
}

/**
 * Whether the steps are the recorded match, no more and no less.
 * @param {Replay} replay
 * @param {Step[]} steps From the start.
 */
export const isAsRecorded = (replay, steps) => recordedLength(replay, steps) === Math.max(replay.line.length, steps.length - 1);

/**
 * @param {Replay} replay
 * @param {Step} step
 * @param {() => void} restore Goes back to the recorded match.
 */
export function replayCaption(replay, step, restore) {
  const { game, number, seats } = replay.match;
  const toResults = { "All results": () => location.assign(link("results")) };
  if (!isAsRecorded(replay, step.whole())) {
    return notice("info", `This is not how match ${number} of ${game} went.`, { "Back to the replay": restore, ...toResults });
  }
  const scores = seats.map(({ role, agent, goal }) => `${agent} as ${role} scored ${goal}`).join(", ");
  return notice("info", `Replay of ${game}, match ${number}: ${scores}.`, toResults);
}
