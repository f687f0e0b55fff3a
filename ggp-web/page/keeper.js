// Which match is open. It is kept in the address and in the browser, and a new one never destroys the last.

/** @import { Draft } from "./draft.js" */
/** @import { Child } from "./dom.js" */

import { link, pack, readAddress, replaceAddress, unpack } from "./address.js";
import { button, control, counted, fill, html, moment, notice, part } from "./dom.js";
import { Library } from "./library.js";
import { Match, isSaved } from "./match.js";
import { fields } from "./storage.js";

/** The name of the match that a replay begins as. */
const RECORDED = "recorded";
const UNKEPT = "The browser keeps no copy of this match. Only its link has it.";
const RETRY_MILLISECONDS = 1000;

export class Keeper {
  match = new Match();
  /** @type {Draft | undefined} */
  draft;
  /** @type {Library | undefined} */
  #library;
  /** The match as the address last had it. */
  #packed = "";
  #retry = 0;
  #earlier = control("earlier-matches", HTMLSelectElement);

  /**
   * @param {string} tokenPrefix How the hidden moves of this run of the server begin.
   * @param {() => void} changed Told when another match is open.
   */
  constructor(tokenPrefix, changed) {
    this.tokenPrefix = tokenPrefix;
    this.changed = changed;
    button("restart").addEventListener("click", () => this.start(this.match.rematch()));
    button("copy-link").addEventListener("click", () => this.#copyLink());
    this.#earlier.addEventListener("change", () => this.#reopen(this.#earlier.value));
  }

  /** Whether the match is the one that the sheet was recorded with, or has branched from it. */
  get isRecorded() {
    return this.match.id === RECORDED;
  }

  /**
   * Opens the match that an address has, or else the sheet's latest.
   * @param {Draft} draft
   * @param {string | null} packed
   */
  open(draft, packed) {
    const linked = packed === null ? null : unpack(packed);
    const isOpen = draft === this.draft && (packed === null || (isSaved(linked) && linked.id === this.match.id));
    if (isOpen) return this.#address();
    const library = (this.#library = new Library(draft.key, this.tokenPrefix));
    this.draft = draft;
    const latest = () => library.open(library.list()[0]?.id ?? new Match().id);
    // Every file has the same address, and the server may have been started again with another.
    const { file = draft.name } = fields(linked);
    const isOwn = isSaved(linked) && file === draft.name;
    this.#take(isOwn ? library.open(linked.id).load(linked) : draft.replay ? this.#recorded() : latest());
    if (packed === null || isOwn) return;
    if (!isSaved(linked)) return this.say(notice("error", "The match in this link is damaged, or cut short."));
    const anyway = { "Open it here": () => this.start(library.open(linked.id).load(linked), "") };
    this.say(notice("info", `The match in this link was played in ${file}, and not in ${draft.name}.`, anyway));
  }

  /**
   * Opens another match, in such a way that Undo or Back leads to this one.
   * @param {Match} match
   */
  start(match, reason = "This is a new match.") {
    const last = this.match;
    const hasMoves = last.start.branches.length > 0;
    if (hasMoves) history.pushState(null, "", location.hash);
    else this.#library?.leave(last);
    this.#take(match);
    if (hasMoves && reason) this.say(notice("info", reason, { Undo: () => this.start(last, "") }));
  }

  /** Goes to the start of the match that the sheet was recorded with. */
  replay() {
    this.start(this.#recorded(), "");
  }

  /** Writes the match to the address and to the storage, if it has changed. */
  keep() {
    if (this.#pack() === this.#packed) return;
    // The results have it, and looking through a tournament would crowd out the person's own matches.
    const isUnbranched = this.isRecorded && this.match.start.tree().length - 1 === this.draft?.replay?.line.length;
    if (!isUnbranched && !this.#library?.keep(this.match)) this.say(notice("warning", UNKEPT));
    this.#address();
  }

  /** @param {Child} [message] It stands beneath the board until the next one, or until a person moves. */
  say(message) {
    fill(part("match-note"), message);
  }

  /** @param {Match} match */
  #take(match) {
    [this.match, this.#packed] = [match, ""];
    this.say();
    this.keep();
    const others = this.#library?.list().filter(({ id, steps }) => id !== match.id && steps.length > 0) ?? [];
    const options = others.map(({ id, steps, time = 0 }) =>
      html("option", { value: id }, `${moment(time)}, ${counted(steps.length, "move")}`));
    fill(this.#earlier, html("option", { value: "" }, "Earlier matches"), ...options);
    this.#earlier.hidden = others.length === 0;
    this.changed();
  }

  /** @param {string} id */
  #reopen(id) {
    if (id && this.#library) this.start(this.#library.open(id), "");
  }

  /** With any branches that have been played from it. */
  #recorded() {
    const match = this.#library?.open(RECORDED) ?? new Match();
    match.start.playAll(this.draft?.replay?.line ?? []);
    return Object.assign(match, { at: match.start, seats: this.draft?.replay?.line[0]?.map(() => "") ?? [] });
  }

  #pack() {
    return pack({ ...this.match.save(true), file: this.draft?.path && this.draft.name });
  }

  #address() {
    this.#packed = this.#pack();
    clearTimeout(this.#retry);
    const { view, sheet } = readAddress();
    // The address may already have moved on to a sheet that is still being fetched.
    if (sheet !== this.draft?.id || replaceAddress(link(view, sheet, this.#packed))) return;
    this.#retry = window.setTimeout(() => this.#address(), RETRY_MILLISECONDS);
  }

  async #copyLink() {
    const isHidden = this.match.start.tree().some(({ joint }) => typeof joint === "string");
    const scope = isHidden ? "Its moves are hidden, so it opens only until this ggp web ends." : "It has the players and every branch.";
    const address = new URL(link("play", this.draft?.id, this.#pack()), location.href);
    const said = await navigator.clipboard.writeText(address.href).then(
      () => notice("info", `The link was copied. ${scope}`),
      () => notice("warning", "The browser did not allow copying. The link is in its address bar."));
    this.say(said);
  }
}
