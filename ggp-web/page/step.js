// A match as a tree of states, so that going back and playing another move loses nothing.

/** @import { Deed, Joint, Position, Thought } from "./api.js" */

export class Step {
  /** @type {Step[]} */
  branches = [];
  /** @type {Step | undefined} The branch that was last followed. */
  next;
  /** @type {Position | undefined} */
  position;
  /** @type {Thought[]} What the agents thought as they chose `joint`. */
  thoughts = [];
  /** @type {(Deed | null)[]} In a game with percepts, what the view shows of each role's part in `joint`. */
  deeds = [];
  /** @type {number[]} By role, the goals that an agent expected of `joint`. */
  values = [];
  /** Why the rules on show do not allow `joint`, if they do not. */
  refusal = "";
  /** The number of joint moves from the start. */
  depth = 0;

  /**
   * @param {Step} [parent]
   * @param {Joint} joint The moves that lead here from the parent.
   */
  constructor(parent, joint = []) {
    this.parent = parent;
    this.joint = joint;
    if (parent) this.depth = parent.depth + 1;
  }

  /**
   * The step after a joint move, which is added if it is new.
   * @param {Joint} joint
   */
  branch(joint) {
    const known = this.branches.find((branch) => JSON.stringify(branch.joint) === JSON.stringify(joint));
    const step = known ?? new Step(this, joint);
    if (!known) this.branches.push(step);
    this.next ??= step;
    return step;
  }

  /** Makes this the branch to follow from its parent. */
  follow() {
    if (this.parent) this.parent.next = this;
    return this;
  }

  /**
   * The step after some joint moves, which become the branches to follow.
   * @param {Joint[]} line
   */
  playAll(line) {
    return line.reduce((/** @type {Step} */ step, joint) => step.branch(joint).follow(), this);
  }

  /** @returns {Step | undefined} The branch to follow, if the rules allow it. */
  get onward() {
    return this.next?.refusal ? undefined : this.next;
  }

  /** The last step on the way here that the rules allow. */
  allowed() {
    return this.past().find((step) => step.refusal)?.parent ?? this;
  }

  /** This step and all that follow it, each after its parent. */
  tree() {
    /** @type {Step[]} */
    const steps = [this];
    for (const step of steps) steps.push(...step.branches);
    return steps;
  }

  /** The steps from the start to this one. */
  past() {
    /** @type {Step[]} */
    const steps = [this];
    for (let step = this.parent; step; step = step.parent) steps.push(step);
    return steps.reverse();
  }

  /** The steps from the start, through this one, to the end of the branches last followed. */
  whole() {
    const steps = this.past();
    for (let step = this.onward; step; step = step.onward) steps.push(step);
    return steps;
  }

  /** Whether forced moves alone have led back to this state, as they then will for ever. */
  isTrapped() {
    // States that are hidden all look the same.
    if (!this.position?.facts) return false;
    /** @param {Step} step */
    const isForced = (step) => step.position?.legal.every((moves) => moves?.length === 1);
    const facts = JSON.stringify(this.position.facts);
    for (let step = this.parent; step && isForced(step); step = step.parent) {
      if (JSON.stringify(step.position?.facts) === facts) return true;
    }
    return false;
  }

  /** Forgets what the rules and the agents said of this step and all that follow. */
  forget() {
    this.tree().forEach((step) => Object.assign(step, { position: undefined, thoughts: [], deeds: [], refusal: "" }));
  }
}

/**
 * The joint moves of some steps from the start.
 * @param {Step[]} steps
 */
export const lineOf = (steps) => steps.slice(1).map((step) => step.joint);

/**
 * What there is to draw of a state: its facts, or else the percepts that came with it.
 * @param {Position} position
 */
export const visible = ({ facts, percepts }) => facts ?? percepts ?? [];

/**
 * The roles whose moves are worth showing. A move is taken for waiting if it has no arguments beside one that has, or
 * if several roles make it.
 * @param {string[]} joint
 * @param {Position} [before] The state in which it was played, which tells for sure who had a choice.
 */
export function movers(joint, before) {
  const roles = [...joint.keys()];
  const choosing = roles.filter((role) => (before?.legal[role]?.length ?? 0) > 1);
  const detailed = roles.filter((role) => joint[role]?.includes(" "));
  const alone = roles.filter((role) => joint.every((move, other) => other === role || move !== joint[role]));
  return [choosing, detailed, alone].find((some) => some.length > 0) ?? roles;
}
