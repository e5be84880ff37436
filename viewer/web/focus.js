// Keeps the keyboard's place in a document while it is drawn again.

/**
 * Runs `change`. If that takes the focused element away, the focus goes to its nearest ancestor that
 * is left, so that Tab goes on from there. It never goes to another control, which Enter would press.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  /** @type {HTMLElement[]} */
  const ancestors = [];
  for (let it = focused?.parentElement; it && it !== document.body; it = it.parentElement) {
    ancestors.push(it);
  }
  change();
  if (!focused || focused === document.body || !document.hasFocus()) return;
  const isLost = document.activeElement === document.body || focused.matches(":disabled");
  if (!isLost) return;
  // An element that has only been moved has lost the focus too.
  if (focused.isConnected && !focused.matches(":disabled")) focused.focus({ preventScroll: true });
  else holdFocus(ancestors.find((it) => it.isConnected && !it.matches("button, [role=button]")));
}

/** @param {HTMLElement | undefined} holder */
function holdFocus(holder) {
  if (holder && !holder.hasAttribute("tabindex")) {
    const marks = { tabindex: "-1", "data-holds-focus": "" };
    for (const [name, value] of Object.entries(marks)) holder.setAttribute(name, value);
    const release = () => Object.keys(marks).forEach((name) => holder.removeAttribute(name));
    holder.addEventListener("blur", release, { once: true });
  }
  holder?.focus({ preventScroll: true });
}
