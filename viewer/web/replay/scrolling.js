// Scrolls the timeline, and never the page.

/** @typedef {{ row: Element, top: number }} ClickedRow */

/**
 * Scrolls the timeline to its current row.
 * @param {HTMLElement} root
 */
export function scrollToCurrentRow(root) {
  const panel = root.querySelector(".replay-panel");
  const row = panel?.querySelector("[aria-current=true]");
  if (!panel || !row) return;
  const outer = panel.getBoundingClientRect();
  const inner = row.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 5) {
    panel.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

/**
 * @param {MouseEvent} click
 * @returns {ClickedRow | undefined}
 */
export function rowOf({ target }) {
  const row = /** @type {Element} */ (target).closest(".timeline .line:not(.more, .after)");
  return row ? { row, top: row.getBoundingClientRect().top } : undefined;
}

/**
 * A click folds the effects of one event and unfolds those of another. The row stays under the pointer.
 * @param {HTMLElement} root
 * @param {ClickedRow} clicked
 */
export function keepInPlace(root, { row, top }) {
  const panel = root.querySelector(".replay-panel");
  if (panel && row.isConnected) panel.scrollTop += row.getBoundingClientRect().top - top;
}
