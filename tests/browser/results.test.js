// A tournament's results, and its replays.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { GGP, TICTACTOE, button, goTo, mark, open, scored, scratch, sees } from "./support.js";

/**
 * Two matches of each pair. The two searches draw, and both beat `legal`.
 * @param {TestContext} t
 */
async function tournament(t) {
  const folder = await scratch(t);
  const run = async (/** @type {string} */ games) => {
    await writeFile(join(folder, "cup.toml"), `games = ${games}\nagents = ['legal', 'uct', 'default']\nmatches = 2\nplayouts = 2000`);
    execFileSync(GGP, ["tournament", "cup.toml"], { cwd: folder, stdio: "ignore" });
  };
  await run("['tictactoe']");
  const file = join(folder, "cup.sqlite");
  const opened = await open(t, ["--results", file]);
  await sees(opened.page, "#report", "6 of 6 matches played");
  return { ...opened, run, file };
}

test("a replay outlives a reload, and keeps to the rules that it was played by", async (t) => {
  const { page, address } = await tournament(t);
  assert.equal(await page.locator("#report .interval").count(), 3);
  const row = page.locator("#matches li", { hasText: /legal as x.*uct as o/ });
  await row.getByRole("button", { name: "Replay" }).click();
  await button(page, "Forward one move").click();
  await button(page, "1 1: x").waitFor();
  await page.reload();
  await sees(page, "#play-notices", /Replay of tictactoe, match \d: legal as x scored 0/);
  await button(page, "1 1: x").waitFor();
  // Replays would crowd out the person's own matches.
  assert.deepEqual(await page.evaluate(() => Object.keys(globalThis.localStorage)), []);
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Save record").click()]);
  assert.match(await readFile(await saved.path(), "utf8"), /"legal","uct"/);
  await button(page, "New match").click();
  await sees(page, "#play-notices", "This is not how match");
  await goTo(page, "Results");
  await row.getByRole("button", { name: "Replay" }).click();
  await sees(page, "#play-notices", "Replay of tictactoe");
  await button(page, "Forward one move").click();
  await button(page, "1 1: x").waitFor();
  await mark(page, "3 2");
  await sees(page, "#play-notices", "This is not how match");
  await button(page, "Back to the replay").click();
  await button(page, "To the end").click();
  await scored(page, 0, 100);

  const id = page.url().split("?")[0]?.split("/").at(-1);
  await goTo(page, "Rules");
  assert(!(await page.getByLabel("Rule sheet").isEditable()));
  await button(page, "Edit a copy").click();
  await sees(page, "#sheet-name", "(copy)");
  await page.getByLabel("Rule sheet").fill(TICTACTOE.replace(" 100)", " 99)"));
  await goTo(page, "Play");
  await scored(page, 0, 99);
  assert.equal(await page.locator("#play-notices").innerText(), "");

  // This is how the first version of links named a replay, whose edits were stored as those of the copy are.
  assert(await page.evaluate((id) => globalThis.localStorage.getItem(`ggp draft 1 match-${id}`), id));
  await page.goto(`${address}#v1/play/match-${id}`);
  await sees(page, "#play-notices", "Replay of tictactoe");
  await button(page, "To the end").click();
  await scored(page, 0, 100);
});

test("matches are filtered, keep their places as more arrive, and are read again after a failure", async (t) => {
  const { page, run, file } = await tournament(t);
  await sees(page, "#match-count", /^6 matches$/);
  await page.getByLabel("Matches of the agent").selectOption("legal");
  await sees(page, "#match-count", /^4 matches$/);
  for (const [outcome, count] of [["lost", 4], ["won", 0]]) {
    await page.getByLabel("Outcome").selectOption(String(outcome));
    await sees(page, "#match-count", new RegExp(`^${count} matches$`));
  }
  await page.getByLabel("Matches of the agent").selectOption("uct");
  await page.getByLabel("Outcome").selectOption("drawn");
  await sees(page, "#matches", /^tictactoe match 0 .* 50 .*tictactoe match 1 .* 50 /);
  await page.getByLabel("Outcome").selectOption("");
  await sees(page, "#match-count", /^4 matches$/);
  const rows = await page.locator("#matches li").allInnerTexts();

  await page.clock.install();
  await goTo(page, "Results");
  await rename(file, `${file}.away`);
  await page.clock.fastForward(3000);
  await sees(page, "#results-notices", "cannot be read");
  await rename(`${file}.away`, file);
  await run("['tictactoe', 'nim']");
  await page.clock.fastForward(3000);
  await sees(page, "#match-count", /^8 matches$/);
  assert.equal(await page.locator("#results-notices").innerText(), "");
  assert.deepEqual((await page.locator("#matches li").allInnerTexts()).slice(0, 4), rows);
  await button(page, "Sort in the new matches").click();
  await sees(page, "#matches", /^nim/);
});
