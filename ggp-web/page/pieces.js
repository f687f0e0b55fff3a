// How roles and the contents of cells look. It all follows from who owns what, and never from what a name means.

/** @import { Board, Content } from "./api.js" */
/** @typedef {{ name: string, owner: number | null, label: string, isBlank: boolean, isPlain: boolean }} Look */

import { html, svg } from "./dom.js";

/** The first two differ in lightness as well as in hue. */
const PALETTE = ["#f59e42", "#4263c7", "#b04fa8", "#3fbfad", "#c9424f", "#a9c23f", "#8a6a4a", "#9aa7b8"];
const LONGEST_LABEL = 3;

/** @param {number} role */
export const usualColour = (role) => PALETTE[role % PALETTE.length] ?? "";

/**
 * @param {number} role
 * @param {string} colour As `#rrggbb`.
 */
export function paint(role, colour) {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const isLight = 0.3 * red + 0.59 * green + 0.11 * blue > 140;
  document.documentElement.style.setProperty(`--role-${role}`, colour);
  document.documentElement.style.setProperty(`--on-role-${role}`, isLight ? "#1d1a14" : "#ffffff");
}

/**
 * Gives an element and its children the colours of a role.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {number} role
 */
export function tinted(element, role) {
  element.style.setProperty("--role", `var(--role-${role})`);
  element.style.setProperty("--on-role", `var(--on-role-${role})`);
  return element;
}

/** @param {number} role */
export const dot = (role) => tinted(html("span", { class: "dot" }), role);

/** @param {string} name */
const isNumeral = (name) => /^\d+$/.test(name);

/**
 * The shortest start of `name` that tells it from the `others`.
 * @param {string} name
 * @param {string[]} others
 */
function abbreviate(name, others) {
  const letters = [...name];
  if (isNumeral(name)) return name;
  for (let length = 1; length <= LONGEST_LABEL; length++) {
    const start = letters.slice(0, length).join("");
    if (start === name || others.every((other) => other === name || !other.startsWith(start))) return start;
  }
  return letters[0] + letters.slice(1).slice(1 - LONGEST_LABEL).join("");
}

/**
 * Some names without the start that they all share, which is most often their owner's.
 * @param {string[]} names
 */
function distinctive(names) {
  const first = [...(names[0] ?? "")];
  const isShared = (/** @type {string} */ start) => names.every((name) => name.startsWith(start) && name !== start);
  let start = "";
  while (names.length > 1 && !names.some(isNumeral) && isShared(start + first[0])) start += first.shift();
  return names.map((name) => name.slice(start.length));
}

/**
 * The look of anything that a cell of `board` may hold, by its name.
 * @param {Board} board
 * @param {string[]} roles
 * @returns {(name: string) => Look}
 */
export function looksOf({ contents }, roles) {
  const seen = contents.filter((content) => content.kind !== "unseen" && content.kind !== "blank");
  const words = seen.filter((content) => !isNumeral(content.name));
  // Among numbered tiles, the only other one is the gap.
  const isGap = (/** @type {Content} */ content) =>
    words.length === 1 && words[0] === content && content.owner === null && seen.length > 2 &&
    seen.every((tile) => tile.kind === "piece");
  const unowned = (/** @type {Content} */ { name, owner }) =>
    name.split(" ").filter((word) => word !== roles[owner ?? -1]).join(" ") || name;

  /** @type {Map<string, Look>} */
  const looks = new Map();
  for (const content of contents) {
    const { name, owner, kind } = content;
    const kin = [...new Set([content, ...seen.filter((other) => other.owner === owner)])];
    const isPlain = owner !== null && kin.length === 1;
    const names = isPlain ? [name, ...seen.map((other) => other.name)] : distinctive(kin.map(unowned));
    const label = abbreviate(names[0] ?? name, names);
    looks.set(name, { name, owner, label, isPlain, isBlank: kind === "blank" || isGap(content) });
  }
  return (name) =>
    looks.get(name) ?? { name, owner: null, label: abbreviate(name, [...looks.keys()]), isBlank: false, isPlain: false };
}

/**
 * A disc in its owner's colour, or else a tile, around the origin and less than one unit wide.
 * @param {Look} look
 */
export function token({ name, owner, label, isPlain }) {
  const tile = { x: -0.4, y: -0.4, width: 0.8, height: 0.8, rx: 0.12 };
  const size = Math.min(0.44, 0.95 / [...label].length);
  const text = svg("text", { transform: `scale(${size / 20})`, class: isPlain && label !== name && "faint" }, label);
  if (owner === null) return svg("g", { class: "token" }, svg("rect", tile), text);
  return tinted(svg("g", { class: "token owned" }, svg("circle", { r: 0.385 }), text), owner);
}
