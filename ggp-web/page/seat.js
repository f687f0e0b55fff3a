// The controls of one seat: any agent, with options that the server checks as they are typed.

/** @import { AgentInfo, Game } from "./api.js" */

import { Latest, call } from "./api.js";
import { fill, html, prose } from "./dom.js";

/** What the server calls the network that it has trained. */
export const TRAINED = "trained";

/**
 * @param {AgentInfo} agent
 * @param {Game} game
 */
export const suits = (agent, game) => agent.takes_percepts || !game.hasPercepts;

export class SeatRow {
  #checking = new Latest();
  #trouble = html("p", { class: "trouble", role: "alert" });
  #trained = html("option", {}, TRAINED);
  /** @type {string | undefined} */
  #seated;

  /**
   * @param {Game} game
   * @param {number} role
   * @param {AgentInfo[]} agents
   * @param {(agent: string) => void} seat
   */
  constructor(game, role, agents, seat) {
    const name = game.roles[role];
    const group = (/** @type {string} */ label, /** @type {boolean} */ isSuited) => {
      const some = agents.filter((agent) => suits(agent, game) === isSuited);
      return some.length > 0 && html("optgroup", { label }, ...some.map((it) => html("option", { title: it.about }, it.name)));
    };
    this.agents = agents;
    /** @type {HTMLSelectElement} */
    this.menu = html("select", { "aria-label": `Player for ${name}`, change: () => seat(this.menu.value) },
      html("option", { value: "" }, "Person"), this.#trained, group("Agents", true), group("Agents that need the full state", false));
    const listeners = { input: () => this.#check(() => {}), change: () => this.#check(seat) };
    this.options = html("input", { "aria-label": `Options for ${name}`, spellcheck: "false", ...listeners });
    this.elements = [this.menu, this.options, this.#trouble];
  }

  /**
   * @param {string} agent With its options.
   * @param {boolean} hasTrained
   */
  show(agent, hasTrained) {
    this.#trained.hidden = !hasTrained;
    if (agent === this.#seated) return;
    const [name = "", ...options] = agent.split(":");
    const info = this.agents.find((known) => known.name === name);
    [this.#seated, this.menu.value, this.options.value] = [agent, name, options.join(":")];
    this.menu.title = info?.about ?? "";
    this.options.hidden = !info?.options.length;
    this.options.placeholder = `Options: ${info?.options.join(",")}`;
    this.options.title = info?.options.join("\n") ?? "";
    this.#checking.cancel();
    this.#refuse("");
  }

  /** @param {(agent: string) => void} accept */
  #check(accept) {
    const agent = [this.menu.value, this.options.value.trim()].filter(Boolean).join(":");
    this.#checking.run(async (signal) => {
      await call("agents/check", { agent }, signal);
      this.#refuse("");
      accept(agent);
    }, (reason) => this.#refuse(`Not used: ${reason}`));
  }

  /** @param {string} reason */
  #refuse(reason) {
    fill(this.#trouble, ...prose(reason));
    this.options.ariaInvalid = String(reason !== "");
  }
}
