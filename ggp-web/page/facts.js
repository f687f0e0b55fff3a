// The facts that are not on a board, and the goals, as a table in which each can be asked about.

/** @import { Game, Position } from "./api.js" */

import { dot } from "./colours.js";
import { counted, html } from "./dom.js";
import { visible } from "./step.js";
import { inOrder, nameAndArguments } from "./terms.js";

/** A relation with more facts than this is folded. */
const MOST_UNFOLDED = 16;
const MOST_SHOWN = 1000;

/** The relations that the reader has unfolded. */
const unfolded = new Set();

/**
 * @param {Position} position
 * @param {Position | undefined} before The state one move earlier.
 * @param {Game} game
 * @param {(question: string) => void} ask
 */
export function factsTable(position, before, { roles, players }, ask) {
  const old = before && new Set(visible(before).map((fact) => fact.text));
  /** @type {Map<string, string[]>} */
  const relations = new Map();
  for (const text of visible(position).filter((fact) => !fact.at).map((fact) => fact.text).sort(inOrder)) {
    const [name, values] = nameAndArguments(text);
    const relation = values ? name : "";
    if (!relations.has(relation)) relations.set(relation, []);
    relations.get(relation)?.push(text);
  }

  const chip = (/** @type {string} */ fact) => {
    const [name, values] = nameAndArguments(fact);
    const isNew = old?.has(fact) === false;
    const label = `Why ${fact}?`;
    const attributes = { class: isNew ? "chip new" : "chip", title: label, "aria-label": label };
    return html("button", { ...attributes, click: () => ask(`(true ${fact})`) }, values || name);
  };
  const rows = [...relations].map(([name, facts]) => {
    const chips = html("div", { class: "chips" }, ...facts.slice(0, MOST_SHOWN).map(chip));
    if (facts.length > MOST_SHOWN) chips.append(`and ${facts.length - MOST_SHOWN} more`);
    const isFolded = facts.length > MOST_UNFOLDED || (facts.length > 4 && visible(position).some((fact) => fact.at));
    return row(name ? html("code", {}, name) : "true", isFolded ? fold(name, facts.length, chips) : chips);
  });

  const goals = players.map((role) => {
    const [name, values] = [roles[role], position.goals?.[role] ?? []];
    const click = () => ask(`(goal ${name} ${values[0] ?? "?value"})`);
    const title = `Why this goal for ${name}?`;
    return html("button", { class: "chip", title, click }, dot(role), `${name} ${values.join(", ") || "–"}`);
  });
  const ending = position.terminal ? "Why over?" : "Why not over?";
  goals.push(html("button", { class: "chip plain", click: () => ask("terminal") }, ending));
  return html("dl", { class: "facts" }, ...rows, row("Goals", html("div", { class: "chips" }, ...goals)));
}

/**
 * @param {Node | string} name
 * @param {Node} values
 */
const row = (name, values) => html("div", {}, html("dt", {}, name), html("dd", {}, values));

/**
 * @param {string} name
 * @param {number} count
 * @param {Node} chips
 */
function fold(name, count, chips) {
  const details = html("details", { open: unfolded.has(name) }, html("summary", {}, counted(count, "fact")), chips);
  details.addEventListener("toggle", () => (details.open ? unfolded.add(name) : unfolded.delete(name)));
  return details;
}
