// What a browser keeps of a player's run, so that a reload finds it again. The run itself is the
// service's: this is only its id and its token.

/**
 * @typedef {object} Saved
 * @property {any} [setup] The last one chosen
 * @property {string} [opening] The idempotency key of a run that was asked for and has no answer yet
 * @property {string} [run]
 * @property {string} [token] The run's own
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
 * @returns {boolean} Whether it is kept
 */
export function store(key, value) {
  try {
    localStorage.setItem(`${PREFIX} ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
