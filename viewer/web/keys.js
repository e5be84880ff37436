// Decides whether a key is meant for playback, or for the element that has the focus.

const PLAYBACK_KEYS = [" ", "k", "ArrowLeft", "ArrowRight", "Home", "End", "+", "=", "-", "Escape"];

/** Whether a pointer, and not the keyboard, has put the focus where it is. */
let isFocusPointed = false;

/** Call this once in each window. */
export function trackFocus() {
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = isFocusPointed = true), true);
  addEventListener("keydown", () => (isPointing = false), true);
  addEventListener("focusin", () => (isFocusPointed = isPointing), true);
}

/**
 * A control that was reached with Tab keeps its usual keys. One that was only clicked does not, so
 * Space after a click on "Step forward" plays, and does not step again.
 * @param {KeyboardEvent} event
 */
export function isPlaybackKey({ key, target, ctrlKey, metaKey, altKey }) {
  const element = /** @type {Element} */ (target);
  if (!PLAYBACK_KEYS.includes(key) || ctrlKey || metaKey || altKey) return false;
  if (element.matches("textarea, input:not([type=range])")) return false;
  if (isFocusPointed) return true;
  return !element.matches(key === " " ? "select, button, summary, [role=button]" : "select");
}
