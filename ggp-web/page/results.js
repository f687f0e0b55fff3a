// The Results view: a tournament's report and its matches, read again while it runs.

/** @import { Listing, Report } from "./api.js" */

import { Latest, call, reason } from "./api.js";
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
  #agent = control("results-agent", HTMLSelectElement);
  #outcome = control("results-outcome", HTMLSelectElement);
  #page = 0;
  /** @type {string[] | undefined} The matches on show, which keep their places until the person asks for others. */
  #listed;
  #report = "";
  #reading = new Latest();

  /**
   * @param {string[]} files
   * @param {(file: string, id: string) => void} replay
   */
  constructor(files, replay) {
    this.replay = replay;
    fill(this.#file, ...files.map((name) => html("option", { value: name }, name)));
    this.#file.addEventListener("change", () => (this.#game.value = this.#agent.value = ""));
    for (const menu of [this.#file, this.#game, this.#agent, this.#outcome]) menu.addEventListener("change", () => this.#turnTo(0));
    button("earlier").addEventListener("click", () => this.#turnTo(this.#page - 1));
    button("later").addEventListener("click", () => this.#turnTo(this.#page + 1));
    button("sort-in").addEventListener("click", () => this.#turnTo(this.#page));
    part("standings").hidden = part("played").hidden = files.length === 0;
    if (files.length > 0) return;
    const advice = "To read a tournament here, running or finished, start with `ggp web --results FILE`.";
    fill(part("results-notices"), notice("info", advice));
  }

  /** Follows the file while the view is on show. */
  wake() {
    if (part("results").hidden || this.#file.length === 0) return this.#reading.cancel();
    const [game, agent, outcome] = [this.#game, this.#agent, this.#outcome].map((menu) => menu.value || null);
    const request = { results: this.#file.selectedIndex, game, agent, outcome, page: this.#page };
    const fail = (/** @type {string} */ cause) => fill(part("results-notices"), notice("error", cause));
    return this.#reading.run(async (signal) => {
      for (; ; await pause(REFRESH_MILLISECONDS)) {
        const reply = await call("results/report", request, signal).catch(reason);
        signal.throwIfAborted();
        if (typeof reply === "string") fail(`The results cannot be read just now, and the page keeps trying.\n${reply}`);
        else this.#show(reply);
      }
    }, fail);
  }

  /** @param {number} page */
  #turnTo(page) {
    [this.#page, this.#listed] = [Math.max(page, 0), undefined];
    this.wake();
  }

  /** @param {Report} report */
  #show({ html: markup, games, agents, matches, first, size, total, more }) {
    fill(part("results-notices"));
    if (markup !== this.#report) part("report").innerHTML = reportPolicy?.createHTML(markup) ?? markup;
    this.#report = markup;
    offer(this.#game, "All games", games);
    offer(this.#agent, "All agents", agents);
    // Without an agent, a match that one has won is one that the other has lost.
    const [won, lost] = ["won", "lost"].map((value) => [...this.#outcome.options].find((option) => option.value === value));
    if (won && lost) [won.text, lost.hidden] = [this.#agent.value ? "Won" : "Won by either", !this.#agent.value];

    if (!this.#listed) fill(part("matches"));
    const listed = (this.#listed ??= []);
    const added = matches.filter(({ id }) => !listed.includes(id)).slice(0, size - listed.length);
    listed.push(...added.map(({ id }) => id));
    part("matches").append(...added.map((listing) => this.#row(listing)));
    const isInOrder = String(listed) === String(matches.map(({ id }) => id));
    const range = isInOrder && listed.length < total ? `${first + 1} to ${first + listed.length} of ` : "";
    part("match-count").textContent = range + counted(total, "match", "matches");
    button("sort-in").hidden = isInOrder;
    button("earlier").disabled = this.#page === 0;
    button("later").disabled = !more;
  }

  /** @param {Listing} listing */
  #row({ id, game, number, seats, steps, ending, fault }) {
    const scores = seats.map(({ role, agent, goal }) =>
      html("span", {}, `${agent} `, html("span", { class: "muted" }, `as ${role} `), html("b", {}, `${goal} `)));
    const notes = [counted(steps, "move"), ending !== "terminal" && ending, fault].filter(Boolean).join(", ");
    return html("li", {},
      html("span", {}, html("b", {}, game), html("span", { class: "muted" }, ` match ${number} `)),
      html("span", { class: "scores" }, ...scores), html("span", { class: "muted" }, notes),
      html("button", { click: () => this.replay(this.#file.value, id) }, "Replay"));
  }
}

/**
 * Leaves a menu alone if it has these names already, since it may be open.
 * @param {HTMLSelectElement} menu
 * @param {string} all
 * @param {string[]} names
 */
function offer(menu, all, names) {
  if (String([...menu.options].map((option) => option.value)) === String(["", ...names]) && menu.length > 0) return;
  const options = names.map((name) => html("option", { value: name, selected: name === menu.value }, name));
  fill(menu, html("option", { value: "" }, all), ...options);
}
