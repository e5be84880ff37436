// A run of a real-time game, which a client plays and records a tick at a time.

import { encodeView } from "../runtime/encode.js";
import { complete, encodeStretch, randomInput } from "../runtime/inputs.js";
import { canonical } from "../runtime/json.js";
import { RepriseError, callRules, checked } from "./error.js";
import { checkSeat } from "./header.js";
import { Log } from "./log.js";
import { Replica } from "./replica.js";
import { fractions } from "./stream.js";
import { submit } from "./submit.js";

/** @import { Header, Move } from "../client.js" */
/** @import { Run } from "../real-time.js" */
/** @import { Input } from "../runtime/inputs.js" */
/** @import { Rules } from "../runtime/rules.js" */

/**
 * Every tick is played twice. One replica makes the hashes, and sees only the calls that the
 * verifier will make. The other answers `view` and `bot`, so they cannot affect a hash.
 * @implements {Run}
 */
export class Recorder {
  /** Called whenever the log has gained an event. */
  onEvent = () => {};
  #evaluate;
  #hasBot;
  #ticks;
  /** As of the log's last event. */
  #standing;
  #ticksPlayed = 0;
  /** @type {Input[][]} The inputs of each tick since the log's last event. */
  #pending = [];
  /** @type {Replica | null} It is `null` after a failure, until it is next needed. */
  #hasher;
  /** @type {Replica | null} */
  #adviser = null;

  /** @param {Header} header @param {() => Rules} evaluate */
  constructor(header, evaluate) {
    this.log = new Log(header);
    this.#evaluate = evaluate;
    this.#hasher = this.#rebuild();
    this.#standing = this.#hasher.standing;
    this.#ticks = this.#hasher.ticks;
    this.#hasBot = this.#ticks.hasBot;
    this.tickRate = this.#ticks.rate;
  }

  get id() {
    return this.log.id;
  }

  get header() {
    return JSON.parse(JSON.stringify(this.log.header));
  }

  /** The outcome as canonical JSON, or `null` while the run goes on. */
  get claim() {
    return this.#standing.outcome;
  }

  status() {
    const { outcome, scores } = this.#standing;
    return {
      tick: this.#ticksPlayed,
      events: this.log.events.length,
      head: this.log.head,
      ended: outcome !== null,
      outcome: JSON.parse(outcome ?? "null"),
      scores: scores && [...scores],
    };
  }

  /** @param {readonly unknown[]} given */
  tick(given) {
    this.#checkOpen();
    const players = this.log.header.players.length;
    if (!Array.isArray(given) || given.length !== players) {
      const rule = `tick needs an array with the input of each of the ${players} seats`;
      throw new RepriseError("bad_argument", rule);
    }
    const { declared } = this.#ticks;
    const inputs = checked("bad_inputs", () => Array.from(given, (one) => complete(declared, one)));

    /** @type {any[]} */
    const effects = [];
    const hasher = this.#hasher ?? this.#rebuild();
    this.#hasher = null;
    const report = (/** @type {object} */ effect) => effects.push(JSON.parse(encodeView(effect)));
    const isEventOver = callRules(() => hasher.step(inputs, report));
    if (isEventOver) {
      const command = encodeStretch(declared, [...this.#pending, inputs]);
      const text = checked("limit", () => canonical(command, "the stretch's command"));
      this.#append(hasher, text);
    } else {
      this.#pending.push(inputs);
    }
    this.#hasher = hasher;
    this.#ticksPlayed = hasher.ticksPlayed;
    this.#advise(inputs);
    if (isEventOver) this.onEvent();
    return effects;
  }

  /** Plays an event of a log that is being resumed. @param {Move} move */
  restore(move) {
    this.#checkOpen();
    const hasher = /** @type {Replica} */ (this.#hasher);
    if (move?.by !== this.#standing.actors[0]) {
      throw new RepriseError("bad_log", `event ${this.log.events.length + 1} has the wrong seat`);
    }
    const command = checked("bad_log", () => canonical(move.command, "command"));
    callRules(() => hasher.apply(move.by, command));
    this.#append(hasher, command);
    this.#ticksPlayed = hasher.ticksPlayed;
  }

  view(seat = 0) {
    return this.#ask("view", seat);
  }

  bot(seat = 0) {
    if (this.#hasBot) return this.#ask("bot_input", seat);
    checkSeat(this.log.header, seat);
    const holds = Math.floor(this.#ticksPlayed / this.#ticks.holdLength);
    return randomInput(this.#ticks.declared, fractions(this.log.seed, `client bot ${seat}`, holds));
  }

  toJsonl() {
    return this.log.toJsonl(this.claim);
  }

  toRpl() {
    return this.log.toRpl(this.claim);
  }

  /** @param {string | URL} service @param {string} token */
  async submit(service, token) {
    if (this.claim === null) throw new RepriseError("run_open", "the run has not ended");
    return submit(service, token, this.toRpl());
  }

  #checkOpen() {
    if (this.claim !== null) throw new RepriseError("run_ended", "the run has ended");
  }

  /** @param {Replica} hasher It has played the command. @param {string} command */
  #append({ standing }, command) {
    const [by] = this.#standing.actors;
    this.log.checkRoom(by, command);
    this.log.append({ by, command, state: this.log.hashState(standing.state) });
    this.#standing = standing;
    this.#pending = [];
  }

  /** Keeps the adviser in step, and drops it if a question has led it astray. @param {Input[]} inputs */
  #advise(inputs) {
    const adviser = this.#adviser;
    if (adviser === null) return;
    try {
      const isEventOver = adviser.step(inputs);
      const isInStep = isEventOver
        ? this.#pending.length === 0 && adviser.standing.state === this.#standing.state
        : this.#pending.length > 0;
      if (!isInStep) this.#adviser = null;
    } catch {
      this.#adviser = null;
    }
  }

  /** @param {string} feature @param {number} seat */
  #ask(feature, seat) {
    checkSeat(this.log.header, seat);
    const adviser = (this.#adviser ??= this.#rebuild());
    return callRules(() => adviser.peek(feature, seat));
  }

  #rebuild() {
    return callRules(() => {
      const replica = new Replica(this.#evaluate(), this.log).catchUp();
      for (const inputs of this.#pending) replica.step(inputs);
      return replica;
    });
  }
}
