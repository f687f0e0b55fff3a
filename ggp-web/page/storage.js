// The browser's storage, which may be off, full or damaged.

/**
 * @param {string} key
 * @returns {unknown}
 */
export function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Keeps a value, or removes the key if there is none. Says whether that worked.
 * @param {string} key
 * @param {unknown} [value]
 */
export function store(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} prefix */
export function keysStartingWith(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/**
 * The fields of something that ought to be an object.
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
export const fields = (value) => ({ ...(typeof value === "object" ? value : {}) });
