// What the roles in view have played and been shown, step by step.

/** @import { Deed, Game, View } from "./api.js" */
/** @import { Step } from "./step.js" */

import { dot } from "./colours.js";
import { fill, html, part } from "./dom.js";
import { bare, inOrder } from "./terms.js";

const MOST_STEPS = 200;
/** Of one role in one step. */
const MOST_PERCEPTS = 200;

const NOBODY = "This game hides things, and no role's view is on show. Choose one above.";

/**
 * @param {Step} current
 * @param {Game} game
 * @param {View} view
 */
export function showPercepts(current, game, view) {
  const log = part("percepts");
  const steps = current.past().slice(1);
  if (!game.hasPercepts) return fill(log, lastDraw(steps, game));
  if (view === "nothing") return fill(log, html("p", { class: "muted" }, NOBODY));
  const { roles } = game;
  const seers = view === "everything" ? game.players : [view];
  if (steps.length === 0) {
    const words = `This game hides things. What ${seers.map((role) => roles[role]).join(" or ")} is shown will appear here.`;
    return fill(log, html("p", { class: "muted" }, words));
  }
  const heads = seers.map((role) => html("th", {}, dot(role), `${roles[role]} was shown`));
  const head = html("tr", {}, html("th", {}, "Step"), html("th", {}, view === "everything" ? "Played" : `${roles[view]} played`), ...heads);
  const rows = steps.slice(-MOST_STEPS).map(({ depth, deeds }) =>
    html("tr", {}, html("th", { scope: "row" }, String(depth)), html("td", {}, moves(deeds, roles)),
      ...seers.map((role) => html("td", {}, chips(deeds[role]?.percepts ?? [], depth === current.depth)))));
  fill(log, html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)));
  log.scrollTop = log.scrollHeight;
}

/**
 * The moves in view of one step. Those that were forced show only if all were, and then faintly.
 * @param {(Deed | null)[]} deeds
 * @param {string[]} roles
 */
export function moves(deeds, roles) {
  const isAllForced = deeds.every((deed) => deed?.forced !== false);
  const played = deeds.map((deed, role) => deed && (isAllForced || !deed.forced) &&
    html("span", { class: deed.forced ? "played muted" : "played", title: roles[role] },
      dot(role), bare(deed.move), deed.lapsed && html("span", { class: "remark" }, " at random: no legal move given")));
  return html("span", { class: "joint" }, ...played);
}

/**
 * @param {string[]} percepts
 * @param {boolean} isNew
 */
function chips(percepts, isNew) {
  const shown = percepts.toSorted(inOrder).slice(0, MOST_PERCEPTS);
  const rest = percepts.length - shown.length;
  return html("div", { class: "chips" }, ...shown.map((text) => html("span", { class: isNew ? "chip new" : "chip" }, bare(text))),
    rest > 0 && `and ${rest} more`, percepts.length === 0 && html("span", { class: "muted" }, "nothing"));
}

/**
 * The latest move of chance in plain sight, which goes by too fast to be read off the state.
 * @param {Step[]} steps
 * @param {Game} game
 */
function lastDraw(steps, { chance }) {
  if (chance === null) return undefined;
  const step = steps.findLast(({ parent }) => (parent?.position?.legal[chance]?.length ?? 0) > 1);
  const move = step && html("span", { class: "chip new" }, bare(step.joint[chance] ?? ""));
  return step && html("p", { class: "chips" }, html("span", { class: "muted" }, `In step ${step.depth} chance played`), move);
}
