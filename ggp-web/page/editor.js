// A plain text area, over a copy of its lines that has colours, numbers and diagnostics. Only the lines in view are
// copied, so that the copy costs the same in a sheet of any length.

/** @import { Diagnostic } from "./api.js" */

import { control, html, part } from "./dom.js";

const PREFIX = { token: /(;.*|[()]|[^\s();]+)/, comment: /^;/, variable: /^\?/ };
const INFIX = { token: /(%.*|[()]|:-|::|==>|\w+)/, comment: /^%/, variable: /^[A-Z_]/ };
const KEYWORDS = new Set("<= :- :: ==> role init true next does sees legal goal terminal base input not or distinct".split(" "));
/** A longer line goes without colours. */
const LONGEST_COLOURED = 400;
/** As in the style sheet. */
const LINE_PIXELS = 21;
/** The lines that are copied above and below those in view, so that scrolling does not outrun them. */
const SPARE_LINES = 30;

export class Editor {
  #area = control("text", HTMLTextAreaElement);
  #frame = part("editor");
  #paper = part("paper");
  /** @type {string[]} */
  #lines = [];
  /** @type {Map<number | undefined, Diagnostic>} The first of each line, from 1. */
  #diagnostics = new Map();
  #sought = 0;
  #syntax = PREFIX;
  /** @type {string[]} What each line of the copy shows, so that only those that change are made again. */
  #drawn = [];

  /** @param {(text: string) => void} edited */
  constructor(edited) {
    this.#area.addEventListener("input", () => {
      const text = this.#area.value;
      this.#take(text);
      edited(text);
    });
    // The frame scrolls both layers together, so the text area must not do so by itself.
    this.#area.addEventListener("scroll", () => this.#area.scrollTo(0, 0));
    this.#frame.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#frame);
  }

  /**
   * @param {string} text
   * @param {boolean} isReadOnly
   */
  show(text, isReadOnly) {
    this.#area.readOnly = isReadOnly;
    if (text === this.#area.value) return;
    const { selectionStart, selectionEnd } = this.#area;
    this.#area.value = text;
    this.#area.setSelectionRange(selectionStart, selectionEnd);
    this.#paper.style.width = "";
    this.#take(text);
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    this.#diagnostics = new Map(diagnostics.toReversed().map((diagnostic) => [diagnostic.place?.[0], diagnostic]));
    this.#draw();
  }

  /**
   * Puts the caret at a place, and brings it into view.
   * @param {number} line From 1.
   * @param {number} column In characters, from 1.
   */
  reveal(line, column = 1) {
    const above = this.#lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    const at = above + [...(this.#lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(at, at);
    this.#sought = line;
    this.#frame.scrollTo(0, line * LINE_PIXELS - this.#frame.clientHeight / 2);
    this.#frame.scrollIntoView({ block: "nearest" });
    this.#draw();
  }

  /** @param {string} text */
  #take(text) {
    const lines = text.split("\n");
    // The marks would be beside other lines than their own.
    if (lines.length !== this.#lines.length) [this.#diagnostics, this.#sought] = [new Map(), 0];
    this.#lines = lines;
    this.#syntax = /^\s*\w/.test(lines.find((line) => /^\s*[^\s;%]/.test(line)) ?? "") ? INFIX : PREFIX;
    this.#paper.style.height = `${(lines.length + 3) * LINE_PIXELS}px`;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight, clientWidth } = this.#frame;
    // A new width has the browser lay out all the text again, so it grows by large steps.
    if (this.#area.scrollWidth > this.#area.clientWidth) this.#paper.style.width = `${this.#area.scrollWidth + clientWidth / 2}px`;
    const first = Math.max(Math.floor(scrollTop / LINE_PIXELS) - SPARE_LINES, 0);
    const lines = this.#lines.slice(first, Math.ceil((scrollTop + clientHeight) / LINE_PIXELS) + SPARE_LINES);
    const copy = part("lines");
    copy.style.marginTop = `${first * LINE_PIXELS}px`;
    while (copy.children.length > lines.length) copy.lastChild?.remove();
    this.#drawn = lines.map((line, nth) => {
      const number = first + nth + 1;
      const { severity, message } = this.#diagnostics.get(number) ?? {};
      const marks = { "data-number": number, "data-severity": severity, "data-message": message, class: number === this.#sought && "sought" };
      const look = JSON.stringify([line, marks, this.#syntax === PREFIX]);
      if (look === this.#drawn[nth]) return look;
      const tokens = line.length <= LONGEST_COLOURED ? line.split(this.#syntax.token).map((it) => colour(it, this.#syntax)) : [line];
      const [old, fresh] = [copy.children[nth], html("div", marks, ...tokens)];
      if (old) old.replaceWith(fresh);
      else copy.append(fresh);
      return look;
    });
  }
}

/**
 * @param {string} token
 * @param {typeof PREFIX} syntax
 */
function colour(token, { comment, variable }) {
  const kinds = { comment, variable, bracket: /^[()]/ };
  const kind = Object.entries(kinds).find(([, start]) => start.test(token))?.[0] ?? (KEYWORDS.has(token.toLowerCase()) && "keyword");
  return kind ? html("span", { class: kind }, token) : token;
}
