// The symbols of chess, for pieces that have its usual names.

const GLYPHS = { king: "♚", queen: "♛", rook: "♜", bishop: "♝", knight: "♞", pawn: "♟" };
const INITIALS = new Map(Object.entries({ k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" }));
const WORD = new RegExp(`(?:^|[^a-z]|^white|^black|^[wb])(${Object.keys(GLYPHS).join("|")})(?![a-z])`);
/** Draughts has `wp` and `wk` too, so initials count only where there are so many kinds. */
const FEWEST_KINDS = 3;
/** Asks for the plain symbol, where there is also an emoji. */
const AS_TEXT = "\uFE0E";

/**
 * The glyph of each name that has one, and whether they are a set of chessmen and not just the king of draughts.
 * @param {string[]} names All that a board may hold.
 */
export function glyphsOf(names) {
  const byWord = names.map((name) => WORD.exec(name.toLowerCase())?.[1]);
  const byAny = names.map((name, nth) => byWord[nth] ?? INITIALS.get(/^[wb](.)$/.exec(name.toLowerCase())?.[1] ?? ""));
  const kinds = new Set(byAny.filter(Boolean)).size >= FEWEST_KINDS ? byAny : byWord;
  const glyphs = new Map(Object.entries(GLYPHS).flatMap(([kind, glyph]) =>
    names.filter((_, nth) => kinds[nth] === kind).map((name) => [name, glyph + AS_TEXT])));
  return { glyphs, areChessmen: kinds.some((kind) => kind && kind !== "king") };
}
