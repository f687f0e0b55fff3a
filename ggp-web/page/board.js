// One board, as a drawing whose cells are buttons.

/** @import { Board, Point, Position } from "./api.js" */
/** @import { Clicks } from "./clicks.js" */
/** @import { Mark } from "./marks.js" */
/** @import { Look } from "./pieces.js" */

import { tinted } from "./colours.js";
import { html, svg } from "./dom.js";
import { bounds, neighbour, onScreen } from "./geometry.js";
import { drawMarks } from "./marks.js";
import { amount, looksOf, token } from "./pieces.js";
import { isEdge, outline } from "./shapes.js";
import { visible } from "./step.js";
import { bare, inOrder } from "./terms.js";

const LARGEST_CELL_PIXELS = 104;
const SMALLEST_CELL_PIXELS = 18;
const LONGEST_LABEL = 6;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} label The name of a plane is in brackets, and has the room of a whole plane. */
const shortened = (label) => label.slice(0, label.startsWith("[") ? 3 * LONGEST_LABEL : LONGEST_LABEL);

export class BoardView {
  #winningLines = svg("g");
  #marks = svg("g");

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
    this.quarters = quarters;
    this.looks = looksOf(board, roles);
    /** Where empty cells have a fact, a cell that has none is no part of the board. */
    this.hasBlank = board.contents.some((content) => content.kind === "blank");
    const centres = board.cells.map((cell) => onScreen(cell.at, quarters));

    this.cells = board.cells.map((cell, nth) => {
      const attributes = { role: "button", tabindex: nth ? -1 : 0, transform: `translate(${centres[nth]?.join(" ")})` };
      const ground = outline(cell.shape, quarters, `ground ${cell.shape}`);
      const element = svg("g", { ...attributes, click: () => click(cell.number) }, ground, svg("g"));
      element.addEventListener("focus", () => this.cells.forEach((it) => (it.element.tabIndex = it.element === element ? 0 : -1)));
      element.addEventListener("keydown", (event) => {
        const arrow = ARROWS[event.key];
        if (arrow) this.cells[neighbour(centres, nth, arrow)]?.element.focus();
        else if (event.key !== "Enter" && event.key !== " ") return;
        else if (!event.repeat) click(cell.number);
        event.preventDefault();
      });
      return { ...cell, element };
    });

    const others = [...board.labels.map((label) => label.at), ...board.strokes.flatMap((stroke) => stroke.ends)];
    const corners = centres.flatMap(([x, y]) => /** @type {Point[]} */ ([[x - 0.3, y - 0.3], [x + 0.3, y + 0.3]]));
    const { x, y, width, height } = bounds([...others.map((point) => onScreen(point, quarters)), ...corners], 0.3);
    const size = Math.min(0.32, 0.1 + Math.max(width, height) / 60);
    const texts = board.labels.map(({ at, text }) =>
      svg("text", { transform: `translate(${this.#points([at])}) scale(${size / 20})` }, shortened(text)));
    const strokes = (/** @type {boolean} */ areLinks) =>
      board.strokes.filter(({ kind }) => (kind === "link") === areLinks).map(({ kind, ends, role }) =>
        tinted(svg("polyline", { class: `stroke ${kind}-stroke`, points: this.#points(ends) }), role ?? 0));
    const attributes = { class: "board", role: "group", "aria-label": "Board", viewBox: [x, y, width, height].join(" ") };
    this.element = svg("svg", attributes, ...strokes(true));
    this.element.append(...this.cells.map((cell) => cell.element),
      svg("g", { class: "axes", "aria-hidden": "true" }, ...strokes(false), ...texts, this.#winningLines), this.#marks);
    this.element.style.setProperty("--widest", `${width * LARGEST_CELL_PIXELS}px`);
    this.element.style.setProperty("--narrowest", `${width * SMALLEST_CELL_PIXELS}px`);
    this.element.style.setProperty("--shape", `${width / height}`);
  }

  /** Gives the keyboard to the cell that last had it. */
  focus() {
    this.cells.find(({ element }) => element.tabIndex === 0)?.element.focus({ preventScroll: true });
  }

  /**
   * Says whether any of the marks has a place on this board.
   * @param {Mark[]} marks
   */
  mark(marks) {
    const centre = (/** @type {number} */ number) =>
      onScreen(this.cells.find((cell) => cell.number === number)?.at ?? [0, 0], this.quarters);
    this.#marks.replaceChildren(...drawMarks(marks.filter(({ move }) => move.board === this.number), centre));
    return this.#marks.hasChildNodes();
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
    const deciding = position.deciding?.[this.number];
    const lines = deciding?.lines.map((ends) => svg("polyline", { class: "winning-line", points: this.#points(ends) }));
    this.#winningLines.replaceChildren(...(lines ?? []));
    this.cells.forEach(({ element, number: cell, address, shape }) => {
      const names = now.get(cell) ?? [];
      const moves = clicks.through(this.number, cell);
      const isLast = moves.some((move) => move.places.length === clicks.cells.length + 1);
      const isShown = moves.some((move) => move.lands.length === 0 || move.lands.includes(cell));
      const isChosen = clicks.board === this.number && clicks.cells.includes(cell);
      const isChanged = then && String(then.get(cell) ?? []) !== String(names);
      element.setAttribute("class", "cell");
      // A pit that a role's name helps to address is that role's.
      const owner = shape === "pit" ? this.roles.findIndex((name) => address.includes(name)) : -1;
      if (owner >= 0) tinted(element, owner).classList.add("owned");
      element.classList.toggle("open", moves.length > 0);
      element.classList.toggle("unused", this.hasBlank && !inUse.has(cell) && moves.length === 0);
      element.classList.toggle("chosen", isChosen);
      element.classList.toggle("changed", Boolean(isChanged));
      element.classList.toggle("deciding", Boolean(deciding?.cells.includes(cell)));

      const offer = isLast ? `play ${moves.map((move) => bare(move.text)).join(" or ")}` : "move from here";
      const label = `${address.join(" ")}: ${names.join(", ") || "empty"}`;
      element.setAttribute("aria-label", moves.length > 0 ? `${label}; ${offer}` : label);
      element.setAttribute("aria-pressed", String(isChosen));
      const isTile = shape !== "pit" && names.some((name) => this.looks(name).owner === null);
      const mark = isTile ? svg("rect", { class: "ring", x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.13 })
        : svg("circle", names.length > 0 ? { class: "ring", r: 0.45 } : { class: "spot", r: spot });
      const contents = isEdge(shape) ? names.map((name) => this.#line(name, shape))
        : [...(shape === "pit" ? names.map(amount) : this.#tokens(names)), isShown && mark];
      element.lastChild?.replaceWith(svg("g", {}, svg("title", {}, label), ...contents));
    });
  }

  /**
   * What the tokens on the board stand for, where their role's colour does not say it all.
   * @param {Position} position
   */
  key(position) {
    const names = new Set([...this.#contents(position).values()].flat());
    if (this.cells.some(({ shape }) => isEdge(shape) || shape === "pit")) return [];
    const needsKey = (/** @type {Look} */ { owner, label, name, isChessman, isPlain }) =>
      owner === null ? label !== name : !isChessman && !isPlain;
    const looks = [...names].map(this.looks).filter(needsKey);
    looks.sort((a, b) => (a.owner ?? Infinity) - (b.owner ?? Infinity) || inOrder(a.name, b.name));
    return [...new Set(looks.map((look) => look.owner))].map((owner) => {
      const own = looks.filter((look) => look.owner === owner);
      const role = this.roles[owner ?? -1];
      const entries = own.map((look) => {
        const icon = svg("svg", { viewBox: "-0.42 -0.42 0.84 0.84", "aria-hidden": "true" }, token(look));
        return html("span", {}, icon, look.name);
      });
      const isNamed = own.every((look) => look.name.split(" ").includes(role ?? ""));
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

  /** @param {Point[]} points As the server gives them. */
  #points(points) {
    return points.flatMap((point) => onScreen(point, this.quarters)).join(" ");
  }

  /**
   * What an edge holds.
   * @param {string} name
   * @param {string} shape
   */
  #line(name, shape) {
    const { owner } = this.looks(name);
    const line = outline(shape, this.quarters, owner === null ? "drawn" : "drawn owned");
    return owner === null ? line : tinted(line, owner);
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
