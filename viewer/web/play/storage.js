// Stores the id and token of a player's run in the browser, so that a reload finds the run again.
// The run itself is stored by the service.

/**
 * @typedef {object} Saved
 * @property {any} [setup] The setup that was last chosen
 * @property {string} [opening] The idempotency key of a run that was asked for and has no answer yet
 * @property {string} [run]
 * @property {string} [token] The run's token
 * @property {number} [seen] The last event whose battle has been watched or skipped
 */

/** A proxy may serve several services from one origin. */
const PREFIX = `reprise play ${location.pathname}`;

/**
 * @param {string} key
 * @returns {any} Undefined if there is nothing, or the browser refuses storage
 */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`${PREFIX} ${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether the browser has stored it
 */
export function store(key, value) {
  try {
    localStorage.setItem(`${PREFIX} ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
