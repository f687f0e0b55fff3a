// The Rules view: it checks the text as it changes, and hands each sound version to the Play view.

/** @import { Diagnostic, Exploration, Fault } from "./api.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Play } from "./play.js" */

import { Game, Latest, Refusal, call } from "./api.js";
import { lineNow } from "./difference.js";
import { counted, fill, html, notice, part, pause, prose } from "./dom.js";
import { Editor } from "./editor.js";
import { Saving } from "./saving.js";

const TYPING_MILLISECONDS = 250;
const WATCHING_MILLISECONDS = 1000;

export class Rules {
  /** @type {Draft | undefined} */
  draft;
  /** @type {Game | undefined} The game of the text on show, until it has been explored. */
  #unexplored;
  /** @type {Diagnostic[]} */
  #warnings = [];
  /** The text that was last sent to be checked. */
  #checked = "";
  #checking = new Latest();
  #exploring = new Latest();
  #saving = new Saving(() => this.#check(0));
  #editor = new Editor((text) => {
    this.draft?.edit(text);
    this.#check(TYPING_MILLISECONDS);
  });

  /**
   * @param {Play} play
   * @param {(view: string) => void} go
   */
  constructor(play, go) {
    this.play = play;
    this.go = go;
  }

  /**
   * @param {Draft} draft
   */
  open(draft) {
    this.draft = draft;
    this.play.close();
    this.#list([]);
    this.#check(0);
  }

  /**
   * Follows the file on disk, for as long as the page is open.
   * @param {Draft} draft
   */
  async watch(draft) {
    for (; ; await pause(WATCHING_MILLISECONDS)) await this.catchUp(draft, () => draft.refresh());
  }

  /**
   * Shows what has happened to a sheet outside this editor.
   * @param {Draft} draft
   * @param {() => Promise<boolean>} update Says whether anything has.
   */
  async catchUp(draft, update) {
    if (!(await update()) || draft !== this.draft) return;
    if (draft.text === this.#checked) this.#saving.show(draft);
    else this.#check(TYPING_MILLISECONDS);
  }

  /**
   * @param {number} line
   * @param {string} text The version of the sheet that the line is of, which may be older than the editor's.
   */
  async reveal(line, text) {
    this.#editor.reveal(await lineNow(line, text, this.draft?.text ?? text));
  }

  /** Random play is costly, and so waits until the view is on show. */
  wake() {
    const game = this.#unexplored;
    if (!game || part("rules").hidden) return;
    this.#unexplored = undefined;
    this.#say("No errors. Looking for faults in random play…");
    this.#exploring.run(
      async (signal) => this.#explored(await game.ask("rules/explore", {}, signal)),
      (message, error) => this.#failed(message, error));
  }

  /** @param {number} delay */
  async #check(delay) {
    if (!this.draft) return;
    const sheet = { name: this.draft.name, text: this.draft.text };
    this.#unexplored = undefined;
    this.#exploring.cancel();
    this.#checked = sheet.text;
    this.#editor.show(sheet.text, Boolean(this.draft.replay));
    this.#saving.show(this.draft);
    this.#say("Checking…");
    await this.#checking.run(async (signal) => {
      await pause(delay);
      this.#warnings = [];
      const { diagnostics } = await call("rules/check", sheet, signal);
      const errors = diagnostics.filter((diagnostic) => diagnostic.severity === "error");
      this.#list(diagnostics);
      if (errors.length > 0) return this.#refuse(`The rules have ${counted(errors.length, "error")}.`);
      this.#warnings = diagnostics;
      this.#say("No errors. Loading the game…");
      this.#unexplored = new Game(sheet, await call("rules/load", sheet, signal));
      this.play.open(this.#unexplored);
      this.wake();
    }, (message, error) => this.#failed(message, error));
  }

  /** @param {Exploration} exploration */
  #explored({ matches, faults, engine, ungrounded }) {
    const found = faults.length > 0 ? counted(faults.length, "fault") : "no faults";
    const isUnplayable = faults.some((fault) => fault.diagnostic.severity === "error");
    const lead = isUnplayable ? "Play passes a limit:" : "No errors, and";
    this.#say(`${lead} ${found} in ${counted(matches, "random match", "random matches")} on the ${engine}.`);
    const note = ungrounded ? [{ ...ungrounded, severity: "note" }] : [];
    this.#list([...faults.map((fault) => fault.diagnostic), ...this.#warnings, ...note], faults);
  }

  /**
   * @param {string} message
   * @param {unknown} error
   */
  #failed(message, error) {
    const plain = { severity: "error", message, place: null, excerpt: "", remarks: [] };
    this.#list([error instanceof Refusal ? error.diagnostic : plain, ...this.#warnings]);
    this.#refuse("The rules cannot be played.");
    // The compiler may yet take what was too slow for the interpreter.
    part("verdict").append(" ", html("button", { class: "link", click: () => this.#check(0) }, "Try again"));
  }

  /** @param {string} verdict */
  #refuse(verdict) {
    this.#say(verdict);
    const older = part("table").hidden ? "" : " This match follows the last version that could be played.";
    this.play.warn(notice("error", verdict + older, { "Show the errors": () => this.go("rules") }));
  }

  /** @param {string} verdict */
  #say(verdict) {
    part("verdict").textContent = verdict;
  }

  /**
   * @param {Diagnostic[]} diagnostics
   * @param {Fault[]} faults Those of them that have a match.
   */
  #list(diagnostics, faults = []) {
    const item = (/** @type {Diagnostic} */ diagnostic) => {
      const { severity, message, place, excerpt, remarks } = diagnostic;
      const fault = faults.find((known) => known.diagnostic === diagnostic);
      const link = place && html("button", { class: "link", click: () => this.#editor.reveal(...place) }, `Line ${place[0]}`);
      return html("li", { class: severity },
        html("div", { class: "bar" }, html("b", {}, severity), link),
        html("p", {}, ...prose(message)),
        excerpt && html("pre", {}, excerpt),
        ...remarks.map((remark) => html("p", { class: "muted" }, ...prose(remark))),
        fault && html("button", { click: () => this.#review(fault) }, "Open as a match"));
    };
    const problems = diagnostics.filter((diagnostic) => diagnostic.severity !== "note");
    fill(part("diagnostics"), ...diagnostics.map(item));
    this.#editor.mark(problems);
    const count = part("problem-count");
    count.textContent = String(problems.length);
    count.hidden = problems.length === 0;
    count.classList.toggle("error", problems.some((problem) => problem.severity === "error"));
  }

  /** @param {Fault} fault */
  #review({ diagnostic, line }) {
    this.play.review(line, notice("warning", `Found in random play: ${diagnostic.message}.`));
    this.go("play");
  }
}
