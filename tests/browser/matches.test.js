// No match is lost: by a reload, by leaving it, or by an edit of its rules.

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";

import { GGP, TICTACTOE, atMove, button, goTo, mark, open, openSheet, playEverySide, seat, sees, serve, visitor } from "./support.js";

/**
 * Plays two branches against `legal`, which takes the first free cell.
 * @param {TestContext} t
 */
async function branched(t) {
  const opened = await openSheet(t, TICTACTOE);
  const { page } = opened;
  await seat(page, "o", "legal");
  await mark(page, "2 2", "3 3");
  await atMove(page, 4);
  for (const step of [3, 2]) await button(page, "Back one move").click().then(() => atMove(page, step));
  await mark(page, "3 1");
  await atMove(page, 4);
  return opened;
}

/** @param {Page} page */
async function hasThatMatch(page) {
  await sees(page, "#history", /mark 2 2.*mark 1 1.*mark 3 1.*2\/2.*mark 1 2$/);
  await atMove(page, 4);
  await sees(page, "#roster", /x You.*o legal/);
}

test("a match outlives a reload, another game and a new match", async (t) => {
  const { page, address, openTab } = await branched(t);
  await page.reload();
  await hasThatMatch(page);
  await page.getByLabel("Game", { exact: true }).selectOption("nim");
  await sees(page, "#moves", "split");
  await page.goBack();
  await hasThatMatch(page);
  await hasThatMatch(await openTab(String(address)));

  const ways = [() => button(page, "Undo").click(), () => page.goBack(), () => page.getByLabel("Earlier matches").selectOption({ index: 1 })];
  for (const wayBack of ways) {
    await button(page, "New match").click();
    await sees(page, "#history", /^Start$/);
    await wayBack();
    await hasThatMatch(page);
  }
  await button(page, "Branch 2 of 2: go to the next").click();
  await button(page, "3 3: x").waitFor();
});

test("a match has a link for another browser, and a record", async (t) => {
  const { page, file } = await branched(t);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy link").click();
  await sees(page, "#match-note", "was copied");
  const [link, openTab] = [await page.evaluate(() => navigator.clipboard.readText()), await visitor(t)];
  await hasThatMatch(await openTab(link));
  await sees(await openTab(link.slice(0, -9)), "#match-note", "damaged");

  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Save record").click()]);
  assert.match(execFileSync(GGP, ["replay", file, "--record", await saved.path()], { encoding: "utf8" }), /cell 3 1 x.*\n$/);
});

test("a match comes back whole when a mistyped name is mended", async (t) => {
  const { page, editor } = await branched(t);
  for (const [right, wrong] of [["(legal ?player (mark", "(legal ?player (marc"], ["(role o)", "(role p)"]]) {
    await goTo(page, "Rules");
    await editor.fill(TICTACTOE.replace(right ?? "", wrong ?? ""));
    await goTo(page, "Play");
    await sees(page, "#play-notices", "The match stops at move 1");
  }
  await goTo(page, "Rules");
  await editor.fill(TICTACTOE);
  await goTo(page, "Play");
  await hasThatMatch(page);
  assert.equal(await page.locator("#play-notices").innerText(), "");
});

test("an answer goes with its match, and a fault with its rules", async (t) => {
  const { page, editor } = await openSheet(t, `(<= (goal x 7) (true (cell 2 2 o)))\n${TICTACTOE}`, "rules");
  await sees(page, "#diagnostics", "x can end a match with more than one score");
  await button(page, "Open as a match").click();
  await sees(page, "#play-notices", "Found in random play");
  await button(page, "2 2: o").waitFor();
  await sees(page, "#facts", /x 7, 100/);
  await page.keyboard.press("ArrowLeft");
  await atMove(page, 4);
  await goTo(page, "Rules");
  await editor.fill(TICTACTOE);
  await goTo(page, "Play");
  await page.getByText("Found in random play").waitFor({ state: "detached" });

  await button(page, "Why not over?").click();
  await sees(page, "#answer", "does not hold after move 4");
  await button(page, "New match").click();
  await sees(page, "#answer", "Or type a question");
});

test("a link and a stored match in their present formats open", async (t) => {
  const { page, address } = await open(t, []);
  const steps = '[[0,["(mark 2 2)","noop"],1,[60,40]],[1,["noop","(mark 1 1)"],1,[70,30]]]';
  const saved = `{"id":"kept","seats":["",""],"seconds":1,"steps":${steps},"at":2,"valuedUnder":"","time":1}`;
  await page.evaluate((saved) => globalThis.localStorage.setItem('ggp match 1 "tictactoe" kept', saved), saved);
  await page.goto(`${address}#v1/play/tictactoe`);
  await button(page, "1 1: o").waitFor();

  const linked = '{"id":"sent","seats":["","legal"],"seconds":1,"steps":[[0,["(mark 3 3)","noop"],1]],"at":1}';
  await page.goto(`${address}#v2/play/tictactoe?match=${btoa(linked).replaceAll("=", "")}`);
  await sees(page, "#history", /mark 3 3.*mark 1 1/);
});

test("two tabs that play one match keep the moves of both", async (t) => {
  const { page, openTab } = await open(t, ["tictactoe"]);
  await playEverySide(page);
  await mark(page, "2 2");
  const other = await openTab(page.url());
  await mark(other, "1 1");
  await mark(page, "3 3");
  await other.reload();
  await sees(other, "#history .fork", "/2");
});

test("a tab that is reloaded under another file does not take its match along", async (t) => {
  const { page, file, address, stop } = await branched(t);
  await stop();
  const other = file.replace("game.kif", "other.kif");
  await writeFile(other, TICTACTOE);
  await serve(t, [other], address.port);
  await page.reload();
  await sees(page, "#match-note", "was played in game.kif");
  await sees(page, "#history", /^Start$/);
  await button(page, "Open it here").click();
  await hasThatMatch(page);
});

test("play goes on while the browser refuses to change the address, which then catches up", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await playEverySide(page);
  const before = await page.evaluate(() => {
    globalThis.history.replaceState = () => {
      throw new Error("too many calls");
    };
    return globalThis.location.href;
  });
  await mark(page, "2 2");
  await page.evaluate(() => Reflect.deleteProperty(globalThis.history, "replaceState"));
  await page.waitForURL((address) => address.href !== before);
  await (await (await visitor(t))(page.url())).getByLabel("2 2: x").waitFor();
});

test("hidden matches of an earlier server do not crowd out those that still open", async (t) => {
  const { page, address } = await open(t, []);
  await page.evaluate(() => {
    const keep = (/** @type {string} */ sheet, /** @type {number} */ time, /** @type {unknown[]} */ steps) =>
      globalThis.localStorage.setItem(`ggp match 1 "${sheet}" ${time}`, JSON.stringify({ id: `${time}`, seats: ["", ""], seconds: 1, steps, at: 1, time }));
    keep("tictactoe", 1, [[0, ["(mark 2 2)", "noop"], 1], [1, "earlier-0", 1]]);
    for (let time = 2; time < 110; time++) keep("kuhn-poker", time, [[0, `earlier-${time}`, 1]]);
  });
  await page.goto(`${address}#v2/play/kuhn-poker`);
  await sees(page, "#status", "Your turn");
  await page.getByLabel("Game", { exact: true }).selectOption("tictactoe");
  await button(page, "2 2: x").waitFor();
});
