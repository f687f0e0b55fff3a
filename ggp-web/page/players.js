// Who plays each role: a side and a difficulty in words, and behind those any agent in any seat.

/** @import { AgentInfo, Game } from "./api.js" */
/** @import { Match } from "./match.js" */

import { paint, usualColours } from "./colours.js";
import { control, fill, html, notice, part } from "./dom.js";
import { SeatRow, TRAINED, suits } from "./seat.js";

const USUAL = "default:level=5";
const DIFFICULTIES = new Map([
  ["default:level=1", "Beginner"],
  ["default:level=3", "Easy"],
  [USUAL, "Medium"],
  ["default:level=7", "Hard"],
  ["default", "Strongest"],
  [TRAINED, "Trained here"],
]);

export class Players {
  #side = control("side", HTMLSelectElement);
  #difficulty = control("difficulty", HTMLSelectElement);
  #seconds = control("seconds", HTMLSelectElement);
  /** @type {{ game: Game, match: Match, rows: Map<number, SeatRow> } | undefined} */
  #shown;
  /** @type {Map<string, string>} The colours that the person has chosen, by the names of roles. */
  #colours = new Map();
  /** @type {boolean | undefined} Whether the server has a network for these rules, once it has said. */
  #hasTrained;

  /**
   * @param {AgentInfo[]} agents
   * @param {(seats: string[]) => void} reseat Asked to give the match these seats.
   * @param {() => void} retimed
   * @param {() => void} retitled
   */
  constructor(agents, reseat, retimed, retitled) {
    this.agents = agents;
    this.reseat = reseat;
    this.retitled = retitled;
    this.#side.addEventListener("change", () => {
      const [{ value }, opponent] = [this.#side, this.#opponents()[0] ?? USUAL];
      this.#change((role) => (value === "all" || value === String(role) ? "" : opponent));
    });
    this.#difficulty.addEventListener("change", () => this.#change((role) => this.agent(role) && this.#difficulty.value));
    this.#seconds.addEventListener("change", () => {
      if (this.#shown) this.#shown.match.seconds = Number(this.#seconds.value);
      retimed();
    });
  }

  /**
   * @param {Game} game
   * @param {Match} match
   */
  show(game, match) {
    const rows = new Map(game.players.map((role) => {
      const seat = (/** @type {string} */ agent) => this.#change((other) => (other === role ? agent : this.agent(other)));
      return [role, new SeatRow(game, role, this.agents, seat)];
    }));
    this.#shown = { game, match, rows };
    const colours = usualColours(game.roles);
    fill(part("players"), ...game.roles.map((name, role) =>
      html("div", { class: "player" }, this.#colour(name, role, colours[role] ?? ""), html("b", { title: name }, name),
        ...(rows.get(role)?.elements ?? [html("span", { class: "muted" }, "Chance")]))));
    this.#seconds.value = String(match.seconds);
    this.#update();
  }

  /**
   * The first agent that suits a game. The server lists the strongest first.
   * @param {Game} game
   */
  strongest(game) {
    return this.agents.find((agent) => suits(agent, game))?.name ?? "";
  }

  /**
   * A role's agent with its options, or nothing for a person or for chance.
   * @param {number} role
   */
  agent(role) {
    const nth = this.#shown?.game.players.indexOf(role) ?? -1;
    return nth < 0 ? "" : (this.#shown?.match.seats[role] ?? (nth === 0 ? "" : USUAL));
  }

  /** The roles that people play. */
  people() {
    return this.#shown?.game.players.filter((role) => !this.agent(role)) ?? [];
  }

  /**
   * What to call a role's player.
   * @param {number} role
   */
  title(role) {
    const agent = this.agent(role) === TRAINED && this.#hasTrained === false ? "default" : this.agent(role);
    return DIFFICULTIES.get(agent) ?? (agent || (this.people().length === 1 ? "You" : ""));
  }

  /**
   * Says why one player cannot play, or else nothing.
   * @param {{ role: number, reason: string }} [blame]
   */
  blame(blame) {
    fill(part("seat-trouble"), blame && notice("error", `${this.#shown?.game.roles[blame.role]}: ${blame.reason}`));
  }

  /** @param {boolean} hasTrained Whether the server has a network for this game. */
  offerTrained(hasTrained) {
    if (hasTrained === this.#hasTrained) return;
    this.#hasTrained = hasTrained;
    this.#update();
    if (this.#opponents().includes(TRAINED)) this.retitled();
  }

  /** Puts that network in every agent's seat, or in all but the first if there are only people. */
  seatTrained() {
    const people = this.#opponents().length > 0 ? this.people() : this.people().slice(0, 1);
    this.#change((role) => (people.includes(role) ? "" : TRAINED));
  }

  /** The agents that have seats. */
  #opponents() {
    return [...new Set(this.#shown?.game.players.map((role) => this.agent(role)).filter(Boolean))];
  }

  /** @param {(role: number) => string} seat */
  #change(seat) {
    this.reseat(this.#shown?.game.roles.map((_, role) => seat(role)) ?? []);
    this.#update();
  }

  /** Makes every control show the match's seats. */
  #update() {
    if (!this.#shown) return;
    const { game: { players, roles }, rows } = this.#shown;
    const [people, opponents] = [this.people(), this.#opponents()];
    const sides = new Map(players.map((role) => [String(role), roles[role] ?? ""]));
    if (players.length > 1) sides.set("all", players.length === 2 ? "both sides" : "every side");
    sides.set("none", "nobody: watch");
    const side = people.length === 1 ? String(people[0]) : people.length === players.length ? "all" : people.length ? "" : "none";
    offer(this.#side, sides, side, people.map((role) => roles[role]).join(" and "));
    const offersTrained = this.#hasTrained || opponents.includes(TRAINED);
    const difficulties = new Map([...DIFFICULTIES].filter(([agent]) => agent !== TRAINED || offersTrained));
    offer(this.#difficulty, difficulties, opponents.length === 1 ? (opponents[0] ?? "") : "", opponents.join(" and "));
    part("opponent").hidden = opponents.length === 0;
    rows.forEach((row, role) => row.show(this.agent(role), offersTrained));
    const standIn = "No network is trained for these rules, so Strongest plays until one is.";
    fill(part("stand-in"), offersTrained && this.#hasTrained === false && notice("warning", standIn));
  }

  /**
   * @param {string} name
   * @param {number} role
   * @param {string} usual
   */
  #colour(name, role, usual) {
    const value = this.#colours.get(name) ?? usual;
    const colour = html("input", { type: "color", value, title: "Change the colour", "aria-label": `Colour of ${name}` });
    colour.addEventListener("input", () => {
      this.#colours.set(name, colour.value);
      paint(role, colour.value);
    });
    paint(role, value);
    return colour;
  }
}

/**
 * @param {HTMLSelectElement} menu
 * @param {Map<string, string>} choices Labels by value.
 * @param {string} chosen
 * @param {string} other What to show if that is none of them.
 */
function offer(menu, choices, chosen, other) {
  const options = [...choices].map(([value, label]) => html("option", { value, selected: value === chosen }, label));
  fill(menu, ...options, !choices.has(chosen) && html("option", { selected: true, disabled: true }, other));
}
