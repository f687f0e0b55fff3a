// A browser, a folder and a `ggp web` for the tests. GGP and CHROMIUM name the two programs, or GGP and FIREFOX.

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after } from "node:test";

import { chromium, firefox } from "playwright-core";

export const GGP = process.env.GGP ?? assert.fail("set GGP to the ggp binary, or run .ci/page");
export const TICTACTOE = execFileSync(GGP, ["games", "tictactoe"], { encoding: "utf8" });

/** Playwright turns off updates and telemetry, and these the rest of what Firefox would fetch by itself. */
const OFFLINE = {
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
  "browser.region.update.enabled": false,
  "browser.region.network.url": "",
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

// Playwright after 1.63 may send commands that Firefox ESR does not know.
const browser = process.env.FIREFOX
  ? await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX, firefoxUserPrefs: OFFLINE,
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" } })
  : await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** @param {TestContext} test */
export async function scratch(test) {
  const folder = await mkdtemp(join(tmpdir(), "ggp-page-"));
  test.after(() => rm(folder, { recursive: true }));
  return folder;
}

/**
 * @param {TestContext} test
 * @param {string[]} words The arguments of `ggp web`.
 */
export async function serve(test, words, port = "0") {
  const server = spawn(GGP, ["web", "--port", port, "--seed", "1", ...words], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const stop = () => (server.kill(), ended);
  test.after(stop);
  const [banner] = await Promise.race([once(server.stdout, "data"), ended]);
  return { address: new URL(String(banner).split(" ")[1] ?? ""), stop };
}

/**
 * A browser that has stored nothing. The test fails if a script throws, or breaks the page's policy.
 * @param {TestContext} test
 * @returns {Promise<(address: string) => Promise<Page>>} Opens a tab.
 */
export async function visitor(test) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const errors = [];
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return async (address) => {
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
    await page.goto(address);
    return page;
  };
}

/**
 * The page of a new server.
 * @param {TestContext} test
 * @param {string[]} words The arguments of `ggp web`.
 */
export async function open(test, words, view = "") {
  const [server, openTab] = await Promise.all([serve(test, words), visitor(test)]);
  return { page: await openTab(`${server.address}#v2/${view}`), openTab, ...server };
}

/**
 * The page of a new file.
 * @param {TestContext} test
 * @param {string} text
 */
export async function openSheet(test, text, view = "") {
  const file = join(await scratch(test), "game.kif");
  await writeFile(file, text);
  const opened = await open(test, [file], view);
  return { ...opened, file, editor: opened.page.getByLabel("Rule sheet") };
}

/**
 * Waits until some text is on show.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Waits until so many moves have led to the state on show.
 * @param {Page} page
 * @param {number} count
 */
export const atMove = (page, count) => sees(page, "#history [aria-current] .number", new RegExp(`^${count}$`));

/**
 * @param {Page} page
 * @param {"Play" | "Rules" | "Results"} name
 */
export const goTo = (page, name) => page.locator("nav").getByText(name).click();

/** @param {Page} page */
export const playEverySide = (page) => page.getByLabel("You play").selectOption("all");

/**
 * @param {Page} page
 * @param {string} role
 * @param {string} player `Person`, or an agent.
 */
export async function seat(page, role, player, options = "") {
  if (!(await page.locator("#more[open]").count())) await page.getByText("More", { exact: true }).click();
  await page.getByLabel(`Player for ${role}`).selectOption(player);
  if (!options) return;
  await page.getByLabel(`Options for ${role}`).fill(options);
  await page.keyboard.press("Enter");
  await sees(page, "#roster", `${player}:${options}`);
}

/**
 * Clicks empty cells, each when a move goes there.
 * @param {Page} page
 * @param {string[]} cells
 */
export async function mark(page, ...cells) {
  for (const cell of cells) {
    await button(page, new RegExp(`^${cell}: empty; play`)).click();
    await button(page, new RegExp(`^${cell}: (?!empty)`)).waitFor();
  }
}

/**
 * Waits until the match is over, with these goals.
 * @param {Page} page
 * @param {(number | string)[]} goals
 */
export const scored = (page, ...goals) => sees(page, "#roster", new RegExp(`${goals.map((goal) => `scored ${goal}`).join("\\D.*")}$`));
