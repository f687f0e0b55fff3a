// What boards look like. The analysis tests where their cells lie.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { TICTACTOE, button, mark, open, openSheet, playEverySide, sees } from "./support.js";

/** @param {string} name */
const sheet = (name) => readFileSync(new URL(`../../ggp-analysis/tests/analysis/sheets/${name}.kif`, import.meta.url), "utf8");

/**
 * @param {Page} page
 * @param {string} address
 */
async function centre(page, address) {
  const { x, y, width, height } = (await button(page, new RegExp(`^${address}:`)).locator(".ground").boundingBox()) ?? assert.fail();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

test("a line that crosses quarters on the screen wins", async (t) => {
  const { page } = await openSheet(t, sheet("quadrants"));
  await playEverySide(page);
  const corner = await centre(page, "1 1 3");
  const step = (await centre(page, "2 1 3")).x - corner.x;
  for (const [nth, [column = 0, row = 0]] of [[0, 0], [1, 0], [1, 1], [2, 0], [2, 2], [3, 0], [3, 3]].entries()) {
    await sees(page, "#status", `${nth % 2 ? "black" : "white"} to move`);
    await page.mouse.click(corner.x + column * step, corner.y - row * step);
  }
  await sees(page, "#status", "white wins");
});

test("a grid of boards runs upwards, as each board does", async (t) => {
  const { page } = await openSheet(t, sheet("nested"));
  const [first, inner, outer] = [await centre(page, "1 1 1 1"), await centre(page, "1 2 1 1"), await centre(page, "1 1 1 2")];
  assert(outer.y < inner.y && inner.y < first.y && outer.x === first.x);
});

test("a move that suits two boards is played on the one in use", async (t) => {
  const { page } = await openSheet(t, `(role solo) (n 1) (n 2) (n 3) (m 4) (<= (m ?x) (n ?x)) (goal solo 100)
    (<= (init (small ?x ?y b)) (n ?x) (n ?y)) (<= (put ?x ?y) (does solo (mark ?x ?y))) (<= over (true (small 2 2 x)))
    (<= (legal solo (mark ?x ?y)) (not over) (or (true (small ?x ?y b)) (true (large ?x ?y b)))) (<= (legal solo on) over)
    (<= (next (small ?x ?y ?c)) (true (small ?x ?y ?c)) (not (put ?x ?y)) (not over))
    (<= (next (small ?x ?y x)) (true (small ?x ?y b)) (put ?x ?y)) (<= (next (large ?x ?y b)) over (m ?x) (m ?y))
    (<= (next (large ?x ?y ?c)) (true (large ?x ?y ?c)) (not (put ?x ?y)))
    (<= (next (large ?x ?y x)) (true (large ?x ?y b)) (put ?x ?y)) (<= terminal (true (large 4 4 x)))`);
  const offers = () => page.locator(".board").evaluateAll((boards) => boards.map((it) => it.querySelectorAll(".open").length));
  await sees(page, "#status", "Your turn");
  assert.deepEqual(await offers(), [0, 9]);
  await button(page, "2 2: empty; play mark 2 2").click();
  await button(page, "on").first().click();
  await button(page, /^4 4: .*play mark 4 4/).waitFor();
  assert.deepEqual(await offers(), [16, 0]);
});

test("dots and boxes is played on the lines between dots", async (t) => {
  const { page } = await openSheet(t, sheet("boxes"));
  await playEverySide(page);
  await mark(page, "1 1 2 1", "1 2 2 2", "1 1 1 2", "2 1 2 2");
  await button(page, "1 1: blue").waitFor();
  assert.deepEqual([await page.locator(".dot-stroke").count(), await page.locator(".drawn").count()], [12, 4]);
  const [box, below, left] = [await centre(page, "1 1"), await centre(page, "1 1 2 1"), await centre(page, "1 1 1 2")];
  assert(below.x === box.x && below.y > box.y && left.y === box.y && left.x < box.x);
});

test("a person's pits are in the lower row, and only they can be sown", async (t) => {
  const { page } = await openSheet(t, sheet("sowing"));
  await button(page, "2 near: 3; play sow 2").waitFor();
  await button(page, "2 far: 3").waitFor();
  assert((await centre(page, "1 near")).y > (await centre(page, "1 far")).y);
});

test("black is black and white is white, and each sits at the bottom of its own screen", async (t) => {
  const { page } = await open(t, ["breakthrough"]);
  const red = (/** @type {string} */ name) =>
    button(page, name).locator(".token").evaluate((token) => parseInt(globalThis.getComputedStyle(token).fill.slice(4)));
  assert((await red("1 1: white")) > 240 && (await red("1 8: black")) < 40);
  assert((await centre(page, "1 1")).y > (await centre(page, "1 8")).y);
  await page.getByLabel("You play").selectOption("black");
  await sees(page, "#history", /1\s*move/);
  assert((await centre(page, "1 1")).y < (await centre(page, "1 8")).y);
});

test("a puzzle shows the diagram of its aim", async (t) => {
  const { page } = await open(t, ["eight-puzzle"]);
  await sees(page, "#about-text", "until they are in order:");
  assert.match(await page.locator("#about-diagram").innerText(), /^ +7 2 4 +\. 1 2\n.*\n.*6 7 8$/);
});

test("pieces with the names of chessmen get their glyphs", async (t) => {
  const pieces = "(init (cell 4 1 wk)) (init (cell 4 2 blackrook)) (init (cell 4 3 white_knight))";
  const { page } = await openSheet(t, `${TICTACTOE} ${pieces}`);
  await sees(page, "#status", "Your turn");
  const glyphs = await page.locator(".cell text").allTextContents();
  assert.deepEqual(glyphs.map((glyph) => glyph[0]), ["♚", "♜", "♞"]);
});
