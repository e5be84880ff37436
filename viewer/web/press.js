// Watches for real presses of a pointer or a key. The page and the frame each watch their own window.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/**
 * A press of a key, or of a pointer at a place in the window.
 * @typedef {object} Press
 * @property {number} time When it began, by `Date.now()`, which a page and its frame share
 * @property {string} [key]
 * @property {boolean} isRepeat Whether the system says so: a held key, or a mouse's double click
 * @property {Box} [point] Where the pointer was
 * @property {Box} [control] The outline of what it pressed
 */

/**
 * Calls `listener` once for each press, before any handler of the pressed element.
 * @param {(press: Press) => void} listener
 */
export function watchPresses(listener) {
  const options = { capture: true };
  let keyMayClick = false;
  let lastClickStamp = -1;
  let pointerDownTime = 0;

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!event.isTrusted) return;
    keyMayClick = event.key === "Enter" || event.key === " ";
    listener({ time: timeOf(event), key: event.key, isRepeat: event.repeat });
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    const { detail, clientX, clientY, timeStamp } = event;
    // A key on a button, and a click on a label, each make one more click for the same press.
    const isEcho = (detail === 0 && keyMayClick) || timeStamp === lastClickStamp;
    if (!event.isTrusted || isEcho) return;
    lastClickStamp = timeStamp;
    const target = /** @type {Element} */ (event.target);
    const control = target.closest("button, [role=button]") ?? target;
    listener({
      time: detail === 0 ? timeOf(event) : pointerDownTime,
      // A phone also counts quick taps that are far apart.
      isRepeat: detail > 1 && /** @type {PointerEvent} */ (event).pointerType === "mouse",
      point: { left: clientX, top: clientY, right: clientX, bottom: clientY },
      control: control.getBoundingClientRect().toJSON(),
    });
  }

  addEventListener("keydown", onKey, options);
  // Space clicks a button just after the key comes up.
  addEventListener("keyup", () => setTimeout(() => (keyMayClick = false)), options);
  addEventListener("pointerdown", (event) => (pointerDownTime = timeOf(event)), options);
  addEventListener("click", onClick, options);
}

/**
 * A busy page handles an event late, so this goes by the event's own time.
 * @param {Event} event
 */
function timeOf({ timeStamp }) {
  return Date.now() - (performance.now() - timeStamp);
}
