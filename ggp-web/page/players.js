// Who plays each role.

/** @import { AgentInfo, Game } from "./api.js" */

import { fill, html, part, prose } from "./dom.js";
import { paint, usualColour } from "./pieces.js";

export class Players {
  /** @type {Map<number, { agent: HTMLSelectElement, options: HTMLInputElement, trouble: HTMLElement }>} By role. */
  #seats = new Map();

  /**
   * @param {AgentInfo[]} agents
   * @param {() => void} changed
   */
  constructor(agents, changed) {
    this.agents = agents;
    this.changed = changed;
  }

  /**
   * @param {Game} game
   * @param {number} people How many of the first players are people. The usual agent takes the other seats.
   */
  seat(game, people) {
    this.#seats.clear();
    const rows = game.roles.map((name, role) => {
      const nth = game.players.indexOf(role);
      const rest = nth < 0 ? [html("span", { class: "muted" }, "Chance")]
        : this.#controls(game, role, nth < people ? "" : this.usual(game));
      return html("div", { class: "player" }, colourOf(name, role), html("b", { title: name }, name), ...rest);
    });
    fill(part("players"), ...rows);
  }

  /**
   * The first agent that suits a game. The server lists the strongest first.
   * @param {Game} game
   */
  usual(game) {
    return this.agents.find((agent) => suits(agent, game))?.name ?? "";
  }

  /**
   * A role's agent with its options, or nothing for a person or for chance.
   * @param {number} role
   */
  agent(role) {
    const [name, options] = [this.#seats.get(role)?.agent.value, this.#seats.get(role)?.options.value.trim()];
    return name && options ? `${name}:${options}` : name;
  }

  /** The roles that people play. */
  people() {
    return [...this.#seats.keys()].filter((role) => !this.agent(role));
  }

  /**
   * Says beneath one player why it cannot play, and nothing beneath the others.
   * @param {{ role: number, reason: string }} [blame]
   */
  blame(blame) {
    this.#seats.forEach(({ trouble }, role) => fill(trouble, ...(role === blame?.role ? prose(blame.reason) : [])));
  }

  /**
   * @param {Game} game
   * @param {number} role
   * @param {string} chosen
   */
  #controls(game, role, chosen) {
    const name = game.roles[role];
    const group = (/** @type {string} */ label, /** @type {boolean} */ isSuited) => {
      const agents = this.agents.filter((agent) => suits(agent, game) === isSuited);
      return agents.length > 0 && html("optgroup", { label }, ...agents.map((it) => html("option", { title: it.about }, it.name)));
    };
    const agent = html("select", { "aria-label": `Player for ${name}` }, html("option", { value: "" }, "Person"),
      group("Agents", true), group("Agents that need the full state", false));
    agent.value = chosen;
    const options = html("input", { "aria-label": `Options for ${name}`, spellcheck: "false", change: this.changed });
    const describe = () => {
      const info = this.agents.find((known) => known.name === agent.value);
      agent.title = info?.about ?? "";
      options.value = "";
      options.hidden = !info?.options.length;
      options.placeholder = `Options: ${info?.options.join(",")}`;
      options.title = info?.options.join("\n") ?? "";
    };
    describe();
    agent.addEventListener("change", describe);
    agent.addEventListener("change", this.changed);
    const trouble = html("p", { class: "trouble", role: "alert" });
    this.#seats.set(role, { agent, options, trouble });
    return [agent, options, trouble];
  }
}

/**
 * @param {AgentInfo} agent
 * @param {Game} game
 */
const suits = (agent, game) => agent.takes_percepts || !game.hasPercepts;

/**
 * @param {string} name
 * @param {number} role
 */
function colourOf(name, role) {
  const colour = html("input", { type: "color", value: usualColour(role), title: "Change the colour" });
  colour.ariaLabel = `Colour of ${name}`;
  colour.addEventListener("input", () => paint(role, colour.value));
  paint(role, colour.value);
  return colour;
}
