// A match: its players, its tree of moves and the place in it. Links and the browser's storage hold it in one form.

/** @import { Joint } from "./api.js" */

/**
 * @typedef {[parent: number, joint: Joint, isFollowed: 0 | 1, values?: number[]]} SavedStep The start has the number
 *   0, and the others count from 1.
 * @typedef {{ id: string, seats: string[], seconds: number, steps: SavedStep[], at: number, valuedUnder?: string,
 *   time?: number }} Saved
 */

import { Step } from "./step.js";
import { fields } from "./storage.js";

export class Match {
  start = new Step();
  /** Where the person last was. An edit of the rules may bar the way there for a while. */
  at = this.start;
  /** @type {string[]} By role: an agent with its options, or "" for a person. The usual players fill any gap. */
  seats = [];
  /** How long an agent may think. */
  seconds = 1;
  /** The sheet under which the agents gave the steps their values. */
  valuedUnder = "";

  /** @param {string} id */
  constructor(id = Math.random().toString(36).slice(2, 10)) {
    this.id = id;
  }

  /** A new match between the same players. */
  rematch() {
    return Object.assign(new Match(), { seats: [...this.seats], seconds: this.seconds });
  }

  /**
   * Notes what an agent expects of a step, and drops what was expected under other rules.
   * @param {Step} step
   * @param {number[]} values
   * @param {string} sheet
   */
  value(step, values, sheet) {
    if (sheet !== this.valuedUnder) this.start.tree().forEach((other) => (other.values = []));
    [step.values, this.valuedUnder] = [values.map(Math.round), sheet];
  }

  /**
   * @param {boolean} isForLink A link leaves out the agents' values, to be shorter.
   * @returns {Saved}
   */
  save(isForLink) {
    const tree = this.start.tree();
    const numbers = new Map(tree.map((step, nth) => [step, nth]));
    const steps = tree.slice(1).map((step) => {
      /** @type {SavedStep} */
      const saved = [numbers.get(step.parent ?? step) ?? 0, step.joint, step.parent?.next === step ? 1 : 0];
      if (!isForLink && step.values.length > 0) saved[3] = step.values;
      return saved;
    });
    const { id, seats, seconds, valuedUnder } = this;
    return { id, seats, seconds, steps, at: numbers.get(this.at) ?? 0, ...(!isForLink && { valuedUnder, time: Date.now() }) };
  }

  /**
   * Adds the moves of another copy of this match, and gives its steps by their numbers there.
   * @param {Saved} saved
   */
  graft({ steps, valuedUnder }) {
    const numbered = [this.start];
    for (const [parent, joint, , values] of steps) {
      const step = (numbered[parent] ?? this.start).branch(joint);
      if (values && valuedUnder === this.valuedUnder) step.values = values;
      numbered.push(step);
    }
    return numbered;
  }

  /**
   * Takes the moves, the players and the place of another copy.
   * @param {Saved} saved
   */
  load(saved) {
    this.valuedUnder = saved.valuedUnder ?? this.valuedUnder;
    const numbered = this.graft(saved);
    saved.steps.forEach(([, , isFollowed], nth) => isFollowed && numbered[nth + 1]?.follow());
    [this.seats, this.seconds, this.at] = [saved.seats, saved.seconds, numbered[saved.at] ?? this.start];
    return this;
  }
}

/**
 * @param {unknown} value
 * @returns {value is Saved}
 */
export function isSaved(value) {
  const { id, seats, seconds, steps, at } = fields(value);
  const isListOf = (/** @type {string} */ type, /** @type {unknown} */ list) =>
    Array.isArray(list) && list.every((item) => typeof item === type);
  const isStep = (/** @type {unknown} */ step, /** @type {number} */ nth) =>
    Array.isArray(step) && Number.isInteger(step[0]) && step[0] >= 0 && step[0] <= nth &&
    (typeof step[1] === "string" || isListOf("string", step[1])) && isListOf("number", step[3] ?? []);
  return typeof id === "string" && isListOf("string", seats) && isListOf("number", [seconds, at]) &&
    Array.isArray(steps) && steps.every(isStep);
}
