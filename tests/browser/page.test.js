// The page, used as a person would. Agents play by a rule or by a count, never by the clock.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { GGP, atMove, button, open, scratch, sees, serve } from "./support.js";

const TICTACTOE = execFileSync(GGP, ["games", "tictactoe"], { encoding: "utf8" });

/**
 * Opens the Rules view on a new file.
 * @param {import("node:test").TestContext} t
 * @param {string} text
 */
async function edit(t, text) {
  const file = join(await scratch(t), "game.kif");
  await writeFile(file, text);
  const opened = await open(t, [file], "rules");
  return { ...opened, file, editor: opened.page.getByLabel("Rule sheet") };
}

test("play stops where forced moves go round in a circle", async (t) => {
  const file = join(await scratch(t), "circle.kif");
  await writeFile(file, `(role solo) (legal solo wait) (init on) (<= (next on) (not (true on)))
    (<= terminal (true over)) (goal solo 0)`);
  const { page } = await open(t, [file]);
  await sees(page, "#status", "The game can never end: forced moves lead back to this state");
  await atMove(page, 2);
});

test("a whole game by clicking, and a branch by keyboard", async (t) => {
  const { page } = await open(t, []);
  await page.getByRole("link", { name: /^tictactoe/ }).click();
  await page.getByLabel("Player for o").selectOption("legal");
  // `legal` takes the first free cell: 1 1, and then 1 2.
  for (const cell of ["3 1", "3 2", "3 3"]) await button(page, `${cell}: empty; play mark ${cell}`).click();
  await sees(page, "#status", "Game over: x 100 o 0");
  assert.equal(await button(page, /^1 [12]: o$/).count(), 2);

  await button(page, "Back one move").click();
  await atMove(page, 4);
  await page.getByLabel("Player for o").selectOption("uct");
  await page.getByLabel("Options for o").fill("playouts=300");
  await page.getByLabel("Thinking time").selectOption("30");
  await button(page, /^1 1: o/).focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#status", "Game over: x 0 o 100");
  await sees(page, "#thoughts", "played mark 1 3");
  await sees(page, "#thoughts tr.picked", /mark 1 3\s*100\.0/);

  await button(page, "Branch 2 of 2: go to the next").click();
  await sees(page, "#status", "Game over: x 100 o 0");
});

test("from and to, and roles that move together", async (t) => {
  const { page } = await open(t, ["breakthrough"]);
  await page.getByLabel("Player for black").selectOption("Person");
  await button(page, "4 2: white; move from here").click();
  await button(page, /^5 3: empty; play/).click();
  await button(page, "5 3: white").waitFor();

  await page.getByLabel("Game", { exact: true }).selectOption("prisoners-dilemma");
  await button(page, "defect").waitFor();
  await page.getByLabel(/^Player for/).last().selectOption("Person");
  for (const move of ["defect", "cooperate"]) await button(page, move).click();
  await sees(page, "#history [aria-current]", /defect\s*cooperate/);
});

test("a click that fits two moves asks which", async (t) => {
  const { page } = await edit(t, `${TICTACTOE}
    (<= (legal x (gift ?column ?row)) (true (control x)) (true (cell ?column ?row blank)))
    (<= (next (cell ?column ?row o)) (does x (gift ?column ?row)))`);
  await page.getByRole("link", { name: "Play" }).click();
  await page.getByLabel("Player for o").selectOption("Person");
  await button(page, /^1 3: empty; play .* or /).click();
  await page.locator("#prompt").getByText("gift 1 3").click();
  await button(page, /^1 3: o/).waitFor();
});

test("a why-not names the condition that fails, and leads to its rule", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await page.getByLabel("Player for o").selectOption("Person");
  await button(page, /^2 2: empty; play/).click();
  await button(page, "2 2: x").click();
  await button(page, "Why not?").click();
  await sees(page, "#answer", "(legal o (mark 2 2)) does not hold after move 1");
  await page.locator("#answer summary", { hasText: "✗(true (cell 2 2 blank))" }).click();
  await sees(page, "#answer details", "By the rules for the next state");

  await button(page, /^Line \d+$/).first().click();
  await sees(page, "#lines .sought", "(<= (legal ?player (mark ?column ?row))");
});

test("a faulty sheet is mended and saved", async (t) => {
  const { page, file, editor } = await edit(t, `(legal x (say ?word))\n${TICTACTOE}`);
  await sees(page, "#diagnostics", "?word is never bound");
  await sees(page, '#lines [data-severity="error"]', "(legal x (say ?word))");
  await button(page, "Line 1").click();
  for (const key of ["Delete", "Control+s"]) await page.keyboard.press(key);
  await sees(page, "#saved", /^Saved$/);
  assert.equal(await readFile(file, "utf8"), `(legal x (say word))\n${TICTACTOE}`);
  assert.equal(await editor.inputValue(), await readFile(file, "utf8"));
  await sees(page, "#verdict", "No errors");
  await page.getByRole("link", { name: "Play" }).click();
  await button(page, "say word").waitFor();
});

test("a fault that shows in play opens as a match", async (t) => {
  const { page } = await edit(t, `(<= (goal x 7) (true (cell 2 2 o)))\n${TICTACTOE}`);
  await sees(page, "#diagnostics", "x can end a match with more than one score");
  await button(page, "Open as a match").click();
  await sees(page, "#status", "Game over");
  await button(page, "2 2: o").waitFor();
  await sees(page, "#facts", /x 7, 100/);
  await page.keyboard.press("ArrowLeft");
  await atMove(page, 4);
});

test("edits outlive a change on disk, a reload and the server", async (t) => {
  const { page, file, editor, address, stop } = await edit(t, "; first");
  await sees(page, "#lines", "; first");
  await writeFile(file, "; second");
  await sees(page, "#lines", "; second");
  await editor.fill("; mine");
  await writeFile(file, "; third");
  await sees(page, "#rules-notices", "has changed on disk");
  await page.reload();
  await sees(page, "#rules-notices", "has changed on disk");
  assert.equal(await editor.inputValue(), "; mine");

  await stop();
  await editor.fill(TICTACTOE);
  await page.locator("#offline").waitFor();
  await serve(t, [file], address.port);
  await sees(page, "#verdict", "No errors");
  assert.equal(await readFile(file, "utf8"), "; third");
  for (const name of ["Keep my text", "Save"]) await button(page, name).click();
  await sees(page, "#saved", /^Saved$/);
  assert.equal(await readFile(file, "utf8"), TICTACTOE);
});

test("text that is only in the editor is not left without a warning", async (t) => {
  const { page, file, editor } = await edit(t, "; first");
  const warns = () => page.evaluate(() => !globalThis.dispatchEvent(new globalThis.Event("beforeunload", { cancelable: true })));
  await sees(page, "#saved", /^Saved$/);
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
  // As when another tab drops its own edits.
  await page.evaluate(() => globalThis.localStorage.clear());
  assert(await warns());
});

test("a tournament's match is replayed", async (t) => {
  const folder = await scratch(t);
  await writeFile(join(folder, "cup.toml"), "games = ['tictactoe']\nagents = ['legal', 'uct']\nmatches = 2\nplayouts = 200");
  execFileSync(GGP, ["tournament", "cup.toml"], { cwd: folder, stdio: "ignore" });
  const { page } = await open(t, ["--results", join(folder, "cup.sqlite")]);
  await sees(page, "#report", "2 of 2 matches played");
  assert.equal(await page.locator("#report .interval").count(), 2);

  const row = page.locator("#matches li", { hasText: "legal as x" });
  const [x, o] = await row.locator(".scores b").allInnerTexts();
  await row.getByRole("button", { name: "Replay" }).click();
  await sees(page, "#play-notices", "Replay of tictactoe: legal as x");
  await button(page, "Forward one move").click();
  await button(page, "1 1: x").waitFor();
  await button(page, "To the end").click();
  await sees(page, "#status", `Game over: x ${x?.trim()} o ${o?.trim()}`);
});

test("awkward names stay text", async (t) => {
  const [role, other] = ["<u>x</u>", '<img/src="o">&lt'];
  const rules = TICTACTOE.replace(/;.*/g, "").replace(/\bx\b/g, role).replace(/\bo\b/g, other).replace(/\bmark\b/g, "<s>");
  const { page } = await edit(t, `${rules} (<= (next <u>) (<s>s 1))`);
  await sees(page, "#diagnostics", "<s>s");
  await page.getByRole("link", { name: "Play" }).click();
  await page.getByLabel(`Player for ${other}`).selectOption("legal");
  await button(page, "<s> 2 2").click();
  await atMove(page, 2);
  await button(page, "Why is (<s> 3 3) legal?").click();
  await sees(page, "#answer", `(legal ${role} (<s> 3 3)) holds`);
  await sees(page, "#status", `${role} to move`);
  await sees(page, "#key", other);
  assert.equal(await page.locator("main :is(u, s, img)").count(), 0);
});

test("a link and a draft in the first version of their formats still open", async (t) => {
  const { page, address } = await open(t, []);
  await page.evaluate(() => globalThis.localStorage.setItem("ggp draft 1 hex", '{"text":"(sees a b)","revision":""}'));
  await page.goto(`${address}#v1/rules/hex`);
  await page.reload();
  await sees(page, "#lines", "(sees a b)");
  await sees(page, "#lines .keyword", "sees");
});
