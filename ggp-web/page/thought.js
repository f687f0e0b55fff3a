// What an agent thought of its move: values and visits, and its best line.

/** @import { Thought } from "./api.js" */

import { dot } from "./colours.js";
import { counted, html } from "./dom.js";
import { jointMove } from "./history.js";
import { bare } from "./terms.js";

const MOST_UNFOLDED = 6;
const LONGEST_LINE = 12;
/** A value that rests on no more playouts than this is a guess. */
const FEW_PLAYOUTS = 2;

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/**
 * @param {Thought} thought
 * @param {{ visits: number }} candidate
 */
export function isGuess({ solved, depth, playouts }, { visits }) {
  return !solved && depth === null && playouts > 0 && (visits || playouts) <= FEW_PLAYOUTS;
}

/**
 * Says so if the chosen move is a guess.
 * @param {Thought} thought
 */
export function guessNote(thought) {
  const chosen = thought.candidates.find((it) => it.move === thought.move) ?? { visits: 0 };
  const playouts = counted(chosen.visits || thought.playouts, "playout");
  return isGuess(thought, chosen) && html("span", { class: "remark" }, `Only a guess, from ${playouts}.`);
}

/**
 * @param {Thought} report
 * @param {string[]} roles
 * @param {string} verb What the agent did with its move.
 * @param {(move: string) => void} play Plays one of its candidates.
 */
export function thoughtView(report, roles, verb, play) {
  const { role, agent } = report;
  const value = report.values[role];
  const figures = [
    typeof value === "number" && `${report.solved ? "Proves" : "Expects"} a goal of ${Math.round(value)}`,
    report.playouts > 0 && counted(report.playouts, report.depth === null ? "playout" : "state"),
    report.depth !== null && `depth ${report.depth}`,
  ];
  const rows = report.candidates.map(({ move, value, visits }, nth) => {
    const bar = html("span");
    bar.style.width = `${value ?? 0}%`;
    return html("tr", { class: move === report.move && "picked", hidden: nth >= MOST_UNFOLDED && move !== report.move },
      html("th", { scope: "row" }, html("button", { class: "link", title: "Play this move", click: () => play(move) }, bare(move))),
      html("td", { class: "meter" }, html("div", {}, bar)),
      html("td", {}, isGuess(report, { visits }) ? `${value?.toFixed(0)}?` : (value?.toFixed(1) ?? "–")),
      html("td", {}, visits > 0 ? compact.format(visits) : "–"));
  });
  const head = html("tr", {}, html("th", {}, "Move"), html("th", { colspan: 2 }, "Value"), html("th", {}, "Visits"));
  const more = html("button", { class: "link" }, "Show more moves");
  more.addEventListener("click", () => rows.forEach((row) => (row.hidden = false)));
  more.addEventListener("click", () => more.remove());
  const line = report.line.slice(0, LONGEST_LINE).map((joint) => html("li", {}, ...jointMove(joint, roles)));

  return html("div", { class: "thought" },
    html("p", {}, dot(role), html("b", {}, agent), ` ${verb} `, html("code", {}, bare(report.move))),
    html("p", { class: "muted" }, figures.filter(Boolean).join(" · ") || "It gives no reasons."),
    guessNote(report),
    report.shortfall !== null && html("p", {}, `Warning: ${report.shortfall}.`),
    rows.length > 0 && html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)),
    rows.some((row) => row.hidden) && more,
    line.length > 1 && html("h3", {}, "Best line"),
    line.length > 1 && html("ol", { class: "line" }, ...line));
}
