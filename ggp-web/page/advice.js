// Hints, and what the agents thought: in their card, and as marks on the board.

/** @import { Game, Thought, View } from "./api.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Step } from "./step.js" */

import { Latest } from "./api.js";
import { fill, html, notice, part } from "./dom.js";
import { bare } from "./terms.js";
import { guessNote, isGuess, thoughtView } from "./thought.js";

const MOST_MARKS = 5;

export class Advice {
  #hinting = new Latest();

  /**
   * @param {Stage} stage
   * @param {(step: Step, role: number, move: string) => void} play
   * @param {(step: Step) => void} browse
   */
  constructor(stage, play, browse) {
    this.stage = stage;
    this.play = play;
    this.browse = browse;
  }

  cancel() {
    this.#hinting.cancel();
  }

  /**
   * @param {Game} game
   * @param {Step} step
   * @param {(signal: AbortSignal) => Promise<Thought>} think
   */
  hint(game, step, think) {
    fill(part("tip"), "Thinking…");
    this.#hinting.run(async (signal) => {
      const thought = await think(signal);
      const move = html("button", { click: () => this.play(step, thought.role, thought.move) }, bare(thought.move));
      fill(part("tip"), "Hint: ", move, guessNote(thought));
      fill(part("thoughts"), this.#view(game, step, thought, "suggests"));
      this.#mark(step, [thought]);
    }, (reason) => fill(part("tip"), notice("error", reason)));
  }

  /**
   * Shows what an agent thought in this state, if the match stands before its move. Otherwise, what one last thought.
   * @param {Game} game
   * @param {Step} step
   * @param {View} view
   * @param {boolean} isRunning
   */
  show(game, step, view, isRunning) {
    const here = (!isRunning && step.onward?.thoughts) || [];
    const thinker = step.past().slice(-game.roles.length).findLast((earlier) => earlier.thoughts.length > 0);
    const [from, thoughts] = here.length > 0 ? [step, here] : [thinker?.parent ?? step, thinker?.thoughts ?? []];
    const hasMarks = this.#mark(step, here);
    fill(part("tip"), hasMarks && "The numbers are the goals that the agent expected. Click one to have it play that move.");
    const hasValues = from !== step && game.boards.length > 0 && thoughts.some((it) => it.candidates.length > 0);
    const words = view === "everything" ? "When an agent moves, its values and its best line show here."
      : "What the other roles' agents think is hidden.";
    fill(part("thoughts"), ...thoughts.map((thought) => this.#view(game, from, thought, from === step ? "chose" : "played")),
      hasValues && html("button", { click: () => this.browse(from) }, "Show on the board"),
      thoughts.length === 0 && html("p", { class: "muted" }, words));
  }

  /**
   * @param {Game} game
   * @param {Step} step The state that was thought about.
   * @param {Thought} thought
   * @param {string} verb
   */
  #view(game, step, thought, verb) {
    return thoughtView(thought, game.roles, verb, (move) => this.play(step, thought.role, move));
  }

  /**
   * Says whether any of the moves has a place on a board.
   * @param {Step} step
   * @param {Thought[]} thoughts
   */
  #mark(step, thoughts) {
    return this.stage.mark(thoughts.flatMap((thought) => {
      const { role, candidates } = thought;
      const chosen = candidates.find((it) => it.move === thought.move) ?? { move: thought.move, value: null, visits: 0 };
      return [...new Set([chosen, ...candidates.slice(0, MOST_MARKS)])].flatMap((candidate) => {
        const move = step.position?.legal[role]?.find((legal) => legal.text === candidate.move);
        const look = { value: candidate.value, isBest: candidate === chosen, isGuess: isGuess(thought, candidate) };
        return move ? [{ ...look, move, click: () => this.play(step, role, move.text) }] : [];
      });
    }));
  }
}
