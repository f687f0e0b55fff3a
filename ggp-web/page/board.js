// One board, as a drawing whose cells are buttons.

/** @import { Board, Position } from "./api.js" */
/** @import { Clicks } from "./clicks.js" */
/** @import { Point } from "./geometry.js" */

import { html, svg } from "./dom.js";
import { address, bounds, coordinates, layOut, neighbour } from "./geometry.js";
import { visible } from "./match.js";
import { looksOf, tinted, token } from "./pieces.js";
import { bare, inOrder } from "./terms.js";

const LARGEST_CELL_PIXELS = 104;
const SMALLEST_CELL_PIXELS = 18;
/** Boards this wide are chequered, which helps the eye along diagonals. */
const CHEQUERED_FROM = 8;
const LONGEST_AXIS_LABEL = 5;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class BoardView {
  /**
   * @param {Board} board
   * @param {number} number Its place among the game's boards.
   * @param {string[]} roles
   * @param {number} quarters How often it is turned.
   * @param {(cell: number) => void} click
   */
  constructor(board, number, roles, quarters, click) {
    this.board = board;
    this.number = number;
    this.roles = roles;
    this.looks = looksOf(board, roles);
    /** Where empty cells have a fact, a cell that has none is no part of the board. */
    this.hasBlank = board.contents.some((content) => content.kind === "blank");
    const { centres, labels, sides } = layOut(board, quarters);
    const isChequered = !board.hexagons && board.axes.every((axis) => axis.values.length >= CHEQUERED_FROM);

    this.cells = centres.map(([x, y], cell) => {
      const isDark = isChequered && coordinates(board, cell).reduce((sum, place) => sum + place) % 2 === 0;
      const ground = board.hexagons ? hexagon(quarters) : square();
      ground.classList.add("ground", isDark ? "dark" : "light");
      const attributes = { role: "button", tabindex: cell ? -1 : 0, transform: `translate(${x} ${y})` };
      const element = svg("g", { ...attributes, click: () => click(cell) }, ground, svg("g"));
      element.addEventListener("focus", () => this.cells.forEach((it) => (it.tabIndex = it === element ? 0 : -1)));
      element.addEventListener("keydown", (event) => {
        const arrow = ARROWS[event.key];
        if (arrow) this.cells[neighbour(centres, cell, arrow)]?.focus();
        else if (event.key === "Enter" || event.key === " ") click(cell);
        else return;
        event.preventDefault();
      });
      return element;
    });

    const marks = [...labels.map((label) => label.at), ...sides.flatMap((side) => side.ends)];
    const edges = centres.flatMap(([x, y]) => /** @type {Point[]} */ ([[x - 0.35, y - 0.35], [x + 0.35, y + 0.35]]));
    const { x, y, width, height } = bounds([...marks, ...edges], 0.25);
    const size = Math.min(0.3, 0.1 + Math.max(width, height) / 65);
    const texts = labels.map(({ at, text }) =>
      svg("text", { transform: `translate(${at.join(" ")}) scale(${size / 20})` }, text.slice(0, LONGEST_AXIS_LABEL)));
    const lines = sides.map(({ role, ends }) => tinted(svg("polyline", { class: "side", points: ends.join(" ") }), role));
    const name = `Board of ${board.axes.map((axis) => axis.values.length).join(" by ")}`;
    this.element = svg("svg", { class: "board", role: "group", "aria-label": name, viewBox: [x, y, width, height].join(" ") });
    this.element.append(svg("g", { class: "axes", "aria-hidden": "true" }, ...lines, ...texts), ...this.cells);
    this.element.style.setProperty("--widest", `${width * LARGEST_CELL_PIXELS}px`);
    this.element.style.setProperty("--narrowest", `${width * SMALLEST_CELL_PIXELS}px`);
    this.element.style.setProperty("--shape", `${width / height}`);
  }

  /**
   * @param {Position} position
   * @param {Position | undefined} before The state one move earlier.
   * @param {Clicks} clicks
   * @param {number} role Whose clicks they are.
   */
  show(position, before, clicks, role) {
    const [now, then] = [this.#contents(position), before && this.#contents(before)];
    // Where most cells will do, large spots would drown the pieces.
    const spot = clicks.open.length * 2 > this.cells.length ? 0.06 : 0.11;
    const inUse = new Set(visible(position).map(({ at }) => at?.board === this.number && at.cell));
    tinted(this.element, role);
    this.cells.forEach((element, cell) => {
      const names = now.get(cell) ?? [];
      const moves = clicks.through(this.number, cell);
      const isLast = moves.some((move) => move.places.length === clicks.cells.length + 1);
      const isShown = moves.some((move) => move.lands.length === 0 || move.lands.includes(cell));
      const isChosen = clicks.board === this.number && clicks.cells.includes(cell);
      const isChanged = then && String(then.get(cell) ?? []) !== String(names);
      element.setAttribute("class", "cell");
      element.classList.toggle("open", moves.length > 0);
      element.classList.toggle("unused", this.hasBlank && !inUse.has(cell) && moves.length === 0);
      element.classList.toggle("chosen", isChosen);
      element.classList.toggle("changed", Boolean(isChanged));

      const offer = isLast ? `play ${moves.map((move) => bare(move.text)).join(" or ")}` : "move from here";
      const label = `${address(this.board, cell).join(" ")}: ${names.join(", ") || "empty"}`;
      element.setAttribute("aria-label", moves.length > 0 ? `${label}; ${offer}` : label);
      element.setAttribute("aria-pressed", String(isChosen));
      const isTile = names.some((name) => this.looks(name).owner === null);
      const mark = isTile ? svg("rect", { class: "ring", x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.13 })
        : svg("circle", names.length > 0 ? { class: "ring", r: 0.45 } : { class: "spot", r: spot });
      element.lastChild?.replaceWith(svg("g", {}, svg("title", {}, label), ...this.#tokens(names), isShown && mark));
    });
  }

  /**
   * What the tokens on the board stand for.
   * @param {Position} position
   */
  key(position) {
    const names = new Set([...this.#contents(position).values()].flat());
    for (const { name, kind, owner } of this.board.contents) {
      if (kind === "marker" && owner !== null && this.looks(name).isPlain) names.add(name);
    }
    const looks = [...names].map(this.looks).filter((look) => look.owner !== null || look.label !== look.name);
    looks.sort((a, b) => (a.owner ?? Infinity) - (b.owner ?? Infinity) || inOrder(a.name, b.name));
    return [...new Set(looks.map((look) => look.owner))].map((owner) => {
      const own = looks.filter((look) => look.owner === owner);
      const role = this.roles[owner ?? -1];
      const entries = own.map((look) => {
        const icon = svg("svg", { viewBox: "-0.42 -0.42 0.84 0.84", "aria-hidden": "true" }, token(look));
        return html("span", {}, icon, look.isPlain ? role : look.name);
      });
      const isNamed = own.every((look) => look.isPlain || look.name.split(" ").includes(role ?? ""));
      return html("span", { class: "set" }, role && !isNamed && html("b", {}, role), ...entries);
    });
  }

  /**
   * The names of what each cell holds, without the blanks.
   * @param {Position} position
   */
  #contents(position) {
    /** @type {Map<number, string[]>} */
    const held = new Map();
    for (const { at } of visible(position)) {
      if (at?.board !== this.number || this.looks(at.content).isBlank) continue;
      held.set(at.cell, [...(held.get(at.cell) ?? []), at.content]);
    }
    return held;
  }

  /**
   * Several things in one cell share it.
   * @param {string[]} names
   */
  #tokens(names) {
    const across = Math.ceil(Math.sqrt(names.length));
    const down = Math.ceil(names.length / across);
    return names.map((name, nth) => {
      const [x, y] = [(nth % across) - (across - 1) / 2, Math.floor(nth / across) - (down - 1) / 2];
      return svg("g", { transform: `scale(${1 / across}) translate(${x * 0.9} ${y * 0.9})` }, token(this.looks(name)));
    });
  }
}

function square() {
  return svg("rect", { x: -0.48, y: -0.48, width: 0.96, height: 0.96, rx: 0.07 });
}

/** @param {number} quarters */
function hexagon(quarters) {
  const corners = [0, 1, 2, 3, 4, 5].map((nth) => (nth * Math.PI) / 3 + (quarters * Math.PI) / 2);
  return svg("polygon", { points: corners.map((angle) => [0.55 * Math.sin(angle), 0.55 * Math.cos(angle)]).join(" ") });
}
