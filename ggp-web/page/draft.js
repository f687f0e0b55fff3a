// The text of a sheet: as it was found, and as it has been edited. The browser keeps edits until they are saved.

import { call, callOnce, reason } from "./api.js";

/** Of the format in the browser's storage. */
const VERSION = 1;

export class Draft {
  /** The revision on disk from which the edits were made. */
  #revision = "";
  /** The revision on disk when it was last read. */
  #latest = "";
  /** Saving changes the revision, so a read that overlaps it is out of date. */
  #saves = 0;
  /** Why the file cannot be read, if it cannot. */
  failure = "";

  /**
   * @param {string} id What the address and the storage know it by.
   * @param {string} name The file's name.
   * @param {string} original
   * @param {string} [path] Only the server's file has one.
   */
  constructor(id, name, original, path) {
    this.id = id;
    this.name = name;
    this.original = this.text = original;
    this.path = path;
    this.key = `ggp draft ${VERSION} ${path ?? id}`;
    const { text, revision } = this.#stored();
    if (typeof text === "string") [this.text, this.#revision] = [text, String(revision)];
  }

  /** @returns {{ text?: unknown, revision?: unknown }} */
  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "{}") ?? {};
    } catch {
      // Storage is off, or damaged.
      return {};
    }
  }

  get isEdited() {
    return this.text !== this.original;
  }

  /** Whether the browser has a copy of any edits. Another tab may have put its own in their place. */
  get isKept() {
    return !this.isEdited || this.#stored().text === this.text;
  }

  /** Whether there is a file, and it lacks this text. It may have been deleted. */
  get isUnsaved() {
    return Boolean(this.path && (this.isEdited || this.failure));
  }

  /** Whether the file has changed under the edits. */
  get isOvertaken() {
    return this.isEdited && this.#revision !== this.#latest;
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    if (!this.isEdited) this.#revision = this.#latest;
    try {
      if (this.isEdited) localStorage.setItem(this.key, JSON.stringify({ text, revision: this.#revision }));
      else localStorage.removeItem(this.key);
    } catch {
      // Storage is off, or full, and `isKept` says so.
    }
  }

  /** Lets the edits replace what is now on disk, when they are saved. */
  insist() {
    this.#revision = this.#latest;
    this.edit(this.text);
  }

  /** Reads the file, and says whether it had changed. Its text replaces only text that has no edits. */
  async refresh() {
    const [saves, failure] = [this.#saves, this.failure];
    const reply = await call("file/read", { path: this.path, revision: this.#latest }).catch(reason);
    if (saves !== this.#saves || saves % 2 === 1) return false;
    this.failure = typeof reply === "string" ? reply : "";
    if (typeof reply === "string" || reply.text === null) return this.failure !== failure;
    const { revision, text } = reply;
    const isRestored = this.#latest === "" && this.#revision !== "";
    const hasEdits = isRestored || this.isEdited;
    [this.original, this.#latest] = [text, revision];
    if (hasEdits) this.edit(this.text);
    else [this.text, this.#revision] = [text, revision];
    return true;
  }

  async save() {
    const { text, path } = this;
    if (this.#saves % 2 === 1) return;
    this.#saves++;
    try {
      const { revision } = await callOnce("file/save", { path, revision: this.#revision, text });
      [this.original, this.#latest, this.failure] = [text, revision, ""];
      this.insist();
    } finally {
      this.#saves++;
    }
  }
}
