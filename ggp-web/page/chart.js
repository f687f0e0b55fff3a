// A small line chart of scores from 0 to 100.

/** @typedef {{ x: number, score: number, label: string, isCurrent?: boolean, click?: () => void }} Sample */

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [260, 76, 26, 7];

/**
 * @param {string} name
 * @param {Sample[]} samples In order.
 * @param {number} end The `x` at its right edge.
 */
export function chart(name, samples, end) {
  const across = (/** @type {number} */ x) => LEFT + MARGIN + (x / Math.max(end, 1)) * (WIDTH - LEFT - 2 * MARGIN);
  const up = (/** @type {number} */ score) => HEIGHT - MARGIN - (score / 100) * (HEIGHT - 2 * MARGIN);
  const rules = [0, 50, 100].flatMap((score) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: up(score), y2: up(score) }),
    svg("text", { x: LEFT - 4, y: up(score) }, String(score)),
  ]);
  const dots = samples.map(({ x, score, label, isCurrent, click }) =>
    svg("circle", { cx: across(x), cy: up(score), r: isCurrent ? 4 : 2, class: click && "open", click }, svg("title", {}, label)));
  const points = samples.map(({ x, score }) => `${across(x)} ${up(score)}`).join(" ");
  const attributes = { class: "chart", role: "img", "aria-label": name, viewBox: `0 0 ${WIDTH} ${HEIGHT}` };
  return svg("svg", attributes, ...rules, svg("polyline", { points }), ...dots);
}
