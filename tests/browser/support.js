// A browser, a folder and a `ggp web` for the tests. GGP and CHROMIUM name the two programs.

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const GGP = process.env.GGP ?? assert.fail("set GGP to the ggp binary, or run .ci/page");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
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
 * The page of a new server. The test fails if a script throws, or breaks the page's policy.
 * @param {TestContext} test
 * @param {string[]} words The arguments of `ggp web`.
 */
export async function open(test, words, view = "") {
  const server = await serve(test, words);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`${server.address}#v1/${view}`);
  return { page, ...server };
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
