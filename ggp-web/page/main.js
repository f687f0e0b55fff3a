// Joins the views, and shows the view, the sheet and the match that the address names.

import { link, pack, readAddress, replaceAddress } from "./address.js";
import { Latest, call } from "./api.js";
import { control, fill, html, notice, part } from "./dom.js";
import { Play } from "./play.js";
import { Results } from "./results.js";
import { Rules } from "./rules.js";
import { Sheets, recordedSheet } from "./sheets.js";

const VIEWS = ["games", "play", "rules", "results"];

const site = await call("site", {});
const menu = control("source", HTMLSelectElement);
const sheets = new Sheets(site);
const finding = new Latest();
const play = new Play(site, async (line, text) => {
  await go("rules");
  rules.reveal(line, text);
});
const rules = new Rules(play, go);
const results = new Results(site.results, async (path, id) => {
  const sheet = recordedSheet("replay", path, id);
  const wasOpen = sheet === rules.draft?.id;
  await go("play", sheet);
  // The person may have left it for a branch, or for a new match.
  if (wasOpen) play.keeper.replay();
});

/**
 * @param {string} view
 * @param {string} [id] The sheet to open, if not the one on show.
 * @param {string} [match] The match to open, if not that sheet's latest.
 */
function go(view, id = rules.draft?.id, match = undefined) {
  history.pushState(null, "", link(view, id, match));
  return follow();
}

/** Shows what the address asks for. */
function follow() {
  const asked = readAddress();
  return finding.run(async (signal) => {
    const named = await sheets.find(asked.sheet);
    signal.throwIfAborted();
    if (asked.sheet && !named) throw new Error("This link is for a sheet that ggp web was not started with");
    fill(part("notices"));
    show(asked.view, named, asked.match);
  }, (reason) => {
    show(rules.draft ? asked.view : "games", undefined, null);
    fill(part("notices"), notice("error", `${reason}.`));
  });
}

/**
 * @param {string} asked A view.
 * @param {import("./draft.js").Draft | undefined} named
 * @param {string | null} match
 */
function show(asked, named, match) {
  const draft = named ?? rules.draft ?? sheets.usual;
  const usual = draft?.isNew ? "rules" : !draft && site.results.length > 0 ? "results" : "play";
  const wanted = VIEWS.includes(asked) ? asked : usual;
  const view = draft || wanted === "results" ? wanted : "games";
  replaceAddress(link(view, draft?.id));
  for (const name of VIEWS) {
    part(name).hidden = name !== view;
    const tab = document.getElementById(`to-${name}`);
    tab?.setAttribute("aria-current", name === view ? "page" : "false");
    tab?.setAttribute("href", link(name, draft?.id));
  }
  const options = sheets.all.map((known) => html("option", { value: known.id, selected: known === draft }, known.name));
  fill(menu, !draft && html("option", { value: "" }, "Choose a game"), ...options);
  document.title = draft ? `${draft.name} · ggp` : "ggp";
  if (draft && draft !== rules.draft) rules.open(draft);
  if (draft) play.keeper.open(draft, match);
  [play, rules, results].forEach((woken) => woken.wake());
}

const card = (/** @type {string} */ id, /** @type {string} */ name, /** @type {string} */ about) =>
  html("a", { class: "card", href: link("play", id) }, html("b", {}, name), html("span", { class: "muted" }, about));
fill(part("gallery"), sheets.file && card(sheets.file.id, sheets.file.name, "Your rule sheet"),
  ...site.games.map(({ name, about }) => card(name, name, about)));

menu.addEventListener("change", () => go(part("rules").hidden ? "play" : "rules", menu.value));
part("edit-copy").addEventListener("click", () =>
  go("rules", rules.draft?.id.replace("replay/", "copy/"), pack({ ...play.keeper.match.save(true), id: "copied" })));
addEventListener("hashchange", follow);
addEventListener("storage", ({ key }) => sheets.all.forEach((draft) => rules.catchUp(draft, () => draft.follow(key))));
// The browser's copy of a file's edits is not enough, since the next server may have another port.
addEventListener("beforeunload", (event) => {
  if (sheets.all.some((draft) => draft.isUnsaved || !draft.isKept)) event.preventDefault();
});

if (sheets.file) {
  await sheets.file.refresh();
  rules.watch(sheets.file);
}
await follow();
