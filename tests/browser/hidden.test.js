// Games of chance and of hidden information. The tests hold whatever chance draws.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { test } from "node:test";

import { atMove, button, open, openSheet, playEverySide, scored, seat, sees, serve } from "./support.js";

/**
 * The cards of Kuhn poker that a text names.
 * @param {string} text
 */
const cardsIn = (text) => [...new Set(text.match(/\b(jack|queen|king)\b/g))];

/**
 * The cards named anywhere in the Play view, on show or not. The Rules view has the sheet, and so all of them.
 * @param {Page} page
 */
const cardsOn = async (page) => cardsIn(await page.locator("#play").innerHTML());

/**
 * @param {Page} page
 * @param {string} role
 */
async function cardOf(page, role) {
  return cardsIn(await page.locator("#percepts .chip", { hasText: `holds ${role}` }).first().innerText())[0];
}

/**
 * Seats a player in the second role, and deals again.
 * @param {Page} page
 * @param {string} player
 */
async function against(page, player) {
  await sees(page, "#status", "Your turn");
  await seat(page, "second", player);
  await button(page, "New match").click();
}

test("a hand of poker keeps the other card from the page until the showdown", async (t) => {
  const { page } = await open(t, []);
  /** @type {Promise<string>[]} */
  const traffic = [];
  page.on("requestfinished", (request) => {
    // The other routes know of no match, and a hint imagines deals from what the role knows.
    if (!/play\/(?!think)/.test(request.url())) return;
    traffic.push(request.response().then(async (response) => `${request.postData()} ${await response?.text()}`));
  });
  await page.getByRole("link", { name: /^kuhn-poker/ }).click();
  await sees(page, "#status", "Your turn");
  assert.equal(await page.getByLabel("Player for random").count(), 0);
  await button(page, "Hint").click();
  await sees(page, "#thoughts", "suggests");
  await seat(page, "second", "legal");
  // `legal` bets, since that sorts before checking.
  await button(page, "check").click();
  await sees(page, "#percepts", "did second bet");
  await button(page, "fold").waitFor();

  const mine = await cardOf(page, "first");
  assert.deepEqual(await cardsOn(page), [mine]);
  const exchanged = (await Promise.all(traffic)).join();
  assert.deepEqual(cardsIn(exchanged), [mine]);
  assert.doesNotMatch(exchanged, /deal|holds second/);
  assert(await page.getByLabel("Question").isHidden());

  await button(page, "call").click();
  await sees(page, "#status", "Game over");
  const theirs = await cardOf(page, "second");
  await button(page, "Reveal what was hidden").click();
  await sees(page, "#history", `deal ${mine} ${theirs}`);
  const ranks = ["jack", "queen", "king"];
  const isWon = ranks.indexOf(mine ?? "") > ranks.indexOf(theirs ?? "");
  await scored(page, ...(isWon ? [100, 0] : [0, 100]));
  await button(page, `Why (holds second ${theirs})?`).click();
  await sees(page, "#answer", "holds after move 4");

  await button(page, "New match").click();
  await sees(page, "#status", "Your turn");
  assert.deepEqual(await cardsOn(page), [await cardOf(page, "first")]);
});

test("a folded card stays hidden, and so does a deal from whoever changes seats", async (t) => {
  const { page } = await open(t, ["kuhn-poker"]);
  await against(page, "legal");
  for (const move of ["check", "fold"]) await button(page, move).click();
  await sees(page, "#status", "Game over");
  const mine = await cardOf(page, "first");
  assert.deepEqual(await cardsOn(page), [mine]);
  await page.reload();
  await sees(page, "#status", "Game over");
  assert.deepEqual(await cardsOn(page), [mine]);
  await button(page, "Save record").click();
  await sees(page, "#match-note", "may tell what is hidden");
  await button(page, "Reveal what was hidden").click();
  await sees(page, "#history", "deal");
  await button(page, "Save record").click();
  await page.locator("#match-note:empty").waitFor({ state: "attached" });
  await page.context().grantPermissions(["clipboard-write"]);
  await button(page, "Copy link").click();
  await sees(page, "#match-note", "only until this ggp web ends");

  await page.getByLabel("You play").selectOption("second");
  await sees(page, "#status", "Your turn");
  await atMove(page, 2);
  await button(page, "Undo").click();
  await sees(page, "#roster", /first You\s*scored 25/);
  assert.deepEqual(await cardsOn(page), [mine]);
});

test("two people pass the screen, and an author may look at any view", async (t) => {
  const { page } = await open(t, ["kuhn-poker"]);
  await against(page, "Person");
  await button(page, "I am first").click();
  const first = await cardOf(page, "first");
  await button(page, "bet").click();
  await button(page, "I am second").waitFor();
  assert.deepEqual(await cardsOn(page), []);
  await button(page, "I am second").click();
  const second = await cardOf(page, "second");
  assert.deepEqual(await cardsOn(page), [second]);

  await page.locator("#view").selectOption("Everything");
  await sees(page, "#history", `deal ${first} ${second}`);
  await page.locator("#view").selectOption("What first sees");
  await button(page, "I am second").waitFor();
  assert.deepEqual(await cardsOn(page), [first]);
  await button(page, "I am second").click();
  await button(page, "fold").click();
  await scored(page, 75, 25);
  assert.deepEqual(await cardsOn(page), [second]);
});

test("an agent declines in its seat, and a hidden match does not outlive its server", async (t) => {
  const { page, address, stop } = await open(t, ["kuhn-poker"]);
  await against(page, "alphabeta");
  await sees(page, "#seat-trouble", "alphabeta declines: it needs the full state");
  await seat(page, "second", "legal");
  await sees(page, "#status", "Your turn");

  await stop();
  await serve(t, ["kuhn-poker"], address.port);
  await button(page, "bet").click();
  await sees(page, "#play-notices", "this run of ggp web does not have it");
  await button(page, "Play on").click();
  await atMove(page, 1);
});

test("hidden states are not taken for one state, and a finished match can be seen as a role saw it", async (t) => {
  const { page } = await openSheet(t, `(role solo) (legal solo wait) (init long) (<= (next short) (true long)) (<= (next out) (true short))
    (<= (sees solo bang) (true short)) (<= terminal (true out)) (goal solo 0)`);
  await page.getByLabel("You play").selectOption("none");
  await button(page, "Reveal what was hidden").click();
  await button(page, "Back one move").click();
  await sees(page, "#facts", "short");
  await page.locator("#view").selectOption("What solo sees");
  await sees(page, "#percepts", "solo played");
  assert.equal(await page.locator("#facts").innerHTML(), "");
  await button(page, "Forward one move").click();
  await sees(page, "#percepts", "bang");
});

test("a turn of Pig", async (t) => {
  const { page } = await open(t, []);
  await page.getByRole("link", { name: /^pig/ }).click();
  await playEverySide(page);
  // A one passes the turn, and the next player has nothing to hold either.
  for (let step = 2; await button(page, "hold").isHidden(); step += 2) {
    await button(page, "roll").click();
    await atMove(page, step);
  }
  const [mover] = (await page.locator("#status").innerText()).split(" ");
  const pips = (await page.locator("#percepts .chip").innerText()).replace("throw ", "");
  assert.match(pips, /^[2-6]$/);
  await button(page, `Why (total ${pips})?`).waitFor();
  await button(page, "hold").click();
  await button(page, `Why (score ${mover} ${pips})?`).waitFor();
  assert(await page.locator("#view").isHidden());
});
