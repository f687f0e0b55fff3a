// The Rules view: it checks the text as it changes, hands each sound version to the Play view, and saves.

/** @import { Diagnostic, Exploration, Fault } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Play } from "./play.js" */

import { Game, Latest, Refusal, call } from "./api.js";
import { button, counted, fill, html, notice, part, pause, prose } from "./dom.js";
import { Editor } from "./editor.js";

const TYPING_MILLISECONDS = 250;
const WATCHING_MILLISECONDS = 1000;

export class Rules {
  /** @type {Draft | undefined} */
  draft;
  /** @type {Game | undefined} The game of the text on show, until it has been explored. */
  #unexplored;
  /** @type {Diagnostic[]} */
  #warnings = [];
  #checking = new Latest();
  #exploring = new Latest();
  /** @type {Child} What became of the last save or revert. */
  #outcome;
  editor = new Editor((text) => {
    this.draft?.edit(text);
    this.#outcome = undefined;
    this.#check(TYPING_MILLISECONDS);
  });

  /**
   * @param {Play} play
   * @param {(view: string) => void} go
   */
  constructor(play, go) {
    this.play = play;
    this.go = go;
    button("save").addEventListener("click", () => this.#save());
    button("revert").addEventListener("click", () => this.#revert());
    button("download").addEventListener("click", () => this.#download());
    document.addEventListener("keydown", (event) => {
      if (part("rules").hidden || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (this.draft?.path) this.#save();
      else this.#download();
    });
  }

  /**
   * Shows a sheet. It is done when the game is loaded, or has failed to.
   * @param {Draft} draft
   */
  open(draft) {
    this.draft = draft;
    this.#outcome = undefined;
    this.play.close();
    this.#list([]);
    return this.#check(0);
  }

  /**
   * Follows the file on disk, for as long as the page is open.
   * @param {Draft} draft
   */
  async watch(draft) {
    for (; ; await pause(WATCHING_MILLISECONDS)) {
      const { text } = draft;
      if (!(await draft.refresh()) || draft !== this.draft) continue;
      if (draft.text === text) this.#showState();
      else this.#check(0);
    }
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
    this.#showState();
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
      const link = place && html("button", { class: "link", click: () => this.editor.reveal(...place) }, `Line ${place[0]}`);
      return html("li", { class: severity },
        html("div", { class: "bar" }, html("b", {}, severity), link),
        html("p", {}, ...prose(message)),
        excerpt && html("pre", {}, excerpt),
        ...remarks.map((remark) => html("p", { class: "muted" }, ...prose(remark))),
        fault && html("button", { click: () => this.#review(fault) }, "Open as a match"));
    };
    const problems = diagnostics.filter((diagnostic) => diagnostic.severity !== "note");
    fill(part("diagnostics"), ...diagnostics.map(item));
    this.editor.mark(problems);
    const count = part("problem-count");
    count.textContent = String(problems.length);
    count.hidden = problems.length === 0;
    count.classList.toggle("error", problems.some((problem) => problem.severity === "error"));
  }

  /** @param {Fault} fault */
  #review({ diagnostic, line }) {
    this.play.review(line, notice("warning", `Found in random play: ${diagnostic.message}.`), { atEnd: true });
    this.go("play");
  }

  #showState() {
    const { draft } = this;
    if (!draft) return;
    this.editor.show(draft.text);
    part("sheet-name").textContent = draft.name;
    part("saved").textContent = draft.isUnsaved ? "Not saved" : draft.path ? "Saved" : draft.isEdited ? "Edited" : "";
    button("save").hidden = !draft.path;
    button("save").disabled = !draft.isUnsaved;
    button("revert").disabled = !draft.isEdited;
    const choices = { "Keep my text": () => (draft.insist(), this.#showState()), "Load the file": () => this.#revert() };
    fill(part("rules-notices"), draft.failure && notice("warning", draft.failure), this.#outcome,
      draft.isOvertaken && notice("warning", `${draft.name} has changed on disk, and you have unsaved edits.`, choices),
      !draft.isKept && notice("warning", "The browser has no copy of your edits. Save or download them before you leave."));
  }

  async #save() {
    const fail = (/** @type {unknown} */ error) =>
      notice("error", `Not saved: ${error instanceof Refusal ? error.message : "ggp web is not answering"}.`);
    this.#outcome = await this.draft?.save().then(() => undefined, fail);
    this.#showState();
  }

  #revert() {
    const { draft } = this;
    if (!draft) return;
    const replace = (/** @type {string} */ text, /** @type {Child} */ message) => {
      draft.edit(text);
      this.#outcome = message;
      this.#check(0);
    };
    const { text } = draft;
    replace(draft.original, notice("info", "Your edits were put aside.", { Undo: () => replace(text, undefined) }));
  }

  #download() {
    const href = URL.createObjectURL(new Blob([this.draft?.text ?? ""], { type: "application/octet-stream" }));
    html("a", { href, download: this.draft?.name }).click();
    URL.revokeObjectURL(href);
  }
}
