// The page's address, `#v2/VIEW/SHEET?match=MATCH`. Version 1 is the same without the match.

const VERSIONS = ["v1", "v2"];

/** What the address asks for. One of another version asks for nothing. */
export function readAddress() {
  const [path = "", query] = location.hash.slice(1).split("?");
  const [version = "", view = "", ...sheet] = path.split("/");
  if (!VERSIONS.includes(version)) return { view: "", sheet: "", match: null };
  return { view, sheet: sheet.join("/"), match: new URLSearchParams(query).get("match") };
}

/**
 * @param {string} view
 * @param {string} [sheet]
 * @param {string} [match] As `pack` gives it.
 */
export function link(view, sheet, match) {
  return `#${[VERSIONS.at(-1), view, sheet].filter(Boolean).join("/")}${match ? `?match=${match}` : ""}`;
}

/**
 * Says whether the browser did it. After many changes in a few seconds, some ignore the next and some throw.
 * @param {string} hash
 */
export function replaceAddress(hash) {
  try {
    history.replaceState(null, "", hash);
  } catch {
    return false;
  }
  return location.hash === new URL(hash, location.href).hash;
}

/**
 * A value as JSON, in the base 64 that suits addresses.
 * @param {unknown} value
 */
export function pack(value) {
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(value)), (byte) => String.fromCharCode(byte));
  return btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The value that `pack` was given, or null if the text is damaged.
 * @param {string} text
 * @returns {unknown}
 */
export function unpack(text) {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return null;
  }
}
