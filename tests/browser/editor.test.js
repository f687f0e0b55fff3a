// The editor, and the edits that the browser keeps. All pass in Firefox too, where `.ci/page` runs some.

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { chmod, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { TICTACTOE, button, goTo, mark, open, openSheet, playEverySide, scratch, sees, serve } from "./support.js";

/**
 * Opens the Rules view on a new file.
 * @param {TestContext} t
 * @param {string} text
 */
async function edit(t, text) {
  const opened = await openSheet(t, text, "rules");
  await sees(opened.page, "#saved", /^Saved$/);
  return opened;
}

/**
 * @param {Page} page
 * @param {string} text
 */
const holds = (page, text) => sees(page, "#lines", new RegExp(`^${text}$`));

test("a faulty sheet is mended, and saved with its line ends and its mode", async (t) => {
  const { page, file, editor } = await edit(t, `(legal x (say ?word))\n${TICTACTOE}`.replaceAll("\n", "\r\n"));
  await chmod(file, 0o640);
  await sees(page, "#diagnostics", "?word is never bound");
  await sees(page, '#lines [data-severity="error"]', "(legal x (say ?word))");
  await button(page, "Line 1").click();
  for (const key of ["Delete", "Control+s"]) await page.keyboard.press(key);
  await sees(page, "#saved", /^Saved$/);
  const mended = `(legal x (say word))\n${TICTACTOE}`;
  assert.deepEqual([await editor.inputValue(), await readFile(file, "utf8")], [mended, mended.replaceAll("\n", "\r\n")]);
  assert.equal((await stat(file)).mode & 0o777, 0o640);
  await sees(page, "#verdict", "No errors");
  await goTo(page, "Play");
  await button(page, "say word").waitFor();
});

test("a why-not names the condition that fails, and leads to its line even while the text has an error", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await playEverySide(page);
  await mark(page, "2 2");
  await button(page, "2 2: x").click();
  await button(page, "Why not?").click();
  await sees(page, "#answer", "(legal o (mark 2 2)) does not hold after move 1");
  const failing = page.locator("#answer summary", { hasText: "✗(true (cell 2 2 blank))" });
  await failing.getByText("(true (cell 2 2 blank))", { exact: true }).click();
  await sees(page, "#answer details", "By the rules for the next state");

  await button(page, /^Line \d+$/).first().click();
  await sees(page, "#lines .sought", "(<= (legal ?player (mark ?column ?row))");
  await page.getByLabel("Rule sheet").fill(`(role\n\n\n${TICTACTOE}`);
  await sees(page, "#verdict", "error");
  await goTo(page, "Play");
  await failing.getByRole("button").click();
  await sees(page, "#lines .sought", /^\s*\(true \(cell \?column \?row blank/);
});

test("edits outlive a change on disk, a reload and the server", async (t) => {
  const { page, file, editor, address, stop } = await edit(t, "; first");
  await writeFile(file, "; second");
  await sees(page, "#lines", "; second");
  await editor.fill("; mine");
  await writeFile(file, "; third");
  await sees(page, "#rules-notices", "has changed on disk");
  await page.reload();
  await sees(page, "#rules-notices", "has changed on disk");
  assert.equal(await editor.inputValue(), "; mine");
  await sees(page, "#difference del", "; third");
  await sees(page, "#difference ins", "; mine");

  await stop();
  await editor.fill(TICTACTOE);
  await page.locator("#offline").waitFor();
  await serve(t, [file], address.port);
  await sees(page, "#verdict", "No errors");
  assert.equal(await readFile(file, "utf8"), "; third");
  for (const name of ["Save", "Keep my text"]) await button(page, name).click();
  await page.locator("#rules-notices:empty").waitFor({ state: "attached" });
  await button(page, "Save").click();
  await sees(page, "#saved", /^Saved$/);
  assert.equal(await readFile(file, "utf8"), TICTACTOE);
});

test("text that is only in the editor is not left without a warning", async (t) => {
  const { page, file, editor } = await edit(t, "; first");
  const warns = () => page.evaluate(() => !globalThis.dispatchEvent(new globalThis.Event("beforeunload", { cancelable: true })));
  assert(!(await warns()));
  await rm(file);
  await sees(page, "#saved", "Not saved");
  assert(await warns());
  await button(page, "Save").click();
  await sees(page, "#saved", /^Saved$/);
  assert.equal(await readFile(file, "utf8"), "; first");

  await page.getByLabel("Game", { exact: true }).selectOption("tictactoe");
  await editor.fill("; mine");
  assert(!(await warns()));
  await page.evaluate(() => globalThis.localStorage.clear());
  assert(await warns());
});

test("edits that were reverted meet a change on disk as a conflict", async (t) => {
  const { page, file, editor } = await edit(t, "; first");
  await editor.fill("; mine");
  await button(page, "Revert").click();
  await holds(page, "; first");
  await writeFile(file, "; theirs");
  await holds(page, "; theirs");
  for (const name of ["Undo", "Save"]) await button(page, name).click();
  await sees(page, "#rules-notices", "has changed on disk");
  await holds(page, "; mine");
  assert.equal(await readFile(file, "utf8"), "; theirs");
});

test("reverted edits can be had back after typing, and after a reload", async (t) => {
  const { page, editor } = await edit(t, "; first");
  await editor.fill("; mine");
  await button(page, "Revert").click();
  await editor.fill("; later");
  await button(page, "Restore").click();
  await holds(page, "; mine");
  await button(page, "Revert").click();
  await page.reload();
  await holds(page, "; first");
  await button(page, "Restore").last().click();
  await holds(page, "; later");
});

test("two tabs share the newer edits, whatever happens on disk", async (t) => {
  const { page, file, editor, openTab } = await edit(t, "; first");
  await editor.fill("; older");
  const other = await openTab(page.url());
  await holds(other, "; older");
  await other.getByLabel("Rule sheet").fill("; newer");
  await writeFile(file, "; theirs");
  for (const tab of [page, other]) {
    await tab.bringToFront();
    await sees(tab, "#rules-notices", "has changed on disk");
    await holds(tab, "; newer");
  }
  await other.reload();
  await holds(other, "; newer");
  for (const name of ["Keep my text", "Save"]) await button(other, name).click();
  await page.bringToFront();
  await sees(page, "#saved", /^Saved$/);
  await holds(page, "; newer");
});

test("a tab shows another's edits without waiting for the server, and keeps those that only it has", async (t) => {
  const { page, editor, openTab, stop } = await edit(t, "; first");
  const other = await openTab(page.url());
  await holds(other, "; first");
  await stop();
  await other.getByLabel("Rule sheet").fill("; newer");
  await page.bringToFront();
  await holds(page, "; newer");

  const heard = await page.evaluateHandle(() => {
    globalThis.Storage.prototype.setItem = () => {
      throw new Error("full");
    };
    return { event: new Promise((resolve) => globalThis.addEventListener("storage", () => resolve(true))) };
  });
  await editor.fill("; only here");
  await sees(page, "#rules-notices", "no copy of your edits");
  await other.bringToFront();
  await other.getByLabel("Rule sheet").fill("; newest");
  await heard.evaluate(({ event }) => event);
  assert.equal(await editor.inputValue(), "; only here");
});

test("a sheet that does not exist starts from a template", async (t) => {
  const file = join(await scratch(t), "NEW.kif");
  const { page } = await open(t, [file]);
  await sees(page, "#verdict", "no faults");
  await button(page, "Save").click();
  await sees(page, "#saved", /^Saved$/);
  assert.equal(await readFile(file, "utf8"), await page.getByLabel("Rule sheet").inputValue());
});

test("a long sheet is drawn only where it is in view, beneath its caret", async (t) => {
  const filler = Array.from({ length: 8000 }, (_, nth) => `(filler ${nth})\n`).join("");
  const { page, editor } = await edit(t, `${TICTACTOE}${filler}(legal x (say ?word))`);
  await button(page, /^Line 8\d{3}$/).click();
  await page.keyboard.type("ab");
  await sees(page, "#lines .sought", "(legal x (say ab?word))");
  assert((await page.locator("#lines > div").count()) < 200);
  const { x, y, width, height } = (await page.locator("#lines > div", { hasText: "(filler 7990)" }).boundingBox()) ?? assert.fail();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.keyboard.type(";");
  assert.match(await editor.inputValue(), /\(filler 7990\);/);
});

test("a link and a draft in the first version of their formats still open", async (t) => {
  const { page, address } = await open(t, []);
  await page.evaluate(() => globalThis.localStorage.setItem("ggp draft 1 hex", '{"text":"(sees a b)","revision":""}'));
  await page.goto(`${address}#v1/rules/hex`);
  await page.reload();
  await sees(page, "#lines", "(sees a b)");
  await sees(page, "#lines .keyword", "sees");
  await page.getByLabel("Rule sheet").fill("% In infix\nlegal(Who,wait) :- role(Who)");
  await sees(page, "#lines .comment", "% In infix");
  await sees(page, "#lines .variable", "Who");
});
