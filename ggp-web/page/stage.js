// The state on show: its boards, facts and moves, and the clicks that make a move of them.

/** @import { Game, Position } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Mark } from "./marks.js" */

import { BoardView } from "./board.js";
import { Clicks } from "./clicks.js";
import { button, fill, html, part } from "./dom.js";
import { factsTable } from "./facts.js";
import { quartersFacing } from "./geometry.js";
import { moveList } from "./moves.js";
import { bare } from "./terms.js";

const MOST_OFFERED = 6;

export class Stage {
  /** @type {BoardView[]} */
  #boards = [];
  /** The quarter turns that put the person's side at the bottom, and those that they have asked for. */
  #facing = 0;
  #turned = 0;
  /** @type {Mark[]} */
  #marks = [];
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
      this.#turned++;
      this.#build();
    });
    part("stage").addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#begin(new Clicks(this.#clicks.legal));
    });
    // The second click of a double one would land on the next state, and play a second move.
    part("table").addEventListener("click", (event) => {
      const plays = event.target instanceof Element && event.target.closest(".board, #moves, #prompt, #tip, #thoughts, #handover");
      if (plays && event.detail > 1) event.stopPropagation();
    }, { capture: true });
  }

  /**
   * @param {Game} game
   * @param {boolean} isNew Whether it is another game, and not an edit of the last.
   */
  setGame(game, isNew) {
    this.#game = game;
    [this.#shown, this.#marks] = [undefined, []];
    if (isNew) this.#turned = 0;
    this.#build();
    ["key", "prompt", "percepts", "facts", "moves"].forEach((id) => fill(part(id)));
  }

  /**
   * Turns the board towards the first person who plays, or else towards the first role.
   * @param {Position | undefined} start
   * @param {number[]} people
   */
  face(start, [role = 0]) {
    const board = this.#game?.boards[0];
    const facing = board && start ? quartersFacing(board, start, role, this.#game?.roles[role] ?? "") : 0;
    if (facing === this.#facing) return;
    this.#facing = facing;
    this.#build();
  }

  /**
   * Says whether any of the marks has a place on a board.
   * @param {Mark[]} marks
   */
  mark(marks) {
    this.#marks = marks;
    return this.#boards.filter((board) => board.mark(marks)).length > 0;
  }

  /** Gives the keyboard to the board that was last played on, or else to the moves. */
  focus() {
    if (part("stage").classList.contains("boardless")) (part("moves").querySelector("button") ?? part("moves")).focus();
    else this.#boards[this.#clicks.board]?.focus();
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
    const boards = this.#boardsInView();
    part("stage").classList.toggle("boardless", boards.length === 0);
    button("turn").hidden = boards.length === 0;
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
      new BoardView(board, nth, roles, this.#facing + this.#turned, (cell) => this.#click(nth, cell)));
    fill(part("boards"), ...this.#boards.map((board) => board.element));
    this.#draw();
    this.mark(this.#marks);
  }

  #draw() {
    if (!this.#shown) return;
    const { position, before, role = 0 } = this.#shown;
    const boards = this.#boardsInView();
    this.#boards.forEach((board) => board.element.toggleAttribute("hidden", !boards.includes(board)));
    this.#boards.forEach((board) => board.show(position, before, this.#clicks, role));
  }

  /** In a role's view a board has only the latest percepts on it, and one that never has any would mislead. */
  #boardsInView() {
    const position = this.#shown?.position;
    return this.#boards.filter(({ board }) => position?.facts || (position?.legal.some(Boolean) && board.perceived));
  }

  /** @param {Clicks} clicks */
  #begin(clicks) {
    if (part("prompt").contains(document.activeElement)) this.focus();
    this.#clicks = clicks;
    this.#draw();
    // Moves that are not on a board are easily missed, where there is no other.
    const isOffBoard = clicks.legal.length <= MOST_OFFERED && clicks.legal.every((move) => move.places.length === 0);
    const offered = isOffBoard && this.#boardsInView().length > 0 ? clicks.legal : clicks.complete;
    const choices = offered.map(({ text }) => html("button", { click: () => this.play(text) }, bare(text)));
    fill(part("prompt"), choices.length > 0 ? (clicks.legal.length > 1 ? "Which move?" : "The only move:") : instruction(clicks), ...choices);
    if (clicks.complete.length === clicks.open.length) choices[0]?.focus();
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
