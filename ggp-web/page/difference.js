// How two versions of a sheet differ.

import { call } from "./api.js";
import { counted, html } from "./dom.js";

const MOST_LINES = 400;

/**
 * The lines that only one of the two has, beneath the number of the line in `mine` where they belong.
 * @param {string} theirs
 * @param {string} mine
 * @param {AbortSignal} signal
 */
export async function differenceView(theirs, mine, signal) {
  const { changes } = await call("rules/compare", { old: theirs, new: mine }, signal);
  const [theirLines, myLines] = [theirs.split("\n"), mine.split("\n")];
  /** @type {["p" | "del" | "ins", string[]][]} */
  const runs = changes.flatMap((change) => [
    ["p", [`Line ${change.new[0] + 1}`]], ["del", theirLines.slice(...change.old)], ["ins", myLines.slice(...change.new)],
  ]);
  const lines = runs.flatMap(([tag, texts]) => texts.map((text) => ({ tag, text })));
  const rest = lines.length > MOST_LINES && html("p", {}, `And ${counted(lines.length - MOST_LINES, "more line")}`);
  return [...lines.slice(0, MOST_LINES).map(({ tag, text }) => html(tag, {}, text)), rest];
}

/**
 * Where a line of an earlier text is now, or else the place where it was.
 * @param {number} line From 1.
 * @param {string} earlier
 * @param {string} now
 */
export async function lineNow(line, earlier, now) {
  if (earlier === now) return line;
  const { changes } = await call("rules/compare", { old: earlier, new: now });
  const change = changes.findLast(({ old }) => old[0] < line);
  if (!change) return line;
  const { old: [start, end], new: [newStart, newEnd] } = change;
  return line > end ? line + newEnd - end : Math.min(line + newStart - start, Math.max(newEnd, newStart + 1));
}
