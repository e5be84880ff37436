// One player's session: finds their run, or opens one alone, against a bot, by invitation or by the queue.

import { pathOf } from "../service/api.js";
import { LiveRun } from "./live-run.js";
import { ask, idempotencyKey, Requests } from "./requests.js";
import { Stored } from "./storage.js";

/** @import { Problem } from "../service/api.js" */
/** @import { Session } from "../service/session.js" */
/** @import { Seat } from "./live-run.js" */
/** @import { Saved } from "./storage.js" */
/**
 * What a player chooses in the lobby.
 * @typedef {object} Choice
 * @property {"bot" | "friend" | "queue"} [opponent] Undefined in a game of one player
 * @property {string} [difficulty]
 * @property {number} [seat] Undefined to have it drawn
 * @property {any} [setup] Undefined for the game's default
 */
/**
 * A pass, or a player's token. `isBorrowed` marks a pass that a key has issued for itself. Like the key,
 * it leaves nothing in the browser once its tab is closed.
 * @typedef {Session & { isBorrowed?: boolean }} Caller
 */

/** How many milliseconds pass between two requests of a player who waits for an opponent. */
const WAITING_PAUSE = 1000;

export class PlaySession {
  /** @type {LiveRun | undefined} */
  live;
  /** The answer of `GET /v1/rules/{name}`. @type {any} */
  rules;
  /** The answer of `GET /v1/challenges/{id}`, for a pass that enters one. @type {any} */
  challenge;
  /** Whether the player is known to have no run, and so is in the lobby. */
  isInLobby = false;
  /** Set while the player waits in the queue, or with an invitation. @type {{ code?: string } | undefined} */
  waiting;
  /** Ends the following of a run, or the wait for one. */
  #activity = new AbortController();
  /** The latest request of that wait. @type {Promise<unknown>} */
  #lastPoll = Promise.resolve();
  #isClosed = false;
  /** @type {Stored<Saved>} */
  #saved;
  /** Only this tab goes back to the queue after a reload. @type {Stored<true>} */
  #isQueued;
  #caller;

  /**
   * @param {Caller} caller
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(caller, changed) {
    const { ruleset, challenge, player, run } = caller.me;
    this.#caller = caller;
    this.requests = new Requests(changed);
    this.mayOpen = run === null;
    this.#saved = savedFor(caller);
    this.#isQueued = new Stored("sessionStorage", player, "queue", ruleset, challenge);
  }

  /** @returns {Saved} */
  get saved() {
    return this.#saved.get() ?? {};
  }

  /** Whether a reload would find the run. */
  get isKept() {
    return this.#saved.isKept;
  }

  /** Whether another run like the last can be started without the lobby. */
  get mayRepeat() {
    const { players, labels } = this.live?.summary ?? {};
    const isAgainstBot = labels?.pairing === "bot" && this.saved.choice?.opponent === "bot";
    return this.mayOpen && !this.#caller.me.challenge && (players?.length === 1 || isAgainstBot);
  }

  /** Finds the player's run, or what they were waiting for, or else opens the lobby. */
  resume() {
    return this.requests.repeat(async () => (await this.#find(), true), this.#begin());
  }

  /** @param {Choice} choice */
  start(choice) {
    const { token } = this.#caller;
    const { opponent, difficulty, seat, setup } = choice;
    // "Try again" sends the same key, so an answer that is lost cannot open a second run.
    const headers = { "Idempotency-Key": idempotencyKey() };
    return this.requests.attempt(async () => {
      this.#save({ choice });
      if (opponent === "bot") {
        await this.#join(await ask(token, "v1/bot-games", { body: { difficulty, seat, setup } }));
      } else if (opponent === undefined) {
        await this.#join(await this.#openAlone(setup, headers));
      } else {
        // The run may have been started on another device since the lobby was drawn.
        const { open } = await ask(token, "v1/me");
        if (open) await this.#join(open);
        else if (opponent === "queue") this.#wait({});
        else this.#wait(await ask(token, "v1/invitations", { body: { seat, setup } }));
      }
    });
  }

  repeat() {
    return this.start(this.saved.choice ?? { setup: this.live?.summary.setup });
  }

  /** Leaves the queue, or withdraws the invitation. If that comes too late, the run begins. */
  stopWaiting() {
    const { token } = this.#caller;
    const path = this.waiting?.code ? "v1/invitations" : "v1/queue";
    return this.requests.attempt(async () => {
      this.#begin();
      this.#isQueued.set(undefined);
      // A request that arrived after this one would put the player back in the queue.
      await this.#lastPoll.catch(() => {});
      await ask(token, path, { method: "DELETE" });
      await this.#find();
    });
  }

  /** Leaves an ended run for the lobby. */
  leave() {
    return this.requests.attempt(async () => {
      // Another tab may have stored a newer run, whose token must not be lost.
      if (this.saved.seat?.run === this.live?.seat.run) this.#save({ seat: undefined });
      await this.#find();
    });
  }

  /** @param {number} seen */
  markSeen(seen) {
    if (this.saved.seat?.run === this.live?.seat.run) this.#save({ seen });
  }

  /**
   * Tells the service that a queued player has gone, so that nobody is paired with them. If this is
   * lost, the service notices their silence some seconds later.
   */
  leaveQueue() {
    if (!this.#isQueued.get()) return;
    ask(this.#caller.token, "v1/queue", { method: "DELETE", keepalive: true }).catch(() => {});
  }

  /** A player who comes back after this is in the lobby, and not in the queue. */
  close() {
    this.leaveQueue();
    this.#isQueued.set(undefined);
    this.#isClosed = true;
    this.#activity.abort();
  }

  async #find() {
    const { token, me } = this.#caller;
    // An open run goes on after its pass has expired, and under rules that are no longer offered.
    const [now, rules] = await Promise.all([
      this.mayOpen ? ask(token, "v1/me").catch(unlessExpired) : undefined,
      this.rules ?? ask(token, pathOf("rules", me.ruleset ?? "")).catch(unlessRefused),
    ]);
    this.rules = rules;
    const own = me.run === null ? undefined : { run: me.run, seat: me.seat ?? 0, token };
    const isWaiting = now?.invitation || this.#isQueued.get();
    const seat = own ?? now?.open ?? (isWaiting ? undefined : this.saved.seat);
    try {
      if (seat) return await this.#join(seat);
    } catch (error) {
      const { code } = /** @type {Problem} */ (error);
      if (own || !["bad_token", "no_such_run", "log_removed"].includes(code)) throw error;
      this.requests.warning = { words: "The service no longer has your last run. Start another." };
      this.#save({ seat: undefined });
    }
    if (me.challenge) this.challenge = await ask(token, pathOf("challenges", me.challenge));
    else this.rules ??= await ask(token, pathOf("rules", me.ruleset ?? ""));
    this.live = undefined;
    this.waiting = undefined;
    this.isInLobby = true;
    if (isWaiting) this.#wait(now?.invitation ?? {});
  }

  /**
   * @param {unknown} setup
   * @param {Record<string, string>} headers
   * @returns {Promise<Seat>}
   */
  async #openAlone(setup, headers) {
    const { token, me } = this.#caller;
    const terms = me.challenge ? { challenge: me.challenge } : { ruleset: me.ruleset, setup };
    const body = { ...terms, custody: "refereed", players: [me.player], resume: true };
    const { run, tokens } = await ask(token, "v1/runs", { body, headers });
    return { run, seat: 0, token: tokens[0] };
  }

  /**
   * Asks every second whether an opponent has come.
   * @param {{ code?: string }} waiting An invitation, or no code for the queue
   */
  #wait(waiting) {
    if (this.#isClosed) return;
    const { token } = this.#caller;
    const signal = this.#begin();
    this.#save({ seat: undefined });
    this.#isQueued.set(waiting.code ? undefined : true);
    this.waiting = waiting;
    const step = async () => {
      const poll = waiting.code ? ask(token, "v1/me") : ask(token, "v1/queue", { method: "POST" });
      this.#lastPoll = poll;
      const { open, invitation } = await poll;
      if (signal.aborted) return true;
      if (open) return (await this.#join(open), true);
      if (!waiting.code) return false;
      // Another tab may have replaced or withdrawn the invitation.
      this.waiting = invitation ?? undefined;
      if (!invitation) this.requests.warning = { words: "Your invitation is no longer open." };
      return !invitation;
    };
    this.requests.repeat(step, signal, WAITING_PAUSE);
  }

  /** @param {Seat} given */
  async #join({ run, seat = 0, token }) {
    const isKnown = this.saved.seat?.run === run;
    this.#save({ seat: { run, seat, token }, seen: isKnown ? this.saved.seen : undefined });
    this.#isQueued.set(undefined);
    this.live = await LiveRun.join({ run, seat, token }, this.requests, this.rules);
    this.waiting = undefined;
    this.isInLobby = false;
    this.live.follow(this.#begin());
  }

  /** Ends the activity in progress, and gives the signal of the next. */
  #begin() {
    this.#activity.abort();
    if (!this.#isClosed) this.#activity = new AbortController();
    return this.#activity.signal;
  }

  /**
   * An answer that comes after the player has signed out stores nothing.
   * @param {Saved} changes
   */
  #save(changes) {
    if (!this.#isClosed) this.#saved.set({ ...this.saved, ...changes });
  }
}

/**
 * What the browser keeps of a caller's play. Only a player's own pass outlasts its tab.
 * @param {Caller} caller
 * @returns {Stored<Saved>}
 */
export function savedFor({ me: { player, ruleset, challenge, run }, isBorrowed }) {
  const area = isBorrowed || run !== null ? "sessionStorage" : "localStorage";
  return new Stored(area, player, "game", ruleset, challenge ?? null, run);
}

/** @param {Problem} problem */
function unlessExpired(problem) {
  return problem.code === "pass_expired" ? undefined : Promise.reject(problem);
}

/** @param {Problem} problem */
function unlessRefused(problem) {
  return problem.isTransient ? Promise.reject(problem) : undefined;
}
