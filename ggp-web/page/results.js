// The Results view: a tournament's report and its matches, read again while it runs.

/** @import { Listing, Replay } from "./api.js" */

import { Latest, call } from "./api.js";
import { button, control, counted, fill, html, notice, part, pause } from "./dom.js";

const REFRESH_MILLISECONDS = 3000;

/** @typedef {{ createHTML: (markup: string) => string }} Policy */
/** @type {{ createPolicy: (name: string, policy: Policy) => Policy } | undefined} */
const trustedTypes = Reflect.get(window, "trustedTypes");
/** The report is the page's only markup from the server, which escapes the names in it. */
const reportPolicy = trustedTypes?.createPolicy("report", { createHTML: (markup) => markup });

export class Results {
  #file = control("results-file", HTMLSelectElement);
  #game = control("results-game", HTMLSelectElement);
  #page = 0;
  #reading = new Latest();
  #opening = new Latest();

  /**
   * @param {string[]} files
   * @param {(replay: Replay) => Promise<void>} review
   */
  constructor(files, review) {
    this.review = review;
    fill(this.#file, ...files.map((name) => html("option", {}, name)));
    this.#file.addEventListener("change", () => {
      this.#game.value = "";
      this.#turnTo(0);
    });
    this.#game.addEventListener("change", () => this.#turnTo(0));
    button("earlier").addEventListener("click", () => this.#turnTo(this.#page - 1));
    button("later").addEventListener("click", () => this.#turnTo(this.#page + 1));
    part("standings").hidden = part("played").hidden = files.length === 0;
    if (files.length > 0) return;
    const advice = "To read a tournament here, running or finished, start with `ggp web --results FILE`.";
    fill(part("results-notices"), notice("info", advice));
  }

  /** Follows the file while the view is on show. */
  wake() {
    if (part("results").hidden || this.#file.length === 0) return this.#reading.cancel();
    const request = { results: this.#file.selectedIndex, game: this.#game.value || null, page: this.#page };
    return this.#reading.run(async (signal) => {
      for (let shown = ""; ; await pause(REFRESH_MILLISECONDS)) {
        const reply = await call("results/report", request, signal);
        if (shown === JSON.stringify(reply)) continue;
        shown = JSON.stringify(reply);
        fill(part("results-notices"));
        part("report").innerHTML = reportPolicy?.createHTML(reply.html) ?? reply.html;
        const games = reply.games.map((game) => html("option", { value: game, selected: game === request.game }, game));
        fill(this.#game, html("option", { value: "" }, "All games"), ...games);
        fill(part("matches"), ...reply.matches.map((listing) => this.#row(listing)));
        button("earlier").disabled = request.page === 0;
        button("later").disabled = !reply.more;
      }
    }, (reason) => fill(part("results-notices"), notice("error", reason, { "Try again": () => this.wake() })));
  }

  /** @param {number} page */
  #turnTo(page) {
    this.#page = Math.max(page, 0);
    this.wake();
  }

  /** @param {Listing} listing */
  #row({ id, game, seats, steps, ending, fault }) {
    const click = () => this.#opening.run(
      async (signal) => this.review(await call("results/replay", { results: this.#file.selectedIndex, id }, signal)),
      (reason) => fill(part("results-notices"), notice("error", reason)));
    const scores = seats.map(({ role, agent, goal }) =>
      html("span", {}, `${agent} `, html("span", { class: "muted" }, `as ${role} `), html("b", {}, `${goal} `)));
    const notes = [counted(steps, "move"), ending !== "terminal" && ending, fault].filter(Boolean).join(", ");
    return html("li", {},
      html("b", {}, game), html("span", { class: "scores" }, ...scores), html("span", { class: "muted" }, notes),
      html("button", { click }, "Replay"));
  }
}
