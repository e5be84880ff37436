// A copy of a run's state, in an evaluation of the rules that is its own, as a module's instance is.

import { canonical } from "../runtime/json.js";
import { Fault } from "../runtime/control.js";
import { fractions } from "./stream.js";

/** @import { Actor } from "../client.js" */
/** @import { Log } from "./log.js" */
/** @import { Input } from "../runtime/inputs.js" */
/** @import { Rules } from "../runtime/rules.js" */
/** @import { Ticks } from "../runtime/ticks.js" */

/** After any of its methods has thrown, a replica must be discarded. */
export class Replica {
  #events = 0;
  #rules;
  #log;
  #match;
  /** @type {(() => number) | null} The random stream of a stretch that `step` has begun. */
  #stretchStream = null;

  /** @param {Rules} rules @param {Log} log */
  constructor(rules, log) {
    this.#rules = rules;
    this.#log = log;
    const host = { fraction: fractions(log.seed, "module", 0) };
    this.#match = rules.start(
      host,
      canonical(log.header.setup, "setup"),
      log.header.players.length,
    );
    this.standing = rules.standing(host, this.#match);
  }

  /** Only a real-time game has them. */
  get ticks() {
    return /** @type {Ticks} */ (this.#rules.ticks);
  }

  get ticksPlayed() {
    return this.#match.ticks;
  }

  /** Plays the events that the log has gained. */
  catchUp() {
    for (const { by, command, state } of this.#log.events.slice(this.#events)) {
      this.apply(by, command);
      if (this.#log.hashState(this.standing.state) !== state) {
        throw new Fault(`the rules played event ${this.#events} differently the second time`);
      }
    }
    return this;
  }

  /** @param {Actor} by @param {string} command @param {(effect: object) => void} [effect] */
  apply(by, command, effect) {
    const host = { fraction: fractions(this.#log.seed, "module", ++this.#events), effect };
    this.#rules.apply(host, this.#match, by, command);
    this.standing = this.#rules.standing(host, this.#match);
  }

  /**
   * Plays one tick, and tells whether that was the last of its event.
   * @param {Input[]} inputs
   * @param {(effect: object) => void} [effect]
   */
  step(inputs, effect) {
    this.#stretchStream ??= fractions(this.#log.seed, "module", ++this.#events);
    const host = { fraction: this.#stretchStream, effect };
    const match = this.#match;
    this.ticks.step(host, match, inputs);
    if (!match.hasEnded && match.ticks % this.ticks.fullLength !== 0) return false;
    this.#stretchStream = null;
    this.standing = this.#rules.standing(host, match);
    return true;
  }

  /**
   * Asks a question between two ticks. To be cheap enough for every frame, it does not check that
   * the state is intact afterwards.
   * @param {string} feature
   * @param {number} seat
   */
  peek(feature, seat) {
    const fraction = fractions(this.#log.seed, `client ${feature} ${seat}`, this.ticksPlayed);
    return JSON.parse(this.#rules.query({ fraction }, this.#match, feature, seat));
  }

  /** @param {string} feature @param {Actor} by */
  query(feature, by) {
    const host = { fraction: fractions(this.#log.seed, `client ${feature} ${by}`, this.#events) };
    const answer = this.#rules.query(host, this.#match, feature, by);
    const isIntact = this.#rules.currentState(host, this.#match) === this.standing.state;
    return { answer: JSON.parse(answer), isIntact };
  }
}
