// The matches that the browser keeps for one sheet.

/** @import { Saved } from "./match.js" */

import { Match, isSaved } from "./match.js";
import { keysStartingWith, store, stored } from "./storage.js";

/** The number is the version of the format. */
const PREFIX = "ggp match 1 ";
/** For all sheets together. The rest of the storage is left for edits. */
const MOST_MATCHES = 100;
const MOST_CHARACTERS = 2_000_000;

export class Library {
  /**
   * @param {string} sheet What the storage knows the sheet by.
   * @param {string} tokenPrefix How the hidden moves of this run of the server begin.
   */
  constructor(sheet, tokenPrefix) {
    this.prefix = `${PREFIX}${JSON.stringify(sheet)} `;
    this.tokenPrefix = tokenPrefix;
  }

  /** Those that can be opened, the latest first. */
  list() {
    return latestFirst(this.prefix).map(({ saved }) => saved).filter((saved) => !this.#isGone(saved));
  }

  /**
   * The match of this name, which is new if there is none.
   * @param {string} id
   */
  open(id) {
    const saved = stored(this.prefix + id);
    return isSaved(saved) ? new Match(id).load(saved) : new Match(id);
  }

  /**
   * Says whether the browser took it. Moves that another tab has made in it are kept too.
   * @param {Match} match
   */
  keep(match) {
    const key = this.prefix + match.id;
    const saved = stored(key);
    if (isSaved(saved)) match.graft(saved);
    else this.#makeRoom();
    return store(key, match.save(false));
  }

  /**
   * Forgets a match, unless it has moves.
   * @param {Match} match
   */
  leave({ id }) {
    if (!this.open(id).start.next) store(this.prefix + id);
  }

  /**
   * Whether all its moves were hidden in an earlier run of the server.
   * @param {Saved} saved
   */
  #isGone({ steps }) {
    return steps.length > 0 && steps.every(([, joint]) => typeof joint === "string" && !joint.startsWith(this.tokenPrefix));
  }

  /** Drops the matches of any sheet that are gone, and the oldest past the limits. Those without moves are not counted. */
  #makeRoom() {
    let [count, characters] = [0, 0];
    for (const { key, saved } of latestFirst(PREFIX)) {
      if (this.#isGone(saved)) {
        store(key);
        continue;
      }
      count += Math.min(saved.steps.length, 1);
      characters += JSON.stringify(saved).length;
      if (count >= MOST_MATCHES || characters > MOST_CHARACTERS) store(key);
    }
  }
}

/** @param {string} prefix */
function latestFirst(prefix) {
  const entries = keysStartingWith(prefix).flatMap((key) => {
    const saved = stored(key);
    return isSaved(saved) ? [{ key, saved }] : [];
  });
  return entries.sort((a, b) => (b.saved.time ?? 0) - (a.saved.time ?? 0));
}
