// The outlines of cells, around the origin.

import { svg } from "./dom.js";

/** @param {string} shape */
export const isEdge = (shape) => shape === "across" || shape === "upright";

/**
 * @param {string} shape As the server names it.
 * @param {number} quarters How often the board is turned.
 * @param {string} classes
 */
export function outline(shape, quarters, classes) {
  const attributes = { class: classes, transform: `rotate(${90 * (quarters + Number(shape === "upright"))})` };
  if (isEdge(shape)) return svg("rect", { ...attributes, x: -0.7, y: -0.07, width: 1.4, height: 0.14, rx: 0.07 });
  if (shape === "round" || shape === "pit") return svg("circle", { ...attributes, r: 0.47 });
  if (shape !== "hexagon") return svg("rect", { ...attributes, x: -0.48, y: -0.48, width: 0.96, height: 0.96, rx: 0.07 });
  const corners = [0, 1, 2, 3, 4, 5].map((nth) => (nth * Math.PI) / 3);
  return svg("polygon", { ...attributes, points: corners.map((angle) => [0.55 * Math.sin(angle), 0.55 * Math.cos(angle)]).join(" ") });
}
