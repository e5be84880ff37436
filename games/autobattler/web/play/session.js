// One player's play session: their current run, the request in progress, and any warning to show.

import { store, load } from "reprise/play/storage.js";
import { call } from "reprise/service/api.js";
import { sentence } from "reprise/service/screens.js";
import { sendCommand, join, fetchResult } from "./live.js";

/** @import { Problem } from "reprise/service/api.js" */
/** @import { Live } from "./live.js" */
/** @import { Saved } from "reprise/play/storage.js" */

/** @type {Record<string, string | undefined>} */
const CONFLICTS = {
  stale_head:
    "This run has moved on elsewhere, so that move was not made. Here is where it stands.",
  run_ended: "The run had already ended, so that move was not made.",
};

export class PlaySession {
  /** The content of new runs. @type {any} */
  content;
  /** @type {Live | undefined} */
  live;
  /** @type {Awaited<ReturnType<typeof fetchResult>> | undefined} */
  result;
  /** @type {{ words: string, again?: () => void } | undefined} */
  warning;
  isBusy = false;
  /** Whether a reload would find the run. */
  isStored = true;

  /**
   * @param {string} token A token that can open runs, or the token of one run
   * @param {string} player
   * @param {string | null} run The run that the token belongs to, if it belongs to one
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(token, player, run, changed) {
    this.token = token;
    this.player = player;
    this.changed = changed;
    this.mayOpen = run === null;
    this.key = run === null ? `player ${player}` : `run ${run}`;
    /** @type {Saved} */
    this.saved = { ...load(this.key), ...(run !== null && { run, token }) };
  }

  /** Resumes from what the browser has stored. */
  resume() {
    if (this.saved.opening) return this.open(this.saved.setup);
    return this.#attempt(() => this.#load());
  }

  /**
   * @param {any} setup
   * @returns {Promise<void>}
   */
  open(setup) {
    if (this.#hasOtherTabsRun()) return this.#follow();
    return this.#attempt(async () => {
      const isRepeat = JSON.stringify(setup) === JSON.stringify(this.saved.setup);
      const opening =
        (isRepeat && this.saved.opening) || crypto.getRandomValues(new Uint32Array(4)).join("-");
      this.#save({ ...this.saved, setup, opening });
      const request = {
        ruleset: "autobattler",
        custody: "refereed",
        players: [this.player],
        setup,
      };
      const { run, tokens } = await call(this.token, "v1/runs", request, {
        "Idempotency-Key": opening,
      }).catch((problem) => {
        if (!problem.isTransient) this.#save({ ...this.saved, opening: undefined });
        throw problem;
      });
      const seat = { run, token: tokens[0] };
      await this.#show(await join(seat));
      this.#save({ setup, ...seat });
    });
  }

  /** @param {any} command */
  send(command) {
    const { live } = this;
    return this.#attempt(async () => {
      if (!live) return;
      const next = await sendCommand(live, command).catch(
        async (/** @type {Problem} */ problem) => {
          const words = CONFLICTS[problem.code];
          if (!words) throw problem;
          const now = await join(live);
          this.warning = { words };
          return now;
        },
      );
      await this.#show(next);
    });
  }

  /** Leaves an ended run, and goes back to the choice of a faction. */
  leave() {
    if (this.#hasOtherTabsRun()) return this.#follow();
    this.#save({ setup: this.saved.setup });
    return this.resume();
  }

  /** @param {number} seen */
  watched(seen) {
    if (this.#hasOtherTabsRun()) this.saved = { ...this.saved, seen };
    else this.#save({ ...this.saved, seen });
  }

  /**
   * Fetches the whole replay of an ended run.
   * @param {(replay: import("reprise/states.js").Replay) => void} show
   */
  replay(show) {
    const { run, token = "" } = this.saved;
    return this.#attempt(async () => show(await call(token, `v1/runs/${run}/replay`)));
  }

  /** Whether another tab has stored a different run. Its token must not be overwritten. */
  #hasOtherTabsRun() {
    const run = load(this.key)?.run;
    return run !== undefined && run !== this.saved.run;
  }

  #follow() {
    this.saved = load(this.key);
    return this.resume();
  }

  async #load() {
    if (this.mayOpen) {
      // The service tells a pass about its open run, even one from another browser, until the pass
      // expires.
      const { open } = await call(this.token, "v1/me").catch(() => ({}));
      if (open && open.run !== this.saved.run) this.#save({ setup: this.saved.setup, ...open });
    }
    const { run, token, setup } = this.saved;
    if (run && token) {
      try {
        return await this.#show(await join({ run, token }));
      } catch (error) {
        const { code } = /** @type {Problem} */ (error);
        if (!this.mayOpen || !["bad_token", "no_such_run"].includes(code)) throw error;
        this.warning = { words: "The service no longer knows your last run. Start another." };
        this.#save({ setup });
      }
    }
    this.content = (await call(this.token, "v1/rules/autobattler")).catalogue;
    this.live = undefined;
  }

  /** @param {Live} live */
  async #show(live) {
    // A run that has ended is shown even if its receipt then fails to come.
    this.live = live;
    this.result = undefined;
    if (live.event.state.outcome) this.result = await fetchResult(live);
  }

  /** @param {Saved} saved */
  #save(saved) {
    this.saved = saved;
    this.isStored = store(this.key, saved);
  }

  /**
   * Runs `work`, unless other work is in progress. After a transient failure the player may try
   * again, which is safe because every request is idempotent.
   * @param {() => Promise<void>} work
   */
  async #attempt(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.warning = undefined;
    this.changed();
    try {
      await work();
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      const safe = `${sentence(problem)} Nothing is lost, and it is safe to try again.`;
      this.warning = problem.isTransient
        ? { words: safe, again: () => this.#attempt(work) }
        : {
            words: sentence(problem),
            again: this.live || this.content ? undefined : () => this.resume(),
          };
    }
    this.isBusy = false;
    this.changed();
  }
}
