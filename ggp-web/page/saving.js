// What becomes of the text in the editor: saving it, putting it aside and getting it back, and conflicts with the disk.

/** @import { Aside, Draft } from "./draft.js" */
/** @import { Child } from "./dom.js" */

import { Latest, Refusal } from "./api.js";
import { differenceView } from "./difference.js";
import { button, counted, download, fill, html, moment, notice, part } from "./dom.js";

const CONFLICT = 409;

export class Saving {
  /** @type {Draft | undefined} */
  #draft;
  /** @type {{ isCurrent: () => boolean, message: Child } | undefined} What became of the last save or revert. */
  #outcome;
  #comparing = new Latest();

  /** @param {() => void} replaced Told when the draft has another text. */
  constructor(replaced) {
    this.replaced = replaced;
    button("save").addEventListener("click", () => this.#save());
    button("revert").addEventListener("click", () => this.#replace());
    button("download").addEventListener("click", () => this.#download());
    document.addEventListener("keydown", (event) => {
      if (part("rules").hidden || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (this.#draft?.path) this.#save();
      else this.#download();
    });
  }

  /** @param {Draft | undefined} draft */
  show(draft = this.#draft) {
    if (!draft) return;
    if (draft !== this.#draft || !this.#outcome?.isCurrent()) this.#outcome = undefined;
    this.#draft = draft;
    const isUnsaved = draft.isUnsaved || draft.isNew;
    part("sheet-name").textContent = draft.name;
    part("saved").textContent = isUnsaved ? "Not saved" : draft.path ? "Saved" : draft.isEdited ? "Edited" : "";
    button("save").hidden = !draft.path;
    button("save").disabled = !isUnsaved;
    button("revert").hidden = Boolean(draft.replay);
    button("revert").disabled = !draft.isEdited;
    button("edit-copy").hidden = !draft.replay;
    const choices = { "Keep my text": () => this.#insist(), "Load the file": () => this.#replace() };
    fill(part("rules-notices"), draft.failure && notice("warning", draft.failure), this.#outcome?.message,
      draft.isOvertaken && notice("warning", `${draft.name} has changed on disk, and you have unsaved edits.`, choices),
      !draft.isKept && notice("warning", "The browser has no copy of your edits. Save or download them before you leave."));
    this.#showDifference(draft);
    const { aside } = draft;
    fill(part("aside-list"), ...aside.map((earlier) => this.#item(draft, earlier)));
    part("aside").hidden = aside.length === 0;
  }

  /** @param {Draft} draft */
  #showDifference({ isOvertaken, original, text }) {
    part("conflict").hidden = !isOvertaken;
    if (!isOvertaken) return this.#comparing.cancel();
    this.#comparing.run(
      async (signal) => fill(part("difference"), ...(await differenceView(original, text, signal))),
      (reason) => fill(part("difference"), notice("error", reason)));
  }

  /**
   * @param {Draft} draft
   * @param {Aside} earlier
   */
  #item(draft, earlier) {
    return html("li", { class: "bar" },
      html("span", {}, `${moment(earlier.time)}, ${counted(earlier.text.trimEnd().split("\n").length, "line")}`),
      html("button", { class: "quiet", click: () => (draft.discard(earlier), this.show()) }, "Discard"),
      html("button", { click: () => this.#replace(earlier) }, "Restore"));
  }

  /** @param {Child} message It lasts until the next edit, or until the edits are gone. */
  #say(message) {
    const edits = () => this.#draft?.isEdited && this.#draft.text;
    const then = edits();
    this.#outcome = { isCurrent: () => edits() === then, message };
    this.show();
  }

  async #save() {
    const draft = this.#draft;
    try {
      await draft?.save();
      this.#say(undefined);
    } catch (error) {
      const isConflict = error instanceof Refusal && error.status === CONFLICT;
      if (isConflict && (await draft?.refresh())) this.replaced();
      const cause = error instanceof Refusal ? error.message : "ggp web did not answer";
      // A conflict has its own notice, which goes when it is settled.
      this.#say(!isConflict && notice("error", `It was not saved: ${cause}.`));
    }
  }

  #insist() {
    const isAside = this.#draft?.insist();
    this.#say(!isAside && notice("warning", "The browser has no room for the text on disk, so saving replaces it for good."));
  }

  /** @param {Aside} [earlier] */
  #replace(earlier) {
    const draft = this.#draft;
    const hadEdits = draft?.isEdited;
    if (!draft?.replace(earlier)) {
      return this.#say(notice("error", "The browser has no room to put your edits aside, so they are still here."));
    }
    this.replaced();
    const [last] = draft.aside;
    this.#say(hadEdits && notice("info", "Your edits were put aside.", { Undo: () => this.#replace(last) }));
  }

  #download() {
    if (this.#draft) download(this.#draft.name, this.#draft.text);
  }
}
