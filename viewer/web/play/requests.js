// The requests of the play screens: one at a time, with a time limit, and with a warning if one fails.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { request } from "../service/api.js";
import { sentence } from "../service/screens.js";
import { guard } from "./guard.js";

/** @import { Problem, RequestOptions } from "../service/api.js" */

/** For how many seconds a player waits for an answer. */
const TIME_LIMIT = 15;
/** After how many milliseconds the screen says that it is waiting for the service. */
const SLOW_AFTER = 2000;
/** How many milliseconds pass before a repeated request that failed is made again. */
const RETRY_DELAY = 2000;

/**
 * @param {string} token
 * @param {string} path
 * @param {RequestOptions} [options]
 */
export function ask(token, path, options) {
  return request(token, path, { seconds: TIME_LIMIT, ...options });
}

export function idempotencyKey() {
  const parts = [...crypto.getRandomValues(new Uint32Array(4))];
  return parts.map((part) => part.toString(16).padStart(8, "0")).join("");
}

export class Requests {
  isBusy = false;
  /** Whether the work in progress has taken long enough to say so. */
  isSlow = false;
  /** Whether the last repeated request failed. */
  isOffline = false;
  /** @type {{ words: string, again?: () => void } | undefined} */
  warning;
  #changed;

  /** @param {() => void} changed Called when the page must be drawn again */
  constructor(changed) {
    this.#changed = changed;
  }

  /**
   * Runs `work`, unless other work is in progress. After a transient failure the player may try
   * again, which is safe because every request is idempotent.
   * @param {() => Promise<void>} work
   */
  async attempt(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.warning = undefined;
    this.#changed();
    const timer = setTimeout(() => ((this.isSlow = true), this.#changed()), SLOW_AFTER);
    try {
      await work();
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      const words = sentence(problem);
      this.warning = problem.isTransient
        ? { words: `${words} It is safe to try again.`, again: () => this.attempt(work) }
        : { words };
    }
    clearTimeout(timer);
    this.isBusy = false;
    this.isSlow = false;
    guard.screenChanged();
    this.#changed();
  }

  /**
   * Repeats `step` until it returns true, through any outage of the service.
   * @param {() => Promise<boolean>} step
   * @param {AbortSignal} signal
   * @param {number} [pause] The milliseconds between two steps
   */
  async repeat(step, signal, pause = 0) {
    for (let isDone = false; !isDone && !signal.aborted;) {
      try {
        isDone = await step();
        this.isOffline = false;
      } catch (error) {
        if (signal.aborted) break;
        const problem = /** @type {Problem} */ (error);
        this.isOffline = problem.isTransient === true;
        isDone = !this.isOffline;
        const again = () => ((this.warning = undefined), this.repeat(step, signal, pause));
        if (isDone) this.warning = { words: sentence(problem), again };
      }
      this.#changed();
      const time = this.isOffline ? RETRY_DELAY : pause;
      if (!isDone && time > 0) await new Promise((resolve) => setTimeout(resolve, time));
    }
    this.isOffline = false;
  }

  /** What has gone wrong, if anything. */
  notice() {
    const offline = this.isOffline && "The service does not answer. The page keeps trying.";
    const { words = offline, again } = this.warning ?? {};
    if (!words && this.isSlow) {
      return h("p.notice", { key: "slow", role: "status" }, "Waiting for the service…");
    }
    const retry = again && h("button", { onclick: again }, "Try again");
    const props = { key: "warning", role: "alert" };
    return words && h("div.notice.warn", props, icon("warn"), h("p", null, words), retry);
  }
}
