// The sheets that an address can name: the server's file, the bundled games, and those that tournaments recorded.

/** @import { Site } from "./api.js" */

import { call } from "./api.js";
import { Draft } from "./draft.js";

/** How the first version of addresses named a replay. Edits of its rules are stored under that name. */
const FIRST_NAME = "match-";

/**
 * @param {"replay" | "copy"} kind A copy can be edited.
 * @param {string} results The file's path.
 * @param {string} id The match's.
 */
export const recordedSheet = (kind, results, id) => [kind, results, id].map(encodeURIComponent).join("/");

export class Sheets {
  /** @param {Site} site */
  constructor({ file, games, results, opening }) {
    this.results = results;
    this.file = file ? new Draft("file", file.name, "", { path: file.path }) : undefined;
    const bundled = games.map((game) => new Draft(game.name, `${game.name}.kif`, game.text));
    this.all = this.file ? [this.file, ...bundled] : bundled;
    /** The one to open if the address names none. */
    this.usual = this.file ?? bundled.find((draft) => draft.id === opening);
  }

  /**
   * Gives nothing if there is no such sheet, and fails if a recorded one cannot be read.
   * @param {string} id
   * @returns {Promise<Draft | undefined>}
   */
  async find(id) {
    const known = this.all.find((draft) => draft.id === id);
    if (known) return known;
    if (id.startsWith(FIRST_NAME)) {
      const match = decodeURIComponent(id.slice(FIRST_NAME.length));
      const found = await Promise.allSettled(this.results.map((_, results) => call("results/replay", { results, id: match })));
      return this.find(recordedSheet("replay", this.results[found.findIndex((it) => it.status === "fulfilled")] ?? "", match));
    }
    const [kind, path = "", match = ""] = id.split("/").map(decodeURIComponent);
    if (kind !== "replay" && kind !== "copy") return undefined;
    if (!this.results.includes(path)) throw new Error("ggp web was not started with the results that have this match");
    const replay = await call("results/replay", { results: this.results.indexOf(path), id: match });
    const draft = kind === "replay" ? new Draft(id, `${replay.match.game} (as recorded)`, replay.text, { replay })
      : new Draft(id, `${replay.match.game} (copy).kif`, replay.text, { key: FIRST_NAME + encodeURIComponent(match) });
    // Looking through a tournament would otherwise fill the menu.
    this.all = [...this.all.filter((other) => !other.replay), draft];
    return draft;
  }
}
