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
  /** In such a game, whether play has been found to end here. */
  isEnd = false;
  /** Anything else to say of `joint`. */
  remark = "";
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
   * The step after a joint move, which becomes the one to follow.
   * @param {Joint} joint
   */
  play(joint) {
    this.next = this.branches.find((branch) => JSON.stringify(branch.joint) === JSON.stringify(joint));
    if (!this.next) this.branches.push((this.next = new Step(this, joint)));
    return this.next;
  }

  /** Forgets the branch that is being followed. */
  prune() {
    this.branches = this.branches.filter((branch) => branch !== this.next);
    this.next = this.branches.at(-1);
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
    for (let step = this.next; step; step = step.next) steps.push(step);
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

  /**
   * Forgets what the rules and the agents said of every step in the tree.
   * @param {boolean} isSameGame Whether only the view has changed, which moves no ending.
   */
  forget(isSameGame) {
    const open = this.past().slice(0, 1);
    for (let step = open.pop(); step; step = open.pop()) {
      step.position = undefined;
      step.thoughts = [];
      step.deeds = [];
      step.isEnd &&= isSameGame;
      open.push(...step.branches);
    }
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
