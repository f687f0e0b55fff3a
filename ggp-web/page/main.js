// Joins the views, and keeps the view and the game in the address as `#v1/view/game`.

/** @import { Replay } from "./api.js" */

import { call } from "./api.js";
import { control, fill, html, notice, part } from "./dom.js";
import { Draft } from "./draft.js";
import { Play } from "./play.js";
import { Results } from "./results.js";
import { Rules } from "./rules.js";

/** Of the format of addresses. One of another version leads to the first view. */
const VERSION = "v1";
const VIEWS = ["games", "play", "rules", "results"];

const site = await call("site", {});
const menu = control("source", HTMLSelectElement);
const file = site.file && new Draft("file", site.file.name, "", site.file.path);
const bundled = site.games.map((game) => new Draft(game.name, `${game.name}.kif`, game.text));
const drafts = file ? [file, ...bundled] : bundled;

const play = new Play(site.agents, (line) => {
  go("rules");
  rules.editor.reveal(line);
});
const rules = new Rules(play, go);
const results = new Results(site.results, review);

/**
 * @param {string} view
 * @param {string} [id]
 */
function link(view, id) {
  return `#${[VERSION, view, id].filter(Boolean).join("/")}`;
}

/**
 * @param {string} view
 * @param {string} [id] The sheet to open, if not the one on show.
 */
function go(view, id = rules.draft?.id) {
  history.pushState(null, "", link(view, id));
  return follow();
}

/** Shows what the address asks for. */
async function follow() {
  const [version, ...place] = location.hash.slice(1).split("/");
  const [asked = "", id] = version === VERSION ? place : [];
  const usual = rules.draft ?? file ?? drafts.find((known) => known.id === site.opening);
  const draft = drafts.find((known) => known.id === id) ?? usual;
  const wanted = VIEWS.includes(asked) ? asked : !draft && site.results.length > 0 ? "results" : "play";
  const view = draft || wanted === "results" ? wanted : "games";
  for (const name of VIEWS) {
    part(name).hidden = name !== view;
    const tab = document.getElementById(`to-${name}`);
    tab?.setAttribute("aria-current", name === view ? "page" : "false");
    tab?.setAttribute("href", link(name, draft?.id));
  }
  const options = drafts.map((known) => html("option", { value: known.id, selected: known === draft }, known.name));
  fill(menu, !draft && html("option", { value: "" }, "Choose a game"), ...options);
  document.title = draft ? `${draft.name} · ggp` : "ggp";
  const opening = draft && draft !== rules.draft && rules.open(draft);
  [play, rules, results].forEach((woken) => woken.wake());
  await opening;
}

/**
 * Opens a tournament's match, under the rules that it was played by.
 * @param {Replay} replay
 */
async function review({ match: listing, text, line, lapses }) {
  const draft = new Draft(`match-${encodeURIComponent(listing.id)}`, `${listing.game} (as recorded)`, text);
  const earlier = drafts.findIndex((known) => known.id.startsWith("match-"));
  drafts[earlier < 0 ? drafts.length : earlier] = draft;
  await go("play", draft.id);
  if (rules.draft !== draft) return;
  const seats = listing.seats.map(({ role, agent, goal }) => `${agent} as ${role} scored ${goal}`).join(", ");
  const caption = notice("info", `Replay of ${listing.game}: ${seats}.`, { "All results": () => go("results") });
  const remarks = lapses.map((joint) => joint.filter(Boolean).map((lapse) => `at random: ${lapse}`).join(", "));
  play.review(line, caption, { remarks });
}

const card = (/** @type {string} */ id, /** @type {string} */ name, /** @type {string} */ about) =>
  html("a", { class: "card", href: link("play", id) }, html("b", {}, name), html("span", { class: "muted" }, about));
fill(part("gallery"), file && card(file.id, file.name, "Your rule sheet"),
  ...site.games.map(({ name, about }) => card(name, name, about)));

menu.addEventListener("change", () => go(part("rules").hidden ? "play" : "rules", menu.value));
addEventListener("hashchange", follow);
// The browser's copy of a file's edits is not enough, since the next server may have another port.
addEventListener("beforeunload", (event) => {
  if (drafts.some((draft) => draft.isUnsaved || !draft.isKept)) event.preventDefault();
});

if (file) {
  await file.refresh();
  rules.watch(file);
}
await follow();
