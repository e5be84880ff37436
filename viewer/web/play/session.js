// One player's refereed run of any turn-based game: opening it, following it and sending commands.

import { call, pathOf } from "../service/api.js";
import { sentence } from "../service/screens.js";
import { ReplayStates } from "../states.js";
import { load, store } from "./storage.js";

/** @import { Problem } from "../service/api.js" */
/** @import { Session } from "../service/session.js" */
/** @typedef {{ run: string, token: string }} Seat */
/**
 * @typedef {object} Live
 * @property {Seat} seat
 * @property {any} turn The answer of `GET /v1/runs/{id}/state`
 * @property {any} summary The answer of `GET /v1/runs/{id}`
 * @property {ReplayStates} states The newest events, and the one before them
 */

/** How many milliseconds pass before a long poll that failed is made again. */
const RETRY_DELAY = 2000;

/** @type {Record<string, string | undefined>} */
const CONFLICTS = {
  stale_head: "The run had moved on, so that command was not played. Here is where it stands.",
  run_ended: "The run had already ended, so that command was not played.",
};

export class PlaySession {
  /** @type {Live | undefined} */
  live;
  /** The answer of `GET /v1/rules/{name}`, while a setup is being chosen. @type {any} */
  rules;
  /** The answer of `GET /v1/challenges/{id}`, before an attempt with a pass for it. @type {any} */
  challenge;
  /** @type {{ words: string, again?: () => void } | undefined} */
  warning;
  isBusy = false;
  /** Whether the last long poll failed. */
  isOffline = false;
  /** @type {import("./storage.js").Saved} */
  saved;
  #following = new AbortController();
  #isClosed = false;
  #caller;
  #changed;
  #storageKey;

  /**
   * @param {Session} caller A pass, or a player's token
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(caller, changed) {
    const { ruleset, challenge, player, run } = caller.me;
    this.#caller = caller;
    this.#changed = changed;
    this.#storageKey = challenge
      ? `challenge ${JSON.stringify([challenge, player])}`
      : `game ${JSON.stringify([ruleset, player])}`;
    this.mayOpen = run === null;
    this.saved = run === null ? (load(this.#storageKey) ?? {}) : { run, token: caller.token };
  }

  /** Finds the player's run, or else gets ready to open one. */
  resume() {
    return this.#attempt(async () => {
      if (this.mayOpen) {
        // The service tells a pass about its open run, even one from another browser. An expired
        // pass is told nothing, but its run goes on.
        const { open } = await call(this.#caller.token, "v1/me").catch((problem) => {
          if (problem.code !== "pass_expired") throw problem;
          return {};
        });
        if (open) this.#save({ setup: this.saved.setup, ...open });
      }
      const { run, token, setup } = this.saved;
      try {
        if (run && token) return await this.#join({ run, token });
      } catch (error) {
        const { code } = /** @type {Problem} */ (error);
        if (!this.mayOpen || !["bad_token", "no_such_run"].includes(code)) throw error;
        this.warning = { words: "The service no longer knows your last run. Start another." };
        this.#save({ setup });
      }
      const { token: pass, me } = this.#caller;
      if (me.challenge) this.challenge = await call(pass, pathOf("challenges", me.challenge));
      else this.rules = await call(pass, pathOf("rules", me.ruleset ?? ""));
      this.live = undefined;
    });
  }

  /** @param {unknown} setup Undefined for the game's default */
  open(setup) {
    const { token, me } = this.#caller;
    const terms = me.challenge ? { challenge: me.challenge } : { ruleset: me.ruleset, setup };
    const request = { ...terms, custody: "refereed", players: [me.player] };
    // "Try again" sends the same key, so an answer that is lost cannot open a second run.
    const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
    return this.#attempt(async () => {
      const { run, tokens } = await call(token, "v1/runs", request, headers);
      this.#save({ setup, run, token: tokens[0] });
      await this.#join({ run, token: tokens[0] });
    });
  }

  /** @param {unknown} command */
  send(command) {
    if (!this.live) return;
    const { seat, turn } = this.live;
    const path = `v1/runs/${seat.run}`;
    return this.#attempt(async () => {
      const next = await call(seat.token, `${path}/events`, { head: turn.head, command }).catch(
        (/** @type {Problem} */ problem) => {
          const words = CONFLICTS[problem.code];
          if (!words) throw problem;
          this.warning = { words };
          return call(seat.token, `${path}/state?as=${turn.player}`);
        },
      );
      await this.#advance(seat, next);
    });
  }

  /** Leaves an ended run, and goes back to the choice of a setup. */
  leave() {
    this.#save({ setup: this.saved.setup });
    return this.resume();
  }

  close() {
    this.#isClosed = true;
    this.#following.abort();
  }

  /** @param {Seat} seat */
  async #join(seat) {
    const path = `v1/runs/${seat.run}`;
    const { custody } = await call(seat.token, path);
    if (custody !== "refereed") {
      throw new Error("this run is not refereed, so it is played in the game's own client");
    }
    this.#following.abort();
    this.live = undefined;
    await this.#advance(
      seat,
      await call(seat.token, `${path}/state?as=${this.#caller.me.seat ?? 0}`),
    );
    this.#following = new AbortController();
    if (!this.#isClosed) this.#follow(seat, this.#following.signal);
  }

  /**
   * Moves on to `turn`, unless the page is already there. A command's answer and the long poll both
   * bring each turn, in either order.
   * @param {Seat} seat
   * @param {any} turn
   */
  async #advance(seat, turn) {
    const known = this.live;
    const isOld = () => this.live && (this.live.seat !== seat || this.live.turn.at >= turn.at);
    if (isOld()) return;
    const path = `v1/runs/${seat.run}`;
    // Only a replay from event 0 has the run's content.
    const query = `as=${turn.player}&from=${known?.turn.at ?? 0}`;
    const [replay, summary] = await Promise.all([
      call(seat.token, `${path}/replay?${query}`),
      call(seat.token, path),
    ]);
    if (isOld()) return;
    const states = new ReplayStates({
      ...replay,
      catalogue: known ? known.states.replay.catalogue : replay.catalogue,
      events: replay.events.filter((/** @type {any} */ event) => event.at <= turn.at),
    });
    // The summary may be newer than the turn. If so, the long poll brings the rest.
    const status = summary.events > turn.at ? "open" : summary.status;
    this.live = { seat, turn, states, summary: { ...summary, status } };
  }

  /**
   * Waits for the events of others until the run ends: the opponent's, the referee's, and those of
   * the same player in another tab.
   * @param {Seat} seat
   * @param {AbortSignal} signal
   */
  async #follow(seat, signal) {
    while (!signal.aborted && this.live?.summary.status === "open") {
      const { at, player } = this.live.turn;
      try {
        // After an outage, an answer that comes at once lets the warning go.
        const wait = this.isOffline ? "&wait=0" : "";
        const path = `v1/runs/${seat.run}/events?as=${player}&after=${at}${wait}`;
        const { turn, status } = await call(seat.token, path, undefined, undefined, signal);
        await this.#advance(seat, turn);
        // A run can be voided without an event.
        if (status !== "open" && this.live?.seat === seat) this.live.summary.status = status;
        this.isOffline = false;
      } catch (error) {
        if (signal.aborted) return;
        const problem = /** @type {Problem} */ (error);
        if (!problem.isTransient) {
          this.warning = { words: sentence(problem), again: () => this.resume() };
          return this.#changed();
        }
        this.isOffline = true;
      }
      this.#changed();
      if (this.isOffline) await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    }
  }

  /** @param {import("./storage.js").Saved} saved */
  #save(saved) {
    this.saved = saved;
    store(this.#storageKey, saved);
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
    this.#changed();
    try {
      await work();
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      const again = problem.isTransient ? () => this.#attempt(work) : undefined;
      this.warning = { words: sentence(problem), again };
    }
    this.isBusy = false;
    this.#changed();
  }
}
