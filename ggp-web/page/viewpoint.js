// Whose eyes the page has in a game with percepts, and the passing of the screen from one person to the next.

/** @import { Game, View } from "./api.js" */

import { dot } from "./colours.js";
import { button, control, fill, html, part } from "./dom.js";

export class Viewpoint {
  #menu = control("view", HTMLSelectElement);
  /** @type {number | undefined} Among several people, the role of the one who has the screen. */
  #holder;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.#menu.addEventListener("change", changed);
    button("reveal").addEventListener("click", () => {
      this.reset("everything");
      this.#menu.focus();
      changed();
    });
  }

  /** @param {Game} game */
  setGame({ roles, players, hasPercepts }) {
    const { value: chosen } = this.#menu;
    const option = (/** @type {string | number} */ value, /** @type {string} */ label) =>
      html("option", { value, selected: String(value) === chosen }, label);
    fill(this.#menu, option("", "What I may see"), option("everything", "Everything"),
      ...players.map((role) => option(role, `What ${roles[role]} sees`)));
    part("viewpoint").hidden = !hasPercepts;
  }

  /**
   * Begins a match with the screen in nobody's hands.
   * @param {"" | "everything"} choice The first is what the person at the screen may see.
   */
  reset(choice) {
    [this.#menu.value, this.#holder] = [choice, undefined];
  }

  /**
   * What the rules hide stays hidden at the end too, unless the menu says otherwise.
   * @param {number[]} people The roles that people play.
   * @returns {View}
   */
  view(people) {
    const { value } = this.#menu;
    if (value) return value === "everything" ? value : Number(value);
    return people.find((role) => people.length === 1 || role === this.#holder) ?? "nothing";
  }

  /**
   * @param {View} view The one on show.
   * @param {boolean} isOver
   * @param {() => void} refocus Takes the keyboard, if it was on a button that goes away.
   */
  show(view, isOver, refocus) {
    if (part("handover").contains(document.activeElement)) refocus();
    fill(part("handover"));
    button("reveal").hidden = !isOver || view === "everything";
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
      [this.#menu.value, this.#holder] = ["", role];
      this.changed();
    };
    fill(part("status"), html("span", {}, dot(role), `${name} to move`));
    fill(part("handover"), html("p", {}, "Pass the screen to ", html("b", {}, name), ". The others should look away."),
      html("button", { class: "primary", click }, `I am ${name}`));
  }
}
