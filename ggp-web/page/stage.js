// The state on show: its boards, facts and moves, and the clicks that make a move of them.

/** @import { Game, Position } from "./api.js" */
/** @import { Child } from "./dom.js" */

import { BoardView } from "./board.js";
import { Clicks } from "./clicks.js";
import { button, fill, html, part } from "./dom.js";
import { factsTable } from "./facts.js";
import { moveList } from "./moves.js";
import { bare } from "./terms.js";

export class Stage {
  /** @type {BoardView[]} */
  #boards = [];
  #quarters = 0;
  #clicks = new Clicks();
  /** @type {Game | undefined} */
  #game;
  /** @type {{ position: Position, before?: Position, role?: number } | undefined} */
  #shown;

  /**
   * @param {(move: string) => void} play
   * @param {(question: string) => void} ask
   */
  constructor(play, ask) {
    this.play = play;
    this.ask = ask;
    button("turn").addEventListener("click", () => {
      this.#quarters = (this.#quarters + 1) % 4;
      this.#build();
      this.#draw();
    });
    part("stage").addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#begin(new Clicks(this.#clicks.legal));
    });
  }

  /**
   * @param {Game} game
   * @param {boolean} isNew Whether it is another game, and not an edit of the last.
   */
  setGame(game, isNew) {
    this.#game = game;
    this.#shown = undefined;
    if (isNew) this.#quarters = 0;
    this.#build();
    ["key", "prompt", "percepts", "facts", "moves"].forEach((id) => fill(part(id)));
  }

  /**
   * @param {Position} position
   * @param {Position | undefined} before The state one move earlier.
   * @param {number | undefined} role The role for which a person may now choose.
   */
  show(position, before, role) {
    const isSame = this.#shown?.position === position && this.#shown.role === role;
    if (!this.#game || isSame) return;
    const { roles } = this.#game;
    const legal = position.legal[role ?? -1] ?? [];
    this.#shown = { position, before, role };
    // In a role's view a board has only the latest percepts on it, and one that never has any would mislead.
    const isInView = position.legal.some(Boolean);
    const boards = this.#boards.filter(({ board }) => position.facts || (isInView && board.perceived));
    this.#boards.forEach((board) => board.element.toggleAttribute("hidden", !boards.includes(board)));
    part("stage").classList.toggle("boardless", boards.length === 0);
    button("turn").hidden = !boards.some(({ board }) => board.axes.length > 1);
    const caveat = !position.facts && html("span", {}, "The board has only what the last step showed.");
    fill(part("key"), ...boards.flatMap((board) => board.key(position)), caveat);
    fill(part("facts"), position.facts && factsTable(position, before, this.#game, this.ask));
    const ask = position.facts ? this.ask : undefined;
    fill(part("moves"), role !== undefined && moveList(legal, roles[role] ?? "", this.play, ask));
    this.#begin(new Clicks(legal));
  }

  #build() {
    const { boards = [], roles = [] } = this.#game ?? {};
    this.#boards = boards.map((board, nth) =>
      new BoardView(board, nth, roles, this.#quarters, (cell) => this.#click(nth, cell)));
    fill(part("boards"), ...this.#boards.map((board) => board.element));
  }

  #draw() {
    if (!this.#shown) return;
    const { position, before, role = 0 } = this.#shown;
    this.#boards.forEach((board) => board.show(position, before, this.#clicks, role));
  }

  /** @param {Clicks} clicks */
  #begin(clicks) {
    this.#clicks = clicks;
    this.#draw();
    const choices = clicks.complete.map(({ text }) => html("button", { click: () => this.play(text) }, bare(text)));
    fill(part("prompt"), choices.length > 0 ? "Which move?" : instruction(clicks), ...choices);
    if (choices.length === clicks.open.length) choices[0]?.focus();
  }

  /**
   * @param {number} board
   * @param {number} cell
   */
  #click(board, cell) {
    const clicks = this.#clicks.after(board, cell);
    const [only] = clicks?.open.length === 1 ? clicks.complete : [];
    if (only) this.play(only.text);
    else if (clicks) this.#begin(clicks);
    else fill(part("prompt"), ...this.#questions(board, cell));
  }

  /**
   * What there is to ask about a cell where no move goes.
   * @param {number} board
   * @param {number} cell
   * @returns {Child[]}
   */
  #questions(board, cell) {
    const link = (/** @type {string} */ label, /** @type {string} */ question) =>
      html("button", { class: "link", click: () => this.ask(question) }, label);
    const [drawn, role] = [this.#game?.boards[board], this.#game?.roles[this.#shown?.role ?? -1]];
    const move = drawn && this.#clicks.intended(drawn, board, cell);
    const facts = this.#shown?.position.facts?.filter(({ at }) => at?.board === board && at.cell === cell) ?? [];
    return [
      role !== undefined && "No move goes there.",
      move && this.#shown?.position.facts && link("Why not?", `(legal ${role} ${move})`),
      ...facts.map(({ text }) => link(`Why ${text}?`, `(true ${text})`)),
    ];
  }
}

/** @param {Clicks} clicks */
function instruction({ cells, open }) {
  if (cells.length > 0) return "Now click where it goes.";
  if (open.some((move) => move.places.length > 1)) return "Click a ringed piece, and then where it goes.";
  return open.some((move) => move.places.length > 0) && "Click a marked cell, or pick a move below.";
}
