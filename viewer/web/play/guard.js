// The guard against second presses. A double click, a double tap or a held key does one thing, even if
// the screen changes between the presses and something else comes to lie under the pointer.

/** @import { Box, Press } from "../press.js" */
/**
 * @typedef {Press & { isSpent: boolean }} NotedPress
 */

/** A press at the same place, or of the same key, within this many milliseconds is a second press. */
const DOUBLE_PRESS_TIME = 500;
/** Nobody reacts to a new picture in fewer milliseconds than this. */
const REACTION_TIME = 250;
/** A press that seems this many milliseconds older than the last one means that the clock was set back. */
const CLOCK_JUMP = 60_000;
/** How many pixels a finger drifts between two taps. It is less than the cell of any board. */
const DRIFT = 16;

class PressGuard {
  /** @type {NotedPress | undefined} */
  #last;

  /**
   * Notes each press, in the page or in the frame.
   * @param {Press} press Its place is in the page's window
   * @returns {NotedPress}
   */
  note(press) {
    const last = this.#last;
    const isSecond = last !== undefined && repeats(press, last);
    const control = isSecond && last.isSpent ? last.control : press.control;
    return (this.#last = { ...press, control, isSpent: isSecond || press.isRepeat });
  }

  /**
   * Whether a press may act. Each one may do so once, and a second press never.
   * @param {NotedPress} [press] By default, the one that the page is handling
   */
  spend(press = this.#last) {
    if (!press || press.isSpent) return false;
    press.isSpent = true;
    return true;
  }

  /**
   * The handler of a button of the page that ignores a second press.
   * @param {() => unknown} act
   */
  once(act) {
    return () => void (this.spend() && act());
  }

  /** Call this when a slow answer changes the screen. A press just then was aimed at the old one. */
  screenChanged() {
    const last = this.#last;
    if (last) last.time = Math.max(last.time, Date.now() + REACTION_TIME - DOUBLE_PRESS_TIME);
  }
}

/** All screens share one, since a first press can change the screen. */
export const guard = new PressGuard();

/**
 * A press that only selected something may be followed at once by one nearby, as on a card and then on
 * its button. After one that acted, the whole of that control counts as the same place.
 * @param {Press} press
 * @param {NotedPress} last
 */
function repeats({ time, key, point }, last) {
  if (time - last.time >= DOUBLE_PRESS_TIME || last.time - time > CLOCK_JUMP) return false;
  if (!point || !last.point || !last.control) return key === last.key;
  return gap(point, last.point) <= DRIFT || (last.isSpent && gap(point, last.control) === 0);
}

/**
 * @param {Box} point
 * @param {Box} box
 */
function gap({ left: x, top: y }, box) {
  const across = Math.max(box.left - x, x - box.right, 0);
  const down = Math.max(box.top - y, y - box.bottom, 0);
  return Math.hypot(across, down);
}
