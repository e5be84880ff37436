// One seat of a refereed run: its events so far, its legal commands, and its result.

import { pathOf } from "../service/api.js";
import { ReplayStates } from "../states.js";
import { ask } from "./requests.js";

/** @import { Problem } from "../service/api.js" */
/** @import { Requests } from "./requests.js" */
/** @typedef {{ run: string, seat: number, token: string }} Seat */

/** How many earlier events a page fetches when it joins a run. */
const EARLIER_EVENTS = 3;
/** For how many seconds the service holds a long poll, and how many more the page waits for it. */
const POLL_SECONDS = 20;
const POLL_GRACE = 10;
/** How many milliseconds a hidden tab lets pass between two requests. */
const HIDDEN_PAUSE = 3000;

const MOVED_ON = "The run had moved on, so that command was not played. Here is where it stands.";
const ENDED = "The run had already ended, so that command was not played.";

export class LiveRun {
  /**
   * The legal commands. The array stays the same object for as long as the player's turn does, so it
   * also says which turn a press was meant for. An opponent's hidden command does not begin a new one.
   * @type {any[]}
   */
  legal;
  /** When the summary's deadline passes, by `performance.now()`. @type {number | undefined} */
  deadline;
  /** The answer of `GET /v1/runs/{id}`. @type {any} */
  summary;
  /** @type {{ receipt?: string, ladder?: any } | undefined} */
  result;
  /** In a game from the queue, the seats that have yet to give their first command. @type {number[]} */
  seatsYetToBegin;
  /** Called when an event of this seat arrives. */
  #onOwnEvent = () => {};
  /** The last of the updates, which run one after another. @type {Promise<unknown>} */
  #updating = Promise.resolve();
  #requests;

  /**
   * @param {Seat} seat
   * @param {Requests} requests
   * @param {{ turn: any, summary: any, states: ReplayStates, seatsYetToBegin: number[] }} start
   */
  constructor(seat, requests, { turn, summary, states, seatsYetToBegin }) {
    this.seat = seat;
    this.#requests = requests;
    /** The answer of `GET /v1/runs/{id}/state`. */
    this.turn = turn;
    this.states = states;
    this.seatsYetToBegin = seatsYetToBegin;
    this.legal = commandsOf(turn);
    this.#setSummary(summary);
  }

  /**
   * @param {Seat} seat
   * @param {Requests} requests
   * @param {any} [rules] The answer of `GET /v1/rules/{name}`, if the page has it
   */
  static async join(seat, requests, rules) {
    const get = (/** @type {string} */ rest) => ask(seat.token, `v1/runs/${seat.run}${rest}`);
    const summary = await get("");
    if (summary.custody !== "refereed") {
      throw new Error("this run is not refereed, so it is played in the game's own client");
    }
    const turn = await get(`/state?as=${seat.seat}`);
    const from = rules ? Math.max(turn.at - EARLIER_EVENTS, 0) : 0;
    let replay = await get(`/replay?as=${seat.seat}&from=${from}`);
    // Only a replay from event 0 has the run's content, and it is large, since it has every frame.
    if (from > 0 && replay.content === rules.content) replay.catalogue = rules.catalogue;
    else if (from > 0) replay = await get(`/replay?as=${seat.seat}`);
    const states = new ReplayStates({ ...replay, events: upTo(turn, replay.events) });
    let seatsYetToBegin = summary.labels?.pairing === "queue" ? [0, 1] : [];
    if (seatsYetToBegin.length > 0) {
      const { events } = await get(`/events?as=${seat.seat}&after=0&wait=0`);
      // These are only the first events of a long game, in which the others may well have begun.
      seatsYetToBegin = events.length < turn.at ? [] : withoutActors(seatsYetToBegin, events);
    }
    return new LiveRun(seat, requests, { turn, summary, states, seatsYetToBegin });
  }

  get isOpen() {
    return this.summary.status === "open";
  }

  /** Whether the deadline is that for a first command, which voids the game and costs nobody anything. */
  get isVoidAtDeadline() {
    return this.seatsYetToBegin.some((seat) => this.turn.waiting_for.includes(seat));
  }

  /**
   * Gives a command for the present turn.
   * @param {unknown} command
   */
  send(command) {
    const { legal } = this;
    const { head } = this.turn;
    return this.#requests.attempt(() => {
      // The long poll may bring the command's event even if its own answer is lost.
      const seen = new Promise((resolve) => (this.#onOwnEvent = () => resolve(undefined)));
      return Promise.race([seen, this.#post(command, head, legal)]);
    });
  }

  /**
   * Waits for the events of the opponent, the referee and other tabs until the run ends, and then
   * fetches its result.
   * @param {AbortSignal} signal
   */
  async follow(signal) {
    const step = async () => {
      if (!this.isOpen) return (await this.#fetchResult(), true);
      // After an outage, an answer that comes at once lets the warning go.
      const wait = this.#requests.isOffline || document.hidden ? 0 : POLL_SECONDS;
      const query = `as=${this.seat.seat}&after=${this.turn.at}&wait=${wait}`;
      const seconds = wait + POLL_GRACE;
      const { turn, events } = await this.#ask(`/events?${query}`, { signal, seconds });
      // Without any event, a run can be voided, and a restart can move its deadline.
      if (events.length > 0) await this.#advance(turn);
      else await this.#inOrder(async () => this.#setSummary(await this.#ask("")));
      if (document.hidden) await pauseWhileHidden();
      return false;
    };
    await this.#requests.repeat(step, signal);
  }

  /**
   * @param {unknown} command
   * @param {string} head
   * @param {any[]} legal Those of the turn that the command is for
   * @returns {Promise<void>}
   */
  async #post(command, head, legal) {
    try {
      await this.#advance(await this.#ask("/events", { body: { head, command } }));
    } catch (error) {
      const { code } = /** @type {Problem} */ (error);
      if (code !== "stale_head" && code !== "run_ended") throw error;
      await this.#advance(await this.#ask(`/state?as=${this.seat.seat}`));
      const isSameTurn = this.legal === legal && this.turn.head !== head;
      if (isSameTurn) return this.#post(command, this.turn.head, legal);
      this.#requests.warning = { words: code === "run_ended" ? ENDED : MOVED_ON };
    }
  }

  /**
   * Moves on to `turn`, unless the page is already there. A command's answer and the long poll both
   * bring each turn, in either order.
   * @param {any} turn
   */
  #advance(turn) {
    return this.#inOrder(async () => {
      if (turn.at <= this.turn.at) return;
      const { seat } = this.seat;
      const [replay, summary] = await Promise.all([
        this.#ask(`/replay?as=${seat}&from=${this.turn.at + 1}`),
        this.#ask(""),
      ]);
      const events = upTo(turn, replay.events);
      const hasOwnEvent = events.some(({ action }) => action?.by === seat);
      if (hasOwnEvent || viewOf(turn) !== viewOf(this.turn)) this.legal = commandsOf(turn);
      this.states.append(events);
      this.seatsYetToBegin = withoutActors(
        this.seatsYetToBegin,
        events.flatMap(({ action }) => action ?? []),
      );
      this.turn = turn;
      this.#setSummary(summary);
      if (!hasOwnEvent) return;
      if (this.#requests.warning?.again) this.#requests.warning = undefined;
      this.#onOwnEvent();
    });
  }

  /** @param {() => Promise<void>} update */
  #inOrder(update) {
    const done = this.#updating.then(update);
    this.#updating = done.catch(() => {});
    return done;
  }

  /** @param {any} summary */
  #setSummary(summary) {
    // The summary may be newer or older than the turn. If so, the long poll brings the rest.
    const status = summary.events === this.turn.at ? summary.status : "open";
    this.summary = { ...summary, status };
    const seconds = status === "open" ? summary.seconds_left : null;
    this.deadline = typeof seconds === "number" ? performance.now() + seconds * 1000 : undefined;
  }

  async #fetchResult() {
    const { status, rated, players, ruleset } = this.summary;
    const name = players[this.seat.seat];
    // The result is shown without whatever the service refuses to tell.
    const optional = (/** @type {() => Promise<any>} */ get) =>
      Promise.resolve()
        .then(get)
        .catch((problem) => (problem.isTransient ? Promise.reject(problem) : undefined));
    const [signed, player] = await Promise.all([
      status !== "voided" && optional(() => this.#ask("/receipt")),
      rated && optional(() => ask(this.seat.token, pathOf("players", name))),
    ]);
    const isOwn = (/** @type {any} */ it) => it.ruleset === ruleset && it.custody === "refereed";
    this.result = { receipt: signed?.receipt, ladder: player?.ladders?.find(isOwn) };
  }

  /**
   * @param {string} rest What follows the run's own path
   * @param {import("../service/api.js").RequestOptions} [options]
   */
  #ask(rest, options) {
    return ask(this.seat.token, `v1/runs/${this.seat.run}${rest}`, options);
  }
}

/**
 * A browser has only six connections to a service, so a hidden tab does not hold one with a long poll.
 * @returns {Promise<void>}
 */
function pauseWhileHidden() {
  return new Promise((resolve) => {
    const end = () => (document.removeEventListener("visibilitychange", end), resolve());
    document.addEventListener("visibilitychange", end);
    setTimeout(end, HIDDEN_PAUSE);
  });
}

/**
 * @param {number[]} seats
 * @param {{ by?: unknown }[]} actions
 */
function withoutActors(seats, actions) {
  return seats.filter((seat) => !actions.some(({ by }) => by === seat));
}

/** @param {any} turn */
function commandsOf(turn) {
  return turn.legal.map((/** @type {any} */ it) => it.command);
}

/**
 * All that a player knows at a turn, as text to compare.
 * @param {any} turn
 */
function viewOf({ state, legal }) {
  return JSON.stringify([state, legal]);
}

/**
 * A replay may be newer than the turn that it was fetched for.
 * @param {{ at: number }} turn
 * @param {import("../states.js").EventFrame[]} events
 */
function upTo(turn, events) {
  return events.filter(({ at }) => at <= turn.at);
}
