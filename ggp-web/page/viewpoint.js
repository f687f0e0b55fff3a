// Whose eyes the page has in a game with percepts, and the passing of the screen from one person to the next.

/** @import { Game, View } from "./api.js" */

import { control, fill, html, part } from "./dom.js";
import { dot } from "./pieces.js";

export class Viewpoint {
  #menu = control("view", HTMLSelectElement);
  /** @type {number | undefined} Among several people, the role of the one who has the screen. */
  #holder;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.#menu.addEventListener("change", changed);
  }

  /** @param {Game} game */
  setGame({ roles, players, hasPercepts }) {
    const option = (/** @type {string | number} */ value, /** @type {string} */ label) => html("option", { value }, label);
    fill(this.#menu, option("", "What I may see"), option("everything", "Everything"),
      ...players.map((role) => option(role, `What ${roles[role]} sees`)));
    part("viewpoint").hidden = !hasPercepts;
  }

  /** @param {"" | "everything"} choice The first is what the person at the screen may see. */
  choose(choice) {
    this.#menu.value = choice;
  }

  /**
   * @param {number[]} people The roles that people play.
   * @param {boolean} isOver Whether the line on show has been played to its end.
   * @returns {View}
   */
  view(people, isOver) {
    const { value } = this.#menu;
    if (value) return value === "everything" ? value : Number(value);
    if (isOver) return "everything";
    return people.find((role) => people.length === 1 || role === this.#holder) ?? "nothing";
  }

  /** Takes the screen from whoever has it, and says whether anyone had. */
  release() {
    const wasHeld = this.#holder !== undefined;
    this.#holder = undefined;
    return wasHeld;
  }

  /**
   * Asks for the person whose move is awaited.
   * @param {number} role
   * @param {string} name
   */
  offer(role, name) {
    const click = () => {
      this.#holder = role;
      this.choose("");
      this.changed();
    };
    fill(part("status"), html("span", {}, dot(role), `${name} to move`));
    fill(part("handover"), html("p", {}, "Pass the screen to ", html("b", {}, name), ". The others should look away."),
      html("button", { class: "primary", click }, `I am ${name}`));
  }
}
