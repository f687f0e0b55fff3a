// A plain text area, over a copy of its lines that has colours, numbers and diagnostics.

/** @import { Diagnostic } from "./api.js" */

import { control, html, part } from "./dom.js";

const TOKEN = /(;.*|[()]|[^\s();]+)/;
const KEYWORDS = new Set("<= role init true next does sees legal goal terminal base input not or distinct".split(" "));
/** Longer lines and sheets go without colours, to keep typing quick. */
const LONGEST_COLOURED = 400;
const MOST_COLOURED = 5000;

export class Editor {
  #area = control("text", HTMLTextAreaElement);
  #copy = part("lines");
  /** @type {string[]} */
  #lines = [];

  /** @param {(text: string) => void} edited */
  constructor(edited) {
    this.#area.addEventListener("input", () => {
      this.#mirror();
      edited(this.#area.value);
    });
    // The frame scrolls both layers together, so the text area must not do so by itself.
    this.#area.addEventListener("scroll", () => this.#area.scrollTo(0, 0));
  }

  /** @param {string} text */
  show(text) {
    if (text === this.#area.value) return;
    const { selectionStart, selectionEnd } = this.#area;
    this.#area.value = text;
    this.#area.setSelectionRange(selectionStart, selectionEnd);
    this.#mirror();
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    for (const line of this.#copy.querySelectorAll("[data-severity]")) {
      line.removeAttribute("data-severity");
      line.removeAttribute("data-message");
    }
    for (const { place, severity, message } of diagnostics.toReversed()) {
      const line = place && this.#copy.children[place[0] - 1];
      line?.setAttribute("data-severity", severity);
      line?.setAttribute("data-message", message);
    }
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
    this.#copy.querySelector(".sought")?.classList.remove("sought");
    this.#copy.children[line - 1]?.classList.add("sought");
    this.#copy.children[line - 1]?.scrollIntoView({ block: "center", inline: "start" });
  }

  /** Redraws only the lines that have changed. */
  #mirror() {
    const [old, lines] = [this.#lines, this.#area.value.split("\n")];
    const shared = Math.min(old.length, lines.length);
    let [top, bottom] = [0, 0];
    while (top < shared && old[top] === lines[top]) top++;
    while (top + bottom < shared && old.at(-1 - bottom) === lines.at(-1 - bottom)) bottom++;
    const changed = new Range();
    changed.setStart(this.#copy, top);
    changed.setEnd(this.#copy, old.length - bottom);
    changed.deleteContents();
    const fresh = new DocumentFragment();
    for (const line of lines.slice(top, lines.length - bottom)) {
      const isColoured = line.length <= LONGEST_COLOURED && lines.length <= MOST_COLOURED;
      fresh.append(html("div", {}, ...(isColoured ? line.split(TOKEN).map(colour) : [line])));
    }
    changed.insertNode(fresh);
    this.#lines = lines;
  }
}

/** @param {string} token */
function colour(token) {
  const byStart = { ";": "comment", "?": "variable", "(": "bracket", ")": "bracket" }[token.charAt(0)];
  const kind = byStart ?? (KEYWORDS.has(token.toLowerCase()) && "keyword");
  return kind ? html("span", { class: kind }, token) : token;
}
