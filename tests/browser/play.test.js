// Playing, as a person would. Agents play by a rule, by a count or until they have a proof, never by the clock.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { TICTACTOE, atMove, button, goTo, mark, open, openSheet, playEverySide, scored, seat, sees } from "./support.js";

test("play stops where forced moves go round in a circle", async (t) => {
  const { page } = await openSheet(t, `(role solo) (legal solo wait) (init on) (<= (next on) (not (true on)))
    (<= terminal (true over)) (goal solo 0)`);
  await page.getByLabel("You play").selectOption("none");
  await sees(page, "#status", "The game can never end: forced moves lead back to this state");
  await atMove(page, 2);
});

test("a whole game by clicking, and a branch by keyboard", async (t) => {
  const { page } = await open(t, []);
  await page.getByRole("link", { name: /^tictactoe/ }).click();
  await seat(page, "o", "legal");
  // `legal` takes the first free cell: 1 1, and then 1 2.
  for (const cell of ["3 1", "3 2", "3 3"]) await button(page, `${cell}: empty; play mark ${cell}`).click();
  await sees(page, "#status", "Game over: you win");
  assert.deepEqual(await page.locator(".cell.deciding title").allTextContents(), ["3 1: x", "3 2: x", "3 3: x"]);
  assert.equal(await page.locator(".winning-line").getAttribute("points"), "2 0 2 -2");
  assert.equal(await button(page, /^1 [12]: o$/).count(), 2);

  await button(page, "Back one move").click();
  await atMove(page, 4);
  await seat(page, "o", "uct", "playouts=300");
  await page.getByLabel("Most thinking time").selectOption("30");
  await button(page, /^1 1: o/).focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#status", "Game over: o wins");
  await sees(page, "#thoughts", "played mark 1 3");
  await sees(page, "#thoughts tr.picked", /mark 1 3\s*100\.0/);

  await button(page, "Branch 2 of 2: go to the next").click();
  await scored(page, 100, 0);
});

test("from and to, and roles that move together", async (t) => {
  const { page } = await open(t, ["breakthrough"]);
  await playEverySide(page);
  await button(page, "4 2: white; move from here").click();
  await button(page, /^5 3: empty; play/).click();
  await button(page, "5 3: white").waitFor();

  await page.getByLabel("Game", { exact: true }).selectOption("prisoners-dilemma");
  await button(page, "defect").waitFor();
  await playEverySide(page);
  for (const move of ["defect", "cooperate"]) await button(page, move).click();
  await sees(page, "#history [aria-current]", /defect\s*cooperate/);
});

test("a key that fits two moves asks which, and the board then has the keyboard again", async (t) => {
  const { page } = await openSheet(t, `${TICTACTOE}
    (<= (legal x (gift ?column ?row)) (true (control x)) (true (cell ?column ?row blank)))
    (<= (next (cell ?column ?row o)) (does x (gift ?column ?row)))`);
  await playEverySide(page);
  await button(page, /^1 3: empty; play .* or /).focus();
  for (const key of ["Enter", "Escape", "Enter"]) await page.keyboard.press(key);
  await page.locator("#prompt").getByText("gift 1 3").press("Enter");
  await button(page, /^1 3: o/).waitFor();
  assert.match((await page.locator(":focus").getAttribute("aria-label")) ?? "", /^1 3: o/);
});

test("awkward names stay text", async (t) => {
  const [role, other] = ["<u>x</u>", '<img/src="o">&lt'];
  const rules = TICTACTOE.replace(/;.*/g, "").replace(/\bx\b/g, role).replace(/\bo\b/g, other).replace(/\bmark\b/g, "<s>");
  const { page } = await openSheet(t, `${rules} (<= (next <u>) (<s>s 1))`, "rules");
  await sees(page, "#diagnostics", "<s>s");
  await goTo(page, "Play");
  await seat(page, other, "legal");
  await button(page, "<s> 2 2").click();
  await atMove(page, 2);
  await button(page, "Why is (<s> 3 3) legal?").click();
  await sees(page, "#answer", `(legal ${role} (<s> 3 3)) holds`);
  await sees(page, "#roster", `${role} You`);
  await sees(page, "#roster", `${other} legal`);
  assert.equal(await page.locator("main :is(u, s, img)").count(), 0);
});

test("a side and a difficulty are chosen in words, and a wrong option is refused as it is typed", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await sees(page, "#status", "Your turn");
  assert(await page.getByLabel("Player for o").isHidden());
  await page.getByLabel("Difficulty").selectOption("Beginner");
  await page.getByLabel("You play").selectOption("o");
  await atMove(page, 1);
  await sees(page, "#roster li:not([aria-current])", /x Beginner\s*played mark/);
  await sees(page, "#roster [aria-current]", "o You");
  // Four playouts are shared among nine moves.
  await sees(page, "#thoughts", /Only a guess, from [12] playout/);

  await page.getByText("More", { exact: true }).click();
  assert.equal(await page.getByLabel("Options for x").inputValue(), "level=1");
  await page.getByLabel("Options for x").fill("levle=2");
  await sees(page, ".trouble", "levle");
  await page.getByLabel("Options for x").fill("level=3");
  await page.keyboard.press("Enter");
  await sees(page, "#roster", "x Easy");
  assert.equal(await page.locator(".trouble:visible").count(), 0);
});

test("the status goes straight from one turn to the next", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await seat(page, "o", "legal");
  await sees(page, "#status", "Your turn");
  const said = await page.locator("#status").evaluateHandle((status) => {
    const texts = [status.textContent];
    new globalThis.MutationObserver(() => texts.push(status.textContent)).observe(status, { childList: true });
    return texts;
  });
  await mark(page, "2 2");
  await atMove(page, 2);
  assert.deepEqual([...new Set(await said.jsonValue())], ["Your turn", "o is thinking…"]);
});

test("a forced move waits for its person, a waiting move does not, and a pass is told", async (t) => {
  const { page } = await openSheet(t, `(role a) (role b) (other a b) (other b a) (init (turn a)) (init (step 1))
    (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
    (<= (next (turn ?o)) (true (turn ?p)) (other ?p ?o)) (offers 1 x) (offers 1 y) (offers 2 x) (offers 2 y) (offers 3 only)
    (offers 5 x) (offers 5 y) (offers 6 x) (offers 6 y) (<= (legal ?p ?m) (true (turn ?p)) (true (step ?n)) (offers ?n ?m))
    (<= (legal ?p rest) (other ?p ?o) (true (turn ?o))) (<= (legal b rest) (true (step 4)))
    (<= terminal (true (step 7))) (goal a 0) (goal b 0)`);
  await seat(page, "b", "legal");
  await button(page, "x").click();
  await button(page, "only").click();
  await atMove(page, 4);
  await sees(page, "#roster", /b legal\s*passed/);
});

test("hints and an agent's values are on the board and can be clicked, and a graph follows the match", async (t) => {
  const { page } = await open(t, ["tictactoe"]);
  await playEverySide(page);
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Most thinking time").selectOption("30");
  await mark(page, "1 1", "1 2", "2 1", "2 2");
  await button(page, "Hint").click();
  await button(page, "Play mark 3 1, valued at 100").click();
  await sees(page, "#status", "x wins");

  for (const step of [4, 3]) await button(page, "Back one move").click().then(() => atMove(page, step));
  await seat(page, "o", "default");
  await atMove(page, 4);
  await button(page, "Show on the board").click();
  await button(page, "Play mark 3 1, valued at 0").click();
  await atMove(page, 4);
  await button(page, /^\d \d: empty; play/).first().click();
  await page.locator("#graph circle").nth(1).waitFor();
  await page.locator("#graph circle").first().click();
  await atMove(page, 4);
});

test("a double click plays one move, and a list of moves is one stop of the Tab key", async (t) => {
  const { page } = await open(t, ["connect-four"]);
  await playEverySide(page);
  const column = button(page, /^4 6: empty; play/);
  await column.click();
  await atMove(page, 1);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await button(page, "drop 1").focus();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#history [aria-current]", /^2\s*drop 2$/);
  for (const list of ["#moves", "#history"]) assert.equal(await page.locator(`${list} button[tabindex="0"]`).count(), 1);
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#moves :focus").count(), 0);
});

test("a phone shows the board with stepping and hints", async (t) => {
  const { page } = await open(t, ["reversi"]);
  await page.setViewportSize({ width: 375, height: 667 });
  await sees(page, "#status", "Your turn");
  for (const part of [page.locator(".board"), button(page, "Back one move"), button(page, "Hint")]) {
    const { x, y, width, height } = (await part.boundingBox()) ?? assert.fail();
    assert(x >= 0 && y >= 0 && x + width <= 375 && y + height <= 667, String(part));
  }
});

test("equal scores are a draw only if they share the points out", async (t) => {
  const { page } = await openSheet(t, `(role a) (role b) (score 0) (score 50) (score 80) (score 100) (legal b wait)
    (<= (legal a (give ?n)) (score ?n)) (<= (next (given ?n)) (does a (give ?n))) (<= terminal (true (given ?n)))
    (<= (goal ?r ?n) (role ?r) (true (given ?n)))`);
  await playEverySide(page);
  for (const [score, words] of [[100, "everyone wins"], [80, "everyone scores 80 of 100"], [50, "a draw"], [0, "nobody wins"]]) {
    await button(page, `give ${score}`).click();
    await sees(page, "#status", `Game over: ${words}`);
    assert.equal(await page.locator("#roster [aria-current]").count(), score === 100 ? 2 : 0);
    await button(page, "New match").click();
  }
});

test("training can be stopped, and gives an opponent that plays on through any edit", async (t) => {
  const { page, editor } = await openSheet(t, TICTACTOE);
  await button(page, "Train").click();
  await sees(page, "#training", /Training: [1-9][\d,]* matches/);
  // The trial after a stop has only a second, in which a slow machine may finish no match.
  await page.locator("#training .chart circle").first().waitFor();
  await button(page, "Stop").click();
  await sees(page, "#roster", "o Trained here");
  await mark(page, "2 2");
  await sees(page, "#thoughts", "trained played");
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Download the network").click()]);
  assert.match(await readFile(await saved.path(), "utf8"), /"format":"ggp-trained"/);

  const playUnder = async (/** @type {string} */ rules) => {
    await goTo(page, "Rules");
    await editor.fill(rules);
    await goTo(page, "Play");
    await sees(page, "#about-text", rules.slice(2, rules.indexOf("\n")));
    await button(page, "To the start").click();
    await mark(page, "1 1");
    await atMove(page, 2);
    await sees(page, "#thoughts", "trained played");
  };
  await playUnder(`; Other scores.\n${TICTACTOE.replaceAll(" 50)", " 40)")}`);
  await sees(page, "#stand-in", "No network is trained for these rules");
  await sees(page, "#roster", "o Strongest");
  await sees(page, "#thoughts", "played as `default`");
  await playUnder(`; Another comment.\n${TICTACTOE.replace("(role x)", "(ROLE  x)")}`);
  await sees(page, "#roster", "o Trained here");
  assert.doesNotMatch(await page.locator("#play").innerText(), /no network/i);
});
