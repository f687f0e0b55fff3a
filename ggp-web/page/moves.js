// The legal moves, as a list to pick from.

/** @import { Move } from "./api.js" */

import { counted, fill, html } from "./dom.js";
import { oneTabStop } from "./roving.js";
import { bare, inOrder } from "./terms.js";

/** A longer list gets a filter, and shows only so many. */
const MOST_SHOWN = 120;

/**
 * @param {Move[]} moves
 * @param {string} role
 * @param {(move: string) => void} play
 * @param {(question: string) => void} [ask] If questions are allowed.
 */
export function moveList(moves, role, play, ask) {
  const texts = moves.map((move) => move.text).sort(inOrder);
  const item = (/** @type {string} */ text) => {
    const question = `Why is ${text} legal?`;
    const why = { title: question, "aria-label": question, click: () => ask?.(`(legal ${role} ${text})`) };
    return html("span", { class: "move" }, html("button", { click: () => play(text) }, bare(text)), ask && html("button", why, "?"));
  };
  const list = html("div", { class: "chips moves", role: "group", "aria-label": `Moves of ${role}` });
  const filter = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the moves" });
  const show = () => {
    const found = texts.filter((text) => text.includes(filter.value.toLowerCase()));
    const rest = found.length - MOST_SHOWN;
    fill(list, ...found.slice(0, MOST_SHOWN).map(item), rest > 0 && html("span", { class: "muted" }, `and ${rest} more`));
    oneTabStop(list);
  };
  filter.addEventListener("input", show);
  show();
  const title = html("h3", {}, `${counted(moves.length, "move")} for ${role}`);
  return html("div", {}, html("div", { class: "bar" }, title, texts.length > MOST_SHOWN && filter), list);
}
