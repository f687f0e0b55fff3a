// Pieces of GDL. The server prints terms with single spaces, and no name has a bracket or a space.

const CONSTANT = /(?<= )[^ ()]+/g;

/**
 * A term's name, and its arguments as one string.
 * @param {string} term
 * @returns {[string, string]}
 */
export function nameAndArguments(term) {
  const parts = /^\((\S+) (.*)\)$/.exec(term);
  return parts ? [parts[1] ?? "", parts[2] ?? ""] : [term, ""];
}

/**
 * A term without its outer brackets.
 * @param {string} term
 */
export const bare = (term) => nameAndArguments(term).join(" ").trim();

/**
 * The constants in a term, without the names of its functions.
 * @param {string} term
 */
export const constants = (term) => term.match(CONSTANT) ?? [];

/**
 * A term with other constants.
 * @param {string} term
 * @param {string[]} values
 */
export function withConstants(term, values) {
  let nth = 0;
  return term.replace(CONSTANT, (old) => values[nth++] ?? old);
}

/** Orders text with its numbers by value. */
export const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The first paragraph of the comment with which a sheet begins, and any indented diagram that it ends by announcing.
 * @param {string} text
 */
export function openingComment(text) {
  const lines = text.slice(0, 2000).trimStart().split("\n");
  const comment = lines.slice(0, Math.max(lines.findIndex((line) => !/^[;%]/.test(line)), 0));
  const prose = comment.map((line) => (/\p{L}/u.test(line) ? line.replace(/^[;%\s]+/, "") : ""));
  const [first = ""] = prose.join("\n").trim().split("\n\n");
  // A few words are a heading.
  if (first.split(/\s+/).length <= 8) return { words: "", diagram: "" };
  const below = comment.slice(prose.findIndex(Boolean) + first.split("\n").length).map((line) => line.replace(/^[;%]+/, ""));
  const [block = ""] = below.join("\n").match(/(?<=^\s*?)(?: {2,}\S.*\n?)+/) ?? [];
  return { words: first, diagram: first.trimEnd().endsWith(":") ? block.trimEnd() : "" };
}
