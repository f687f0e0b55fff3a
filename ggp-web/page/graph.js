// How the agents' opinion of the match has changed, move by move.

/** @import { Game } from "./api.js" */
/** @import { Step } from "./step.js" */

import { chart } from "./chart.js";
import { dot } from "./colours.js";
import { fill, html, part } from "./dom.js";

/**
 * @param {Step} current
 * @param {Game} game
 * @param {number} role Whose goal it shows.
 * @param {boolean} areValuesCurrent Whether the steps' own values were given under these rules.
 * @param {(step: Step) => void} go
 */
export function showGraph(current, game, role, areValuesCurrent, go) {
  const steps = current.whole();
  const samples = steps.flatMap((step) => {
    const { position, thoughts, values, depth } = step;
    const expected = thoughts[0]?.values[role] ?? (areValuesCurrent ? values[role] : undefined);
    const score = position?.terminal ? position.goals?.[role]?.at(-1) : expected;
    if (score === undefined) return [];
    return [{ x: depth, score, label: `Move ${depth}: ${Math.round(score)}`, isCurrent: step === current, click: () => go(step) }];
  });
  const name = `The goal that agents expected for ${game.roles[role]}`;
  const parts = samples.length > 1 ? [html("h3", {}, dot(role), name), chart(name, samples, steps.length - 1)] : [];
  fill(part("graph"), ...parts);
}
