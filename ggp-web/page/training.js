// Self-play training of the open game. The server does it, and its result becomes the opponent.

/** @import { Game, TrainingStatus } from "./api.js" */
/** @import { Players } from "./players.js" */

import { Latest, call } from "./api.js";
import { chart } from "./chart.js";
import { button, control, counted, download, fill, html, notice, part, pause } from "./dom.js";

const WATCHING_MILLISECONDS = 500;
const INVITATION = "The agent plays against itself, and learns a small network. You then play against that.";

export class Training {
  /** @type {Game | undefined} */
  #game;
  #watching = new Latest();
  #saving = new Latest();

  /** @param {Players} players */
  constructor(players) {
    this.players = players;
    button("train").addEventListener("click", () => this.#watch("train/start"));
    button("stop-training").addEventListener("click", () => call("train/stop", {}));
    button("save-network").addEventListener("click", () => this.#download());
  }

  /** @param {Game} game */
  setGame(game) {
    this.#game = game;
    part("training").hidden = game.hasPercepts || game.players.length < 2;
    this.#watch("train/status");
  }

  /**
   * Follows the server until it is idle.
   * @param {"train/start" | "train/status"} route
   */
  #watch(route) {
    const [game, seconds] = [this.#game, Number(control("training-seconds", HTMLSelectElement).value)];
    if (!game) return;
    this.#watching.run(async (signal) => {
      let status = await game.ask(route, { seconds }, signal);
      const wasRunning = status.run.running;
      for (this.#show(status); status.busy; this.#show(status)) {
        await pause(WATCHING_MILLISECONDS);
        status = await game.ask("train/status", {}, signal);
      }
      if (wasRunning && status.ready && !status.run.failure) this.players.seatTrained();
    }, (reason) => this.#fail(reason));
  }

  /** @param {TrainingStatus} status */
  #show({ ready, busy, run: { running, seconds, matches, curve, failure } }) {
    this.players.offerTrained(ready);
    // The keyboard's focus passes between the two buttons.
    const [shown, gone] = busy ? [button("stop-training"), button("train")] : [button("train"), button("stop-training")];
    const hadFocus = document.activeElement === gone;
    [shown.hidden, gone.hidden] = [false, true];
    if (hadFocus) shown.focus();
    button("train").textContent = ready ? "Train more" : "Train";
    button("save-network").hidden = !ready || busy;

    const samples = curve.map(({ seconds, score, matches }) =>
      ({ x: seconds, score, label: `${Math.round(score)} in ${counted(matches, "quick match", "quick matches")}` }));
    const name = "Its score against tree search, where 50 is even";
    const progress = `${counted(matches, "match", "matches")} of self-play in ${Math.round(seconds)} s.`;
    const words = running ? `Training: ${progress}`
      : busy ? "Other rules are being trained."
        : ready ? `Trained on ${progress} It lasts until ggp web ends, unless you download it.` : INVITATION;
    fill(part("training-progress"), html("p", { class: "muted" }, words), failure && notice("error", `Not trained: ${failure}.`),
      (running || samples.length > 0) && html("h3", {}, [name, samples.at(-1)?.label].filter(Boolean).join(": ")),
      (running || samples.length > 0) && chart(name, samples, seconds));
  }

  #download() {
    const game = this.#game;
    if (!game) return;
    this.#saving.run(
      async (signal) => download(`${game.stem}.network`, (await game.ask("train/file", {}, signal)).text),
      (reason) => this.#fail(reason));
  }

  /** @param {string} reason */
  #fail(reason) {
    fill(part("training-progress"), notice("error", reason));
  }
}
