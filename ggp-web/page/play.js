// The Play view: it collects a move from each role, and walks the tree of the match.

/** @import { Game, Site, View } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Step } from "./step.js" */

import { Advice } from "./advice.js";
import { Latest, Refusal } from "./api.js";
import { isAsRecorded, replayCaption } from "./caption.js";
import { button, control, download, fill, notice, part, pause } from "./dom.js";
import { showGraph } from "./graph.js";
import { showHistory } from "./history.js";
import { Keeper } from "./keeper.js";
import { Match } from "./match.js";
import { showPercepts } from "./percepts.js";
import { Players } from "./players.js";
import { showRoster } from "./roster.js";
import { Stage } from "./stage.js";
import { status } from "./status.js";
import { lineOf } from "./step.js";
import { openingComment } from "./terms.js";
import { Training } from "./training.js";
import { Viewpoint } from "./viewpoint.js";
import { Why } from "./why.js";

/** A move in which no person has a say takes at least this long, so that it can be seen. */
const LEAST_MILLISECONDS = 250;

export class Play {
  /** @type {Game | undefined} */
  #game;
  /** @type {Map<number, string>} The moves that people have chosen in this step, by role. */
  #picks = new Map();
  /** Whether agents move, and waiting moves are made. */
  #isRunning = true;
  /** @type {View | undefined} The view in which the steps were fetched. */
  #view;
  #viewpoint = new Viewpoint(() => this.wake());
  #work = new Latest();
  #recording = new Latest();
  /** @type {Record<"rules" | "caption" | "failure", Child>} */
  #notices = { rules: undefined, caption: undefined, failure: undefined };
  /** @type {{ step: Step, caption: Child } | undefined} Where random play found a fault in these rules. */
  #fault;
  #stage = new Stage((move) => this.#pick(move), (question) => this.#ask(question));
  #advice = new Advice(this.#stage, (step, role, move) => this.#pick(move, role, step), (step) => this.#browse(step));

  /**
   * @param {Site} site
   * @param {(line: number, text: string) => void} showLine Shows a line of some version of the sheet.
   */
  constructor(site, showLine) {
    this.keeper = new Keeper(site.token_prefix, () => this.#begin());
    this.players = new Players(site.agents, (seats) => this.#reseat(seats), () => this.keeper.keep(), () => this.wake());
    this.training = new Training(this.players);
    this.why = new Why(showLine);
    const actions = {
      first: () => this.#browse(this.keeper.match.start),
      back: () => this.#browse(this.#step.parent),
      forward: () => this.#browse(this.#step.onward),
      last: () => this.#browse(this.#step.whole().at(-1)),
      run: () => this.#visit(this.#step, !this.#goesOn),
      hint: () => this.#hint(),
      record: () => this.#record(),
    };
    Object.entries(actions).forEach(([id, action]) => button(id).addEventListener("click", action));
    part("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#ask(control("question", HTMLInputElement).value);
    });
    document.addEventListener("keydown", (event) => {
      const isTaken = event.defaultPrevented || (event.target instanceof Element && event.target.closest("input, select"));
      if (part("play").hidden || isTaken || event.altKey || event.metaKey || event.ctrlKey) return;
      if (event.key === "ArrowLeft") actions.back();
      if (event.key === "ArrowRight") actions.forward();
    });
  }

  /** The step on show. */
  get #step() {
    return this.keeper.match.at.allowed();
  }

  /** Play stands still before a move that the rules refuse, so that the match is as it was when they are mended. */
  get #goesOn() {
    return this.#isRunning && this.#step === this.keeper.match.at;
  }

  /** Puts the game away, while another loads. */
  close() {
    this.#game = undefined;
    this.#work.cancel();
    this.#advice.cancel();
    this.#notices = { rules: undefined, caption: undefined, failure: undefined };
    this.warn(notice("info", "Loading the rules…"));
    part("table").hidden = true;
  }

  /**
   * Shows the match under some rules, as far as they allow it.
   * @param {Game} game
   */
  open(game) {
    const isNew = !this.#game;
    [this.#game, this.#view, this.#fault] = [game, undefined, undefined];
    this.#stage.setGame(game, isNew);
    this.#viewpoint.setGame(game);
    this.warn(undefined);
    const { words, diagram } = openingComment(game.sheet.text);
    [part("about-text").textContent, part("about-diagram").textContent, part("about").hidden] = [words, diagram, !words];
    part("table").hidden = false;
    this.players.show(game, this.keeper.match);
    this.training.setGame(game);
    return this.#visit(this.keeper.match.at, this.#isRunning);
  }

  /**
   * Shows the end of a new match, with a person in every role and nothing hidden.
   * @param {string[][]} line
   * @param {Child} caption
   */
  review(line, caption) {
    const match = Object.assign(new Match(), { seats: this.#game?.roles.map(() => "") ?? [] });
    match.at = match.start.playAll(line);
    this.#fault = { step: match.at, caption };
    this.keeper.start(match);
    this.#viewpoint.reset("everything");
    this.#browse(match.at);
  }

  /** @param {Child} message What is wrong with the rules, if anything. */
  warn(message) {
    this.#notices.rules = message;
    fill(part("play-notices"), ...Object.values(this.#notices));
  }

  /** Agents think only while the view is on show. */
  wake() {
    return this.#visit(this.keeper.match.at, this.#isRunning, this.#picks);
  }

  /** Takes up the match that is now open. One that was left in its past waits there. */
  #begin() {
    const { match, isRecorded } = this.keeper;
    [this.#view, this.#isRunning, this.#picks] = [undefined, !match.at.next && !isRecorded, new Map()];
    this.#viewpoint.reset(isRecorded ? "everything" : "");
    if (this.#game) this.players.show(this.#game, match);
    this.wake();
  }

  /** @param {string[]} seats */
  #reseat(seats) {
    const [game, { match }] = [this.#game, this.keeper];
    if (!game) return;
    const swapsSides = game.players.some((role) => !seats[role] !== !this.players.agent(role));
    if (game.hasPercepts && swapsSides && match.start.next) {
      const reason = "With other seats, this is a new match. In the last one you would know too much.";
      return this.keeper.start(Object.assign(match.rematch(), { seats }), reason);
    }
    match.seats = seats;
    this.#visit(match.at, true, this.#picks);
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
    [this.keeper.match.at, this.#isRunning, this.#picks] = [step, isRunning, picks];
    this.keeper.keep();
    this.#advice.cancel();
    this.players.blame();
    await this.#work.run(async (signal) => {
      const view = await this.#fetch(game, signal);
      this.#show(game, view);
      if (this.#goesOn && !part("play").hidden) await this.#advance(game, view, signal);
    }, (reason, error) => this.#fail(game, reason, error instanceof Refusal ? error : undefined));
  }

  /**
   * Asks for all that it takes to show the step, in the view that is due.
   * @param {Game} game
   * @param {AbortSignal} signal
   * @returns {Promise<View>}
   */
  async #fetch(game, signal) {
    const view = game.hasPercepts ? this.#viewpoint.view(this.players.people()) : "everything";
    if (view !== this.#view) {
      this.#view = view;
      this.keeper.match.start.forget();
      this.why.clear(view === "everything");
    }
    const step = this.#step;
    if (game.hasPercepts) {
      const whole = step.whole();
      const { steps } = await game.ask("play/history", { line: lineOf(whole), view }, signal);
      steps.forEach((deeds, nth) =>
        Object.assign(whole[nth + 1] ?? {}, { deeds, thoughts: deeds.flatMap((deed) => deed?.thought ?? []) }));
    }
    // The earlier states tell what has changed, who passed, and which way the board should face.
    for (const needed of [...step.past().slice(-3).reverse(), this.keeper.match.start]) {
      needed.position ??= await game.ask("play/position", { line: lineOf(needed.past()), view }, signal);
    }
    return view;
  }

  /**
   * Goes back to a step that can be shown, and says why beside the player or above the match.
   * @param {Game} game
   * @param {string} reason
   * @param {Refusal} [refusal]
   */
  #fail(game, reason, refusal) {
    const refused = refusal?.step ? this.#step.whole()[refusal.step] : undefined;
    if (refused) {
      refused.refusal = reason;
      return this.#visit(this.keeper.match.at, this.#isRunning);
    }
    // Asking again at once for what has just failed would never end.
    const safe = this.#step.past().findLast((step) => step.position && (step.parent ?? step).position);
    if (safe && this.#view !== undefined) {
      [this.keeper.match.at, this.#isRunning, this.#picks] = [safe, false, new Map()];
      this.#show(game, this.#view);
    }
    const role = refusal?.role ?? undefined;
    if (role === undefined) {
      this.#notices.failure = notice("error", reason);
      return this.warn(this.#notices.rules);
    }
    this.players.blame({ role, reason });
    fill(part("status"), `Paused: the player of ${game.roles[role]} cannot go on`);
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
    const request = { ...this.#turn(), view, players, patient: true };
    const { waiting, joint, thoughts } = await game.ask("play/step", request, signal);
    if (waiting === null) {
      await seen;
      signal.throwIfAborted();
      const next = Object.assign(step.playAll([joint]), { thoughts });
      if (thoughts[0]) this.keeper.match.value(next, thoughts[0].values, game.id);
      this.#visit(next, true);
    } else if (this.#viewpoint.release()) this.#visit(step, true, picks);
    else this.#viewpoint.offer(waiting, game.roles[waiting] ?? "");
  }

  /** What every request to an agent has. */
  #turn() {
    return { line: lineOf(this.#step.past()), seconds: this.keeper.match.seconds };
  }

  /** The roles in view that have more to do than wait, and have not done it. */
  #undecided() {
    const { legal = [], terminal } = this.#step.position ?? {};
    return [...legal.keys()].filter((role) => !terminal && this.#game?.hasASay(legal[role]) && !this.#picks.has(role));
  }

  /** The first of those that a person plays. */
  #chooser() {
    return this.#undecided().find((role) => this.players.people().includes(role));
  }

  /** @param {string} move */
  #pick(move, role = this.#chooser(), step = this.#step) {
    if (role === undefined) return;
    this.keeper.say();
    this.#visit(step, true, new Map([...(step === this.#step ? this.#picks : []), [role, move]]));
  }

  /** @param {string} question */
  #ask(question) {
    if (this.#game && this.#view === "everything") this.why.ask(question, this.#game, this.#step);
  }

  #hint() {
    const [game, role] = [this.#game, this.#chooser()];
    if (!game || role === undefined) return;
    const request = { ...this.#turn(), role, agent: this.players.strongest(game) };
    this.#advice.hint(game, this.#step, (signal) => game.ask("play/think", request, signal));
  }

  #record() {
    const game = this.#game;
    if (!game) return;
    const [whole, replay] = [this.#step.whole(), this.keeper.draft?.replay];
    const recorded = replay && isAsRecorded(replay, whole) ? replay.match.seats : [];
    const agents = game.roles.map((name, role) => recorded.find((seat) => seat.role === name)?.agent ?? (this.players.agent(role) || null));
    this.#recording.run(async (signal) => {
      const { record } = await game.ask("play/record", { line: lineOf(whole), view: this.#view, agents }, signal);
      download(`${game.stem}-match.json`, `${JSON.stringify(record)}\n`);
      this.keeper.say();
    }, (reason) => this.keeper.say(notice("error", `Not saved: ${reason}.`)));
  }

  /**
   * @param {Game} game
   * @param {View} view
   */
  #show(game, view) {
    const [step, chooser, people] = [this.#step, this.#chooser(), this.players.people()];
    const [{ match, draft }, { position }] = [this.keeper, step];
    if (!position) return;
    const browse = (/** @type {Step} */ other) => this.#browse(other);
    // A role that has just chosen keeps the turn until its move is made.
    const role = chooser ?? this.#undecided()[0] ?? [...this.#picks.keys()].at(-1);
    const turn = { role, people, isRunning: this.#goesOn };
    this.#stage.face(match.start.position, people);
    this.#stage.show(position, step.parent?.position, chooser);
    fill(part("status"), ...status(step, game, turn, (question) => this.#ask(question)));
    showRoster(step, game, role, (role) => this.players.title(role));
    showPercepts(step, game, view);
    showHistory(step, game.roles, view, browse, draft?.replay);
    showGraph(step, game, people[0] ?? game.players[0] ?? 0, match.valuedUnder === game.id, browse);
    this.#viewpoint.show(view, position.terminal, () => this.#stage.focus());
    this.#advice.show(game, step, view, this.#goesOn);
    this.why.follow(step);
    button("first").disabled = button("back").disabled = !step.parent;
    button("last").disabled = button("forward").disabled = !step.onward;
    button("hint").disabled = chooser === undefined;
    button("run").disabled = position.terminal;
    button("run").textContent = this.#goesOn ? "Pause" : "Play on";

    const barred = step.whole().at(-1)?.next;
    const faultCaption = this.#fault && step.whole().includes(this.#fault.step) && this.#fault.caption;
    this.#notices.caption = faultCaption || (draft?.replay && replayCaption(draft.replay, step, () => this.keeper.replay()));
    this.#notices.failure = barred && notice("warning", `The match stops at ${barred.refusal}. Its later moves are kept.`);
    this.warn(this.#notices.rules);
  }
}
