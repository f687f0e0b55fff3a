// The Play view: it collects a move from each role, and walks the tree of the match.

/** @import { AgentInfo, Game, View } from "./api.js" */
/** @import { Child } from "./dom.js" */

import { Latest, Refusal } from "./api.js";
import { button, control, fill, html, notice, part, pause } from "./dom.js";
import { showHistory } from "./history.js";
import { Step, lineOf } from "./match.js";
import { showPercepts } from "./percepts.js";
import { Players } from "./players.js";
import { Stage } from "./stage.js";
import { status } from "./status.js";
import { openingComment } from "./terms.js";
import { thoughtView } from "./thought.js";
import { Viewpoint } from "./viewpoint.js";
import { Why } from "./why.js";

/** A move in which no person has a say takes at least this long, so that it can be seen. */
const LEAST_MILLISECONDS = 250;

export class Play {
  /** @type {Game | undefined} */
  #game;
  #step = new Step();
  /** @type {Map<number, string>} The moves that people have chosen in this step, by role. */
  #picks = new Map();
  /** Whether agents move, and forced moves are made. */
  #isRunning = true;
  /** @type {View | undefined} The view in which the steps were fetched. */
  #view;
  #viewpoint = new Viewpoint(() => this.#visit(this.#step, this.#isRunning, this.#picks));
  #work = new Latest();
  #hinting = new Latest();
  /** @type {Record<"rules" | "caption" | "failure", Child>} */
  #notices = { rules: undefined, caption: undefined, failure: undefined };
  #stage = new Stage((move) => this.#pick(move), (question) => this.#ask(question));

  /**
   * @param {AgentInfo[]} agents
   * @param {(line: number) => void} showLine Shows a line of the sheet.
   */
  constructor(agents, showLine) {
    this.players = new Players(agents, () => this.#visit(this.#step, true));
    this.why = new Why(showLine);
    const actions = {
      first: () => this.#browse(this.#step.past()[0]),
      back: () => this.#browse(this.#step.parent),
      forward: () => this.#browse(this.#step.next),
      last: () => this.#browse(this.#step.whole().at(-1)),
      run: () => this.#visit(this.#step, !this.#isRunning),
      restart: () => this.#restart(),
      hint: () => this.#hint(),
    };
    Object.entries(actions).forEach(([id, action]) => button(id).addEventListener("click", action));
    part("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#ask(control("question", HTMLInputElement).value);
    });
    document.addEventListener("keydown", (event) => {
      const isTaken = event.target instanceof Element && event.target.closest("input, select, .board");
      if (part("play").hidden || isTaken || event.altKey || event.metaKey || event.ctrlKey) return;
      if (event.key === "ArrowLeft") actions.back();
      if (event.key === "ArrowRight") actions.forward();
    });
  }

  /** Puts the match away, while another game loads. */
  close() {
    this.#game = undefined;
    this.#work.cancel();
    this.#hinting.cancel();
    this.#notices = { rules: undefined, caption: undefined, failure: undefined };
    this.warn(notice("info", "Loading the rules…"));
    part("table").hidden = true;
  }

  /**
   * Starts a match. After an edit of the rules, it keeps as much of the match as they allow.
   * @param {Game} game
   */
  open(game) {
    const isNew = String(this.#game?.roles) !== String(game.roles) || this.#game?.hasPercepts !== game.hasPercepts;
    this.#game = game;
    this.#stage.setGame(game, isNew);
    this.#view = undefined;
    this.warn(undefined);
    part("about-text").textContent = openingComment(game.sheet.text);
    part("about").hidden = !part("about-text").textContent;
    part("table").hidden = false;
    this.#step.forget(false);
    if (!isNew) return this.#visit(this.#step, this.#isRunning);
    this.players.seat(game, 1);
    this.#viewpoint.setGame(game);
    return this.#restart();
  }

  /**
   * Shows a match to step through, with a person in every role and nothing hidden.
   * @param {string[][]} line
   * @param {Child} caption
   * @param {{ atEnd?: boolean, remarks?: string[] }} options
   */
  review(line, caption, { atEnd = false, remarks = [] }) {
    if (!this.#game) return;
    const start = new Step();
    const end = line.reduce((step, joint, nth) => Object.assign(step.play(joint), { remark: remarks[nth] ?? "" }), start);
    this.players.seat(this.#game, Infinity);
    this.#viewpoint.choose("everything");
    this.#view = undefined;
    this.#notices.caption = caption;
    this.#browse(atEnd ? end : start);
  }

  /** @param {Child} message What is wrong with the rules, if anything. */
  warn(message) {
    this.#notices.rules = message;
    fill(part("play-notices"), ...Object.values(this.#notices));
  }

  /** Agents think only while the view is on show. */
  wake() {
    return this.#visit(this.#step, this.#isRunning);
  }

  #restart() {
    if (this.#notices.caption) this.#viewpoint.choose("");
    this.#viewpoint.release();
    this.#notices.caption = undefined;
    return this.#visit(new Step(), true);
  }

  /** @param {Step | undefined} step */
  #browse(step) {
    if (step) this.#visit(step, false);
  }

  /**
   * Shows a step, and plays on from it if that is wanted and possible.
   * @param {Step} step
   * @param {boolean} isRunning
   * @param {Map<number, string>} picks
   * @returns {Promise<void>}
   */
  async #visit(step, isRunning, picks = new Map()) {
    const game = this.#game;
    if (!game) return;
    [this.#step, this.#isRunning, this.#picks] = [step, isRunning, picks];
    this.#hinting.cancel();
    this.#notices.failure = undefined;
    this.warn(this.#notices.rules);
    this.players.blame();
    await this.#work.run(async (signal) => {
      const view = await this.#fetch(game, step, signal);
      this.#show(game, view);
      if (isRunning && !part("play").hidden) await this.#advance(game, view, signal);
    }, (reason, error) => this.#fail(reason, error instanceof Refusal ? error : undefined));
  }

  /**
   * Asks for all that it takes to show a step, in the view that is due.
   * @param {Game} game
   * @param {Step} step
   * @param {AbortSignal} signal
   * @returns {Promise<View>}
   */
  async #fetch(game, step, signal) {
    const whole = step.whole();
    const end = whole.at(-1) ?? step;
    const view = game.hasPercepts ? this.#viewpoint.view(this.players.people(), end.isEnd) : "everything";
    if (view !== this.#view) {
      this.#view = view;
      step.forget(true);
      this.why.clear(view === "everything");
    }
    if (game.hasPercepts) {
      const { steps, terminal } = await game.ask("play/history", { line: lineOf(whole), view }, signal);
      steps.forEach((deeds, nth) =>
        Object.assign(whole[nth + 1] ?? {}, { deeds, thoughts: deeds.flatMap((deed) => deed?.thought ?? []) }));
      if (terminal && !end.isEnd) {
        end.isEnd = true;
        return this.#fetch(game, step, signal);
      }
    }
    for (const needed of [step, step.parent ?? step]) {
      needed.position ??= await game.ask("play/position", { line: lineOf(needed.past()), view }, signal);
    }
    return view;
  }

  /**
   * Goes back to a step that can be shown, and says why beside the player or above the match.
   * @param {string} reason
   * @param {Refusal} [refusal]
   */
  #fail(reason, refusal) {
    // The rules may have changed under the match. It then loses the move that they refuse.
    const refused = this.#step.whole()[(refusal?.step ?? 0) - 1];
    refused?.prune();
    const isSafe = (/** @type {Step} */ step) =>
      refused ? step.depth <= refused.depth : step.position && (step.parent ?? step).position;
    const safe = this.#step.past().findLast(isSafe);
    // Asking again at once for what has just failed would never end.
    if (refused && safe) this.#visit(safe, false);
    else if (safe && this.#game && this.#view !== undefined) {
      [this.#step, this.#isRunning, this.#picks] = [safe, false, new Map()];
      this.#show(this.#game, this.#view);
    }
    const role = refusal?.role ?? undefined;
    if (role === undefined) {
      this.#notices.failure = notice("error", reason);
      return this.warn(this.#notices.rules);
    }
    this.players.blame({ role, reason });
    fill(part("status"), `Paused: the player of ${this.#game?.roles[role]} cannot go on`);
  }

  /**
   * Makes the next joint move, unless a person has yet to choose.
   * @param {Game} game
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async #advance(game, view, signal) {
    const [step, picks] = [this.#step, this.#picks];
    const isOver = step.position?.terminal || step.position?.legal.some((moves) => moves?.length === 0);
    if (isOver || this.#chooser() !== undefined || step.isTrapped()) return;
    const seen = pause(picks.size > 0 ? 0 : LEAST_MILLISECONDS);
    const players = game.roles.map((_, role) => {
      const [move, agent] = [picks.get(role), this.players.agent(role)];
      return move ? { move } : agent ? { agent } : null;
    });
    const { waiting, joint, thoughts } = await game.ask("play/step", { ...this.#turn(), view, players }, signal);
    if (waiting === null) {
      await seen;
      signal.throwIfAborted();
      this.#visit(Object.assign(step.play(joint), { thoughts }), true);
    } else if (this.#viewpoint.release()) this.#visit(step, true, picks);
    else this.#viewpoint.offer(waiting, game.roles[waiting] ?? "");
  }

  /** What every request to an agent has. */
  #turn() {
    return { line: lineOf(this.#step.past()), seconds: Number(control("seconds", HTMLSelectElement).value) };
  }

  /** The roles in view that have a choice, and have not made it. */
  #undecided() {
    const legal = this.#step.position?.legal ?? [];
    return [...legal.keys()].filter((role) => (legal[role]?.length ?? 0) > 1 && !this.#picks.has(role));
  }

  /** The first of those that a person plays. */
  #chooser() {
    return this.#undecided().find((role) => this.players.people().includes(role));
  }

  /** @param {string} move */
  #pick(move) {
    const role = this.#chooser();
    if (role !== undefined) this.#visit(this.#step, true, new Map([...this.#picks, [role, move]]));
  }

  /** @param {string} question */
  #ask(question) {
    if (!this.#game || this.#view !== "everything") return;
    this.why.ask(question, this.#game, lineOf(this.#step.whole()), this.#step.depth);
  }

  #hint() {
    const [game, role] = [this.#game, this.#chooser()];
    if (!game || role === undefined) return;
    fill(part("thoughts"), html("p", { class: "muted" }, "Thinking…"));
    this.#hinting.run(async (signal) => {
      const thought = await game.ask("play/think", { ...this.#turn(), role, agent: this.players.usual(game) }, signal);
      fill(part("thoughts"), thoughtView(thought, game.roles, "suggests"));
    }, (reason) => fill(part("thoughts"), notice("error", reason)));
  }

  /**
   * @param {Game} game
   * @param {View} view
   */
  #show(game, view) {
    const [step, chooser, { roles }] = [this.#step, this.#chooser(), game];
    if (!step.position) return;
    this.#stage.show(step.position, step.parent?.position, chooser);
    const turn = { role: chooser ?? this.#undecided()[0], isPerson: chooser !== undefined, isRunning: this.#isRunning };
    fill(part("status"), ...status(step, game, turn, (question) => this.#ask(question)));
    fill(part("handover"));
    showPercepts(step, game, view);
    showHistory(step, roles, view, (other) => this.#browse(other));
    button("first").disabled = button("back").disabled = !step.parent;
    button("last").disabled = button("forward").disabled = !step.next;
    button("hint").disabled = chooser === undefined;
    button("run").disabled = step.position.terminal;
    button("run").textContent = this.#isRunning ? "Pause" : "Play on";

    const thinker = step.past().slice(-roles.length).findLast((earlier) => earlier.thoughts.length > 0);
    const views = thinker?.thoughts.map((thought) => thoughtView(thought, roles, "played"));
    const words = view === "everything" ? "When an agent moves, its values and its best line show here."
      : "What other roles' agents think stays hidden until the match is over.";
    fill(part("thoughts"), ...(views ?? [html("p", { class: "muted" }, words)]));
  }
}
