// How the contents of cells look. It follows from who owns what, apart from the names of chessmen.

/** @import { Board, Content } from "./api.js" */
/**
 * @typedef {{ name: string, owner: number | null, label: string, isBlank: boolean, isPlain: boolean,
 *   isChessman?: boolean }} Look
 */

import { tinted } from "./colours.js";
import { svg } from "./dom.js";
import { glyphsOf } from "./glyphs.js";

const LONGEST_LABEL = 3;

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

  const { glyphs, areChessmen } = glyphsOf(contents.map((content) => content.name));
  /** @type {Map<string, Look>} */
  const looks = new Map();
  for (const content of contents) {
    const { name, owner, kind } = content;
    const kin = [...new Set([content, ...seen.filter((other) => other.owner === owner)])];
    const [glyph, lettered] = [glyphs.get(name), kin.filter((other) => !glyphs.has(other.name))];
    const isPlain = owner !== null && !glyph && kin.length === 1;
    const names = isPlain ? [name, ...seen.map((other) => other.name)] : distinctive(kin.map(unowned));
    // A disc that is its role's only kind, or the only one without a crown, needs no letter unless it is one.
    const isBare = owner !== null && !areChessmen && lettered.length === 1 && [...name].length > 1;
    const label = glyph ?? (isBare ? "" : abbreviate(names[0] ?? name, names));
    const isChessman = Boolean(glyph) && areChessmen;
    looks.set(name, { name, owner, label, isPlain, isChessman, isBlank: kind === "blank" || isGap(content) });
  }
  return (name) =>
    looks.get(name) ?? { name, owner: null, label: abbreviate(name, [...looks.keys()]), isBlank: false, isPlain: false };
}

/**
 * A chessman or a disc in its owner's colour, or else a tile, around the origin and less than one unit wide.
 * @param {Look} look
 */
export function token({ owner, label, isChessman }) {
  if (isChessman && owner !== null) return tinted(svg("text", { class: "chessman", transform: "scale(0.046)" }, label), owner);
  const tile = { x: -0.4, y: -0.4, width: 0.8, height: 0.8, rx: 0.12 };
  const size = Math.min(0.46, 0.95 / [...label].length);
  const text = svg("text", { transform: `scale(${size / 20})` }, label);
  if (owner === null) return svg("g", { class: "token" }, svg("rect", tile), text);
  return tinted(svg("g", { class: "token owned" }, svg("circle", { r: 0.385 }), text), owner);
}

/**
 * What a pit holds.
 * @param {string} name A number, perhaps with letters before it.
 */
export const amount = (name) => svg("text", { class: "amount", transform: "scale(0.02)" }, name.replace(/^\D+(?=\d+$)/, ""));
