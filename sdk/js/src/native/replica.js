// A copy of a run's state, in an evaluation of the rules that is its own, as a module's instance is.

import { canonical } from "../runtime/json.js";
import { Fault } from "../runtime/control.js";
import { fractions } from "./stream.js";

/** @import { Actor } from "../client.js" */
/** @import { Log } from "./log.js" */
/** @import { Rules } from "../runtime/rules.js" */

/** After any of its methods has thrown, a replica must be discarded. */
export class Replica {
  #events = 0;
  #rules;
  #log;
  #match;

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

  /** @param {string} feature @param {Actor} by */
  query(feature, by) {
    const host = { fraction: fractions(this.#log.seed, `client ${feature} ${by}`, this.#events) };
    const answer = this.#rules.query(host, this.#match, feature, by);
    const isIntact = this.#rules.currentState(host, this.#match) === this.standing.state;
    return { answer: JSON.parse(answer), isIntact };
  }
}
