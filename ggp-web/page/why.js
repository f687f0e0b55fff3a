// Why something holds, or why not: the rules and their conditions, as a tree that unfolds on demand.

/** @import { Answer, Attempt, Condition, Game } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Step } from "./step.js" */
/** @typedef {(question: string, step: number, signal?: AbortSignal) => Promise<Answer>} Oracle */

import { Latest, reason } from "./api.js";
import { control, counted, fill, html, notice, part } from "./dom.js";
import { lineOf } from "./step.js";

const INVITATION = "Click a fact, a goal, the ? of a move, or a cell where you cannot play. Or type a question.";
const WITHHELD = "An answer could tell what is hidden. Show everything to ask.";

/** @type {Record<string, string>} */
const REASONS = {
  init: "By the rules for the initial state:",
  next: "By the rules for the next state, one move earlier:",
  played: "That follows from the move that was played.",
  circular: "It could only follow from itself.",
};

/** @param {number} step */
const when = (step) => (step === 0 ? "at the start" : `after move ${step}`);

/** @param {boolean} isMet */
const tick = (isMet) =>
  html("span", { class: isMet ? "tick met" : "tick", role: "img", "aria-label": isMet ? "holds" : "fails" }, isMet ? "✓" : "✗");

export class Why {
  #asking = new Latest();
  /** @type {{ step: Step, text: string } | undefined} The state and the sheet that the answer on show is about. */
  #asked;

  /** @param {(line: number, text: string) => void} showLine Shows a line of some version of the sheet. */
  constructor(showLine) {
    this.showLine = showLine;
  }

  clear(isAllowed = true) {
    this.#asking.cancel();
    this.#asked = undefined;
    part("ask").hidden = !isAllowed;
    if (!isAllowed) control("question", HTMLInputElement).value = "";
    fill(part("answer"), html("p", { class: "muted" }, isAllowed ? INVITATION : WITHHELD));
  }

  /**
   * Drops an answer that is about another branch.
   * @param {Step} step The one on show.
   */
  follow(step) {
    if (this.#asked && !step.whole().includes(this.#asked.step)) this.clear();
  }

  /**
   * @param {string} question
   * @param {Game} game
   * @param {Step} step
   */
  ask(question, game, step) {
    const line = lineOf(step.whole());
    this.#asked = { step, text: game.sheet.text };
    /** @type {Oracle} */
    const oracle = (question, step, signal) => game.ask("play/why", { line, view: "everything", question, step }, signal);
    const show = (/** @type {Child[]} */ ...children) => {
      fill(part("answer"), ...children);
      part("why").scrollIntoView({ block: "nearest" });
    };
    control("question", HTMLInputElement).value = question;
    fill(part("answer"), html("p", { class: "muted" }, "Asking…"));
    return this.#asking.run(async (signal) => {
      const answer = await oracle(question, step.depth, signal);
      const words = ` ${answer.holds ? "holds" : "does not hold"} ${when(answer.step)}.`;
      const claim = html("span", {}, html("code", {}, answer.claim), words, aside(answer));
      show(html("p", { class: "claim" }, tick(answer.holds), claim), ...this.#reasons(answer, oracle));
    }, (failure) => show(notice("error", failure)));
  }

  /**
   * @param {Answer} answer
   * @param {Oracle} oracle
   * @returns {Child[]}
   */
  #reasons(answer, oracle) {
    const isUnmatched = answer.rules.length === 0 && ["rules", "init", "next"].includes(answer.reason);
    const lead = isUnmatched ? "No rule or fact of the sheet gives it." : REASONS[answer.reason];
    return [
      lead && html("p", { class: "muted" }, lead),
      ...answer.rules.map((attempt) => this.#attempt(attempt, oracle)),
      answer.omitted > 0 && html("p", { class: "muted" }, `And ${counted(answer.omitted, "more rule")}.`),
    ];
  }

  /**
   * @param {Attempt} attempt
   * @param {Oracle} oracle
   */
  #attempt({ line, text, bindings, conditions, cut_short }, oracle) {
    const values = bindings.map((pair) => pair.join(" = ")).join(", ");
    return html("div", { class: "attempt" },
      html("p", {}, this.#link(line), values && html("span", { class: "muted" }, ` with ${values}`)),
      html("pre", {}, text),
      this.#conditions(conditions, oracle),
      cut_short && html("p", { class: "muted" }, "There were too many ways to try them all."));
  }

  /**
   * @param {Condition[]} conditions
   * @param {Oracle} oracle
   * @returns {HTMLElement}
   */
  #conditions(conditions, oracle) {
    return html("ul", {}, ...conditions.map(({ line, text, met, answer, branches }) => {
      const title = [tick(met), html("span", {}, html("code", {}, text), answer && aside(answer)), !met && this.#link(line)];
      if (answer) return html("li", {}, this.#fold(title, answer, !met, oracle));
      const alternatives = branches.map((branch) => html("div", { class: "branch" }, this.#conditions(branch, oracle)));
      return html("li", {}, html("div", { class: "leaf" }, ...title), ...alternatives);
    }));
  }

  /** @param {number} line */
  #link(line) {
    return html("button", { class: "link", click: () => this.showLine(line, this.#asked?.text ?? "") }, `Line ${line}`);
  }

  /**
   * A condition whose own reasons lie beneath it. Those that the server left out are fetched when it is opened.
   * @param {Child[]} title
   * @param {Answer} answer
   * @param {boolean} isWanted
   * @param {Oracle} oracle
   */
  #fold(title, answer, isWanted, oracle) {
    const isKnown = !["folded", "repeated"].includes(answer.reason);
    const body = html("div", {}, ...(isKnown ? this.#reasons(answer, oracle) : ["Asking…"]));
    const details = html("details", { open: isKnown && isWanted }, html("summary", {}, ...title), body);
    const fetch = () => oracle(answer.claim, answer.step).then(
      (full) => fill(body, ...this.#reasons(full, oracle)),
      (error) => fill(body, notice("error", reason(error))));
    if (!isKnown) details.addEventListener("toggle", fetch, { once: true });
    return details;
  }
}

/**
 * Since when a fact has been as it is, and what holds in its place.
 * @param {Answer} answer
 */
function aside({ holds, since, instead }) {
  const notes = [
    since !== null && `the fact has been ${holds} since ${since === 0 ? "the start" : `move ${since}`}`,
    instead.length > 0 && `instead ${instead.join(", ")}`,
  ].filter(Boolean);
  return notes.length > 0 && html("small", {}, notes.join("; "));
}
