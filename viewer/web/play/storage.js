// What the browser keeps for a player, so that a reload finds their run again. The run itself is stored
// by the service.

/**
 * @typedef {object} Saved
 * @property {import("./live-run.js").Seat} [seat] The player's newest run
 * @property {import("./session.js").Choice} [choice] What the player last chose in the lobby
 * @property {number} [seen] The run's last event whose frames have been watched or skipped
 */

/** A proxy may serve several services from one origin. */
const PREFIX = `reprise play ${location.pathname} `;

/**
 * One value in the browser's storage. If the browser refuses storage, the value lasts as long as this.
 * @template T
 */
export class Stored {
  /** Whether a reload would find the value. */
  isKept = true;
  /** @type {T | undefined} */
  #value;
  #area;
  #key;

  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string | null} player Whose value it is. It is removed when they sign out
   * @param {unknown[]} name
   */
  constructor(area, player, ...name) {
    this.#area = area;
    this.#key = prefixOf(player) + JSON.stringify(name);
  }

  /**
   * Reads the storage each time, because another tab may have written to it.
   * @returns {T | undefined}
   */
  get() {
    if (!this.isKept) return this.#value;
    try {
      return JSON.parse(window[this.#area].getItem(this.#key) ?? "null") ?? undefined;
    } catch {
      return this.#value;
    }
  }

  /** @param {T | undefined} value */
  set(value) {
    this.#value = value;
    try {
      if (value === undefined) window[this.#area].removeItem(this.#key);
      else window[this.#area].setItem(this.#key, JSON.stringify(value));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }
}

/**
 * Removes all that this tab keeps, and all that the browser keeps for a player.
 * @param {string | null} player
 */
export function forget(player) {
  /** @type {(area: Storage, prefix: string) => void} */
  const removeFrom = (area, prefix) => {
    for (const key of Object.keys(area)) if (key.startsWith(prefix)) area.removeItem(key);
  };
  try {
    removeFrom(sessionStorage, PREFIX);
    if (player !== null) removeFrom(localStorage, prefixOf(player));
  } catch {
    // A browser that refuses storage has kept nothing.
  }
}

/** @param {string | null} player */
function prefixOf(player) {
  return `${PREFIX}${JSON.stringify(player)} `;
}
