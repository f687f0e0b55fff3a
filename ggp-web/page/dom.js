// Making elements. Strings only ever become text nodes, so a name from a sheet cannot be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => unknown)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, () => value());
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function control(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => control(id, HTMLElement);

/** @param {string} id */
export const button = (id) => control(id, HTMLButtonElement);

/**
 * Replaces an element's children. If the keyboard's focus was among them, it stays there.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const stops = () => [...parent.querySelectorAll("button, input, summary")];
  const focused = document.activeElement;
  const place = focused && parent.contains(focused) ? Math.max(stops().indexOf(focused), 0) : undefined;
  parent.replaceChildren();
  dress(parent, {}, children);
  if (place === undefined) return;
  const heir = stops()[place] ?? stops()[0] ?? parent;
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * A message across the top of a view.
 * @param {"info" | "warning" | "error"} kind
 * @param {string} text Lines after the first keep their layout.
 * @param {Record<string, () => unknown>} actions Buttons, by label.
 */
export function notice(kind, text, actions = {}) {
  const [title, ...rest] = text.split("\n");
  const buttons = Object.entries(actions).map(([label, click]) => html("button", { click }, label));
  const detail = rest.length > 0 && html("pre", {}, rest.join("\n"));
  const role = kind === "error" ? "alert" : "status";
  return html("div", { class: `notice ${kind}`, role }, html("span", {}, ...prose(title ?? "")), ...buttons, detail);
}

/**
 * A sentence with its `quoted` parts as code.
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, nth) => (nth % 2 ? html("code", {}, piece) : piece));
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** @param {number} time In milliseconds since 1970. */
export const moment = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
