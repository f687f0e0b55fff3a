// The colours of roles. A role that is named after a colour gets it.

import { html } from "./dom.js";

/** The first two differ in lightness as well as in hue. */
const PALETTE = ["orange", "blue", "purple", "teal", "red", "green", "brown", "grey", "pink", "yellow"];
const COLOURS = new Map(Object.entries({
  black: "#1c1d21", white: "#fbfaf6", grey: "#9aa7b8", gray: "#9aa7b8", silver: "#c3c9d1", gold: "#d9ae2f",
  red: "#d23c43", orange: "#f59e42", yellow: "#f6d32d", green: "#3f9f4f", lime: "#a9d23f", teal: "#2aa79b",
  cyan: "#4fd3e8", blue: "#3d68d8", navy: "#27397d", purple: "#9a4fc0", violet: "#9a6be0", magenta: "#d63fb8",
  pink: "#f5a3c0", brown: "#8a6a4a",
}));

/** @param {string} role Such as `red`, `redplayer` or `player_red`. */
const namedColour = (role) => COLOURS.get(role.toLowerCase().replace(/player|team|[^a-z]/g, ""));

/**
 * A colour for each role. No role takes one that another is named after, or one that an earlier role has.
 * @param {string[]} roles
 */
export function usualColours(roles) {
  const named = roles.map(namedColour).map((colour, role, all) => (all.indexOf(colour) === role ? colour : undefined));
  const palette = PALETTE.map((name) => COLOURS.get(name) ?? "");
  const free = palette.filter((colour) => !named.includes(colour));
  return named.map((colour, role) => colour ?? free.shift() ?? palette[role % palette.length] ?? "");
}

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
