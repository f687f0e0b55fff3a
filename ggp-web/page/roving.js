// A list of buttons as one stop of the Tab key.

/**
 * Left and right lead to each button of the list, and up and down to each that comes first in its item.
 * @param {HTMLElement} list Call this again when its buttons change.
 */
export function oneTabStop(list) {
  const buttons = [...list.querySelectorAll("button")];
  const elect = (/** @type {Element | undefined} */ stop) => buttons.forEach((it) => (it.tabIndex = it === stop ? 0 : -1));
  elect(buttons.find((it) => it === document.activeElement) ?? buttons.find((it) => it.ariaCurrent) ?? buttons[0]);
  list.onkeydown = (event) => {
    const at = buttons.findIndex((it) => it === event.target);
    const [before, after] = [buttons.slice(0, at).reverse(), buttons.slice(at + 1)];
    const leads = (/** @type {Element} */ it) => !it.previousElementSibling;
    const ways = new Map([
      ["ArrowLeft", before[0]], ["ArrowRight", after[0]], ["ArrowUp", before.find(leads)], ["ArrowDown", after.find(leads)],
      ["Home", buttons[0]], ["End", buttons.findLast(leads)],
    ]);
    if (at < 0 || !ways.has(event.key)) return;
    event.preventDefault();
    const next = ways.get(event.key) ?? buttons[at];
    elect(next);
    next?.focus();
  };
}
