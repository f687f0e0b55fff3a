// The server's routes, and the shapes of its replies.

/**
 * @typedef {{ name: string, about: string, options: string[], takes_percepts: boolean }} AgentInfo
 * @typedef {{ file: { name: string, path: string } | null, opening: string | null, agents: AgentInfo[],
 *   games: { name: string, about: string, text: string }[], results: string[], token_prefix: string }} Site
 *
 * @typedef {{ severity: string, message: string, place: [number, number] | null, excerpt: string,
 *   remarks: string[] }} Diagnostic
 * @typedef {{ diagnostic: Diagnostic, line: string[][] }} Fault
 * @typedef {{ matches: number, faults: Fault[], engine: string, ungrounded: Diagnostic | null }} Exploration
 *
 * @typedef {{ name: string, kind: string, owner: number | null }} Content
 * @typedef {[number, number]} Point
 * @typedef {{ number: number, address: string[], at: Point, shape: string }} Cell
 * @typedef {{ cells: Cell[], labels: { at: Point, text: string }[], contents: Content[], perceived: boolean,
 *   strokes: { kind: string, ends: Point[], role: number | null }[] }} Board
 * @typedef {{ sheet: string, roles: string[], chance: number | null, has_percepts: boolean, boards: Board[],
 *   waiting_moves: string[] }} Loaded
 *
 * @typedef {{ text: string, at?: { board: number, cell: number, content: string } }} Fact
 * @typedef {{ text: string, board: number, places: number[][], lands: number[] }} Move
 * @typedef {"nothing" | "everything" | number} View
 * @typedef {string[] | string} Joint A move for each role, or a token that stands for them.
 * @typedef {{ facts: Fact[] | null, percepts: Fact[] | null, legal: (Move[] | null)[], goals: number[][] | null,
 *   invalid_score: string | null, terminal: boolean, turn: number | null,
 *   deciding: { cells: number[], lines: Point[][] }[] | null }} Position
 * @typedef {{ role: number, agent: string, move: string, values: number[], solved: boolean, playouts: number,
 *   depth: number | null, candidates: { move: string, value: number | null, visits: number }[],
 *   line: string[][], shortfall: string | null }} Thought
 * @typedef {{ move: string, forced: boolean, lapsed: boolean, percepts: string[], thought: Thought | null }} Deed
 *
 * @typedef {{ line: number, text: string, met: boolean, answer: Answer | null, branches: Condition[][] }} Condition
 * @typedef {{ line: number, text: string, bindings: [string, string][], conditions: Condition[],
 *   cut_short: boolean }} Attempt
 * @typedef {{ claim: string, step: number, holds: boolean, since: number | null, instead: string[], reason: string,
 *   rules: Attempt[], omitted: number }} Answer
 *
 * @typedef {{ id: string, game: string, number: number, steps: number, ending: string, fault: string | null,
 *   seats: { role: string, agent: string, goal: number }[] }} Listing
 * @typedef {{ match: Listing, text: string, line: string[][], lapses: (string | null)[][] }} Replay
 * @typedef {{ html: string, games: string[], agents: string[], matches: Listing[], first: number, size: number,
 *   total: number, more: boolean }} Report
 *
 * @typedef {{ old: [number, number], new: [number, number] }} Change Lines from 0, up to but without the second.
 * @typedef {{ ready: boolean, busy: boolean, run: { running: boolean, seconds: number, matches: number,
 *   curve: { seconds: number, score: number, matches: number }[], failure: string | null } }} TrainingStatus
 *
 * @typedef {{
 *   "site": Site,
 *   "file/read": { revision: string, text: string | null, exists: boolean },
 *   "file/save": { revision: string },
 *   "rules/check": { diagnostics: Diagnostic[] },
 *   "rules/compare": { changes: Change[] },
 *   "rules/load": Loaded,
 *   "rules/explore": Exploration,
 *   "play/position": Position,
 *   "play/history": { steps: (Deed | null)[][], terminal: boolean },
 *   "play/step": { waiting: number, joint: null, thoughts: [] } | { waiting: null, joint: Joint, thoughts: Thought[] },
 *   "play/think": Thought,
 *   "play/why": Answer,
 *   "play/record": { record: object },
 *   "agents/check": {},
 *   "train/start": TrainingStatus,
 *   "train/status": TrainingStatus,
 *   "train/stop": {},
 *   "train/file": { text: string },
 *   "results/report": Report,
 *   "results/replay": Replay,
 * }} Replies
 */

import { part, pause } from "./dom.js";

const GONE = 410;
const RETRY_MILLISECONDS = 1000;

/** The requests that are waiting to be sent again. */
let retrying = 0;

/** The server would not do what was asked. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{ error: Diagnostic, step: number | null, role: number | null }} reply
   */
  constructor(status, { error: diagnostic, step, role }) {
    super([diagnostic.message, diagnostic.excerpt, ...diagnostic.remarks].filter(Boolean).join("\n"));
    this.status = status;
    this.diagnostic = diagnostic;
    this.step = step;
    this.role = role;
  }
}

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Asks the server once. Aborting `signal` also ends the work there.
 * @template {keyof Replies} R
 * @param {R} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[R]>}
 */
export async function callOnce(route, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/v1/${route}`, { ...request, signal });
  const reply = await response.json();
  part("offline").hidden = true;
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(response.status, reply);
  return reply;
}

/**
 * Asks the server, and waits for it if it has gone away.
 * @type {typeof callOnce}
 */
export async function call(route, body, signal) {
  for (;;) {
    try {
      return await callOnce(route, body, signal);
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted) throw error;
      part("offline").hidden = false;
      retrying++;
      await pause(RETRY_MILLISECONDS);
      // Nothing else would find out that the server is back.
      if (--retrying === 0 && signal?.aborted) part("offline").hidden = true;
    }
  }
}

/** A sheet that the server has loaded. */
export class Game {
  /**
   * @param {{ name: string, text: string }} sheet
   * @param {Loaded} loaded
   */
  constructor(sheet, { sheet: id, roles, chance, has_percepts, boards, waiting_moves }) {
    this.sheet = sheet;
    this.id = id;
    this.roles = roles;
    this.chance = chance;
    /** The roles that have a player. */
    this.players = [...roles.keys()].filter((role) => role !== chance);
    this.hasPercepts = has_percepts;
    this.boards = boards;
    this.waitingMoves = waiting_moves;
    /** The start of the name of a file that belongs to this game. */
    this.stem = sheet.name.replace(/\.\w+$/, "");
  }

  /**
   * Whether a role that has these moves has anything to do but wait.
   * @param {Move[] | null | undefined} moves
   */
  hasASay(moves) {
    return moves?.some((move) => moves.length > 1 || !this.waitingMoves.includes(move.text)) ?? false;
  }

  /**
   * Asks about this game, and loads it again if the server has forgotten it.
   * @template {keyof Replies} R
   * @param {R} route
   * @param {object} body
   * @param {AbortSignal} [signal]
   */
  async ask(route, body, signal) {
    try {
      return await call(route, { ...body, sheet: this.id }, signal);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === GONE)) throw error;
      this.id = (await call("rules/load", this.sheet, signal)).sheet;
      return call(route, { ...body, sheet: this.id }, signal);
    }
  }
}

/** Work of which only the latest piece matters. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  /**
   * Cancels the piece before, and starts `work`. Only a piece that was not cancelled reports its failure.
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {(reason: string, error: unknown) => void} fail
   */
  async run(work, fail) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) fail(reason(error), error);
    }
  }
}
