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

test("pieces with the names of chessmen get their glyphs", async (t) => {
  const pieces = "(init (cell 4 1 wk)) (init (cell 4 2 blackrook)) (init (cell 4 3 white_knight))";
  const { page } = await openSheet(t, `${TICTACTOE} ${pieces}`);
  await sees(page, "#status", "Your turn");
  const glyphs = await page.locator(".cell text").allTextContents();
  assert.deepEqual(glyphs.map((glyph) => glyph[0]), ["♚", "♜", "♞"]);
});
