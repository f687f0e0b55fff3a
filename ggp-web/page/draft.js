// The text of a sheet: as it was found, and as it has been edited. The browser keeps edits until they are saved, and
// all tabs share them.

/** @import { Replay } from "./api.js" */
/** @typedef {{ text: string, revision: string, time: number }} Aside An earlier text, with the revision it came from. */

import { call, callOnce, reason } from "./api.js";
import { fields, store, stored } from "./storage.js";

/** The numbers are the versions of the formats. */
const EDITS = "ggp draft 1 ";
const ASIDE = "ggp aside 1 ";
const MOST_ASIDE = 10;

export class Draft {
  /** The revision on disk from which the edits were made. */
  #revision = "";
  /** The revision on disk when it was last read. */
  #latest = "";
  /** Saving changes the revision, so a read that overlaps it is out of date. */
  #saves = 0;
  /** @type {string | undefined} The edits in the storage, when this tab last read or wrote them. */
  #known;
  /** Whether the storage had no room for the last edit. */
  #isOnlyHere = false;
  /** Why the file cannot be read, if it cannot. */
  failure = "";
  /** Whether the file is yet to be made. */
  isNew = false;

  /**
   * @param {string} id What the address knows it by.
   * @param {string} name The file's name.
   * @param {string} original
   * @param {{ path?: string, key?: string, replay?: Replay }} [origin] Only the server's file has a path. The key is
   *   what the storage knows it by. The rules of a replay cannot be edited.
   */
  constructor(id, name, original, { path, key = path ?? id, replay } = {}) {
    this.id = id;
    this.name = name;
    this.original = this.text = original;
    this.path = path;
    this.key = key;
    this.replay = replay;
    this.#adopt();
  }

  /** The edits in the storage. */
  #stored() {
    const { text, revision } = fields(stored(EDITS + this.key));
    return typeof text === "string" && !this.replay ? { text, revision: String(revision) } : undefined;
  }

  /** Takes the edits in the storage, and says whether there are any. */
  #adopt() {
    const edits = this.#stored();
    this.#known = edits?.text;
    if (edits) [this.text, this.#revision] = [edits.text, edits.revision];
    return edits !== undefined;
  }

  get isEdited() {
    return this.text !== this.original;
  }

  /** Whether the browser has a copy of any edits. */
  get isKept() {
    return !this.isEdited || this.#stored()?.text === this.text;
  }

  /** Whether there is a file, and it lacks this text. It may have been deleted. */
  get isUnsaved() {
    return Boolean(this.path && (this.isEdited || this.failure));
  }

  /** Whether the file has changed under the edits. */
  get isOvertaken() {
    return this.isEdited && this.#revision !== this.#latest;
  }

  /**
   * The texts that were put aside, the latest first.
   * @returns {Aside[]}
   */
  get aside() {
    const list = stored(ASIDE + this.key);
    return Array.isArray(list) ? list.filter((entry) => typeof fields(entry).text === "string") : [];
  }

  /** @param {string} text */
  edit(text) {
    const unseen = this.#stored();
    // Edits that another tab made while this one slept are put aside before they are replaced.
    const mayReplace = !unseen || unseen.text === this.#known || this.#putAside(unseen);
    this.text = text;
    if (!this.isEdited) this.#revision = this.#latest;
    const edits = this.isEdited ? { text, revision: this.#revision } : undefined;
    this.#isOnlyHere = !(mayReplace && store(EDITS + this.key, edits));
    if (!this.#isOnlyHere) this.#known = edits?.text;
  }

  /**
   * Puts any edits aside, and takes an earlier text or else the original. It does nothing if the browser has no room.
   * @param {Aside} [earlier]
   */
  replace(earlier) {
    if (this.isEdited && !this.#putAside({ text: this.text, revision: this.#revision })) return false;
    // The file may have changed since, which is then a conflict.
    this.#revision = earlier?.revision ?? this.#latest;
    this.edit(earlier?.text ?? this.original);
    if (earlier && this.isKept) this.discard(earlier);
    return true;
  }

  /** @param {Aside} earlier */
  discard({ text }) {
    const rest = this.aside.filter((entry) => entry.text !== text);
    store(ASIDE + this.key, rest.length > 0 ? rest : undefined);
  }

  /** @param {{ text: string, revision: string }} edits */
  #putAside(edits) {
    const others = this.aside.filter((entry) => entry.text !== edits.text);
    return store(ASIDE + this.key, [{ ...edits, time: Date.now() }, ...others].slice(0, MOST_ASIDE));
  }

  /** Lets the edits replace what is now on disk when they are saved, and says whether that could be put aside. */
  insist() {
    const isAside = this.#putAside({ text: this.original, revision: this.#latest });
    this.#revision = this.#latest;
    this.edit(this.text);
    return isAside;
  }

  /**
   * Takes what another tab has done, and says whether that concerns this sheet.
   * @param {string | null} key What has changed in the storage.
   */
  async follow(key) {
    if (key !== EDITS + this.key) return key === ASIDE + this.key;
    if (this.#isOnlyHere && this.isEdited) return true;
    const shared = this.#known;
    // This cannot wait for the server, since a key in the editor's older text would overwrite the newer.
    if (this.#adopt()) return true;
    if (this.path) await this.refresh();
    // The other tab has saved the edits, or put them aside.
    if (!this.#stored() && this.text === shared) [this.text, this.#revision] = [this.original, this.#latest];
    return true;
  }

  /** Reads the file, and says whether it had changed. Its text replaces only text that has no edits. */
  async refresh() {
    const [saves, failure] = [this.#saves, this.failure];
    const reply = await call("file/read", { path: this.path, revision: this.#latest }).catch(reason);
    if (saves !== this.#saves || saves % 2 === 1) return false;
    this.failure = typeof reply === "string" ? reply : "";
    if (typeof reply === "string" || reply.text === null) return this.failure !== failure;
    const { revision, text, exists } = reply;
    const isRestored = this.#latest === "" && this.#revision !== "";
    const hasEdits = (isRestored || this.isEdited) && this.text !== text;
    [this.original, this.#latest, this.isNew] = [text, revision, !exists];
    if (!hasEdits) [this.text, this.#revision] = [text, revision];
    if (this.#stored()?.text === text) store(EDITS + this.key);
    return true;
  }

  async save() {
    const { text, path } = this;
    if (this.#saves % 2 === 1) return;
    this.#saves++;
    try {
      const { revision } = await callOnce("file/save", { path, revision: this.#revision, text });
      [this.original, this.#latest, this.#revision, this.failure, this.isNew] = [text, revision, revision, "", false];
      this.edit(this.text);
    } finally {
      this.#saves++;
    }
  }
}
