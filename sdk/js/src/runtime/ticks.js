// Plays a real-time game. The module plays a stretch at a time and a recorder a tick at a time, and
// the rules see the same calls in both: `tick`, then `outcome`.

import { Fault, Refusal } from "./control.js";
import { fork } from "./fork.js";
import {
  complete,
  declare,
  decodeStretch,
  encodeStretch,
  inputsAt,
  randomInput,
} from "./inputs.js";

/** @import { Effect, RealTimeGame } from "../index.js" */
/** @import { Control, Host } from "./control.js" */
/** @import { Input, Stretch } from "./inputs.js" */
/** @import { Match } from "./rules.js" */

/**
 * The parts of `Rules` that turn-based games use too.
 * @typedef {object} Shared
 * @property {(effect: Effect) => void} emit
 * @property {(state: unknown) => string | null} outcome
 * @property {(name: string, returned: unknown, state: object) => void} checkReturned
 */

export const DEFAULT_TICK_RATE = 60;
const STRETCH_SECONDS = 2;
/** About how often a person changes what they press. */
const CHANGES_PER_SECOND = 4;

export class Ticks {
  #control;
  #game;
  #shared;

  /** @param {Control} control @param {RealTimeGame} game @param {Shared} shared */
  constructor(control, game, shared) {
    this.#control = control;
    this.#game = game;
    this.#shared = shared;
    const rate = game.tickRate ?? DEFAULT_TICK_RATE;
    this.rate = rate;
    this.hasBot = game.bot !== undefined;
    this.declared = declare(game.inputs);
    /** The ticks of every stretch but a run's last. */
    this.fullLength = STRETCH_SECONDS * rate;
    /** For how many ticks random inputs are held, on average. */
    this.holdLength = Math.ceil(rate / CHANGES_PER_SECOND);
  }

  /** The seat of the next event. Seats take turns, since each has a share of a log. @param {Match} match */
  nextSeat({ ticks, players }) {
    return Math.floor(ticks / this.fullLength) % players;
  }

  /** @param {Match} match @param {string} command */
  decode({ players, ticks }, command) {
    const place = { players, firstTick: ticks + 1, fullLength: this.fullLength };
    return decodeStretch(this.declared, JSON.parse(command), place);
  }

  /** Plays a whole stretch. @param {Host} host @param {Match} match @param {string} command */
  apply(host, match, command) {
    const stretch = this.decode(match, command);
    const { declared } = this;
    const lastTick = match.ticks + stretch.ticks;
    this.#call(host, match, () => {
      for (let index = 0; index < stretch.ticks && !match.hasEnded; index++) {
        this.#tick(match, inputsAt(declared, stretch, index));
        if (!host.effect) continue;
        const inputs = inputsAt(declared, stretch, index);
        host.effect({ kind: "tick", tick: match.ticks, inputs }, match.state);
      }
    });
    this.checkEnd(match, stretch, lastTick);
  }

  /**
   * Refuses a stretch that has been played, if it does not stop where it must.
   * @param {Match} match @param {Stretch} stretch @param {number} lastTick
   */
  checkEnd({ ticks, hasEnded }, stretch, lastTick) {
    if (ticks < lastTick && !stretch.mayEndEarly) {
      const message = `the game ends at tick ${ticks}, but the inputs go on to tick ${lastTick}`;
      throw new Refusal("ticks_after_end", message);
    }
    if (!hasEnded && stretch.ticks < this.fullLength) {
      const rule = `Only a run's last stretch may have fewer than ${this.fullLength} ticks`;
      throw new Refusal("short_stretch", `the game has not ended at tick ${ticks}. ${rule}`);
    }
  }

  /** Plays one tick. @param {Host} host @param {Match} match @param {Input[]} inputs */
  step(host, match, inputs) {
    const copies = inputs.map((input) => ({ ...input }));
    this.#call(host, match, () => this.#tick(match, copies));
  }

  /** What the game's own bot gives for the next tick. @param {Match} match @param {number} seat */
  botInput({ state }, seat) {
    return complete(this.declared, this.#game.bot?.(state, seat));
  }

  /**
   * A whole stretch for every seat, as a command. It may reach the game's end early, because the
   * bot plays ahead with other random numbers than the run's.
   * @param {Host} host @param {Match} match
   */
  botStretch(host, match) {
    const ahead = { ...match };
    const ticks = this.#call(host, ahead, () =>
      this.hasBot ? this.#playAhead(ahead) : this.#randomTicks(host, match.players),
    );
    while (ticks.length < this.fullLength) ticks.push(ticks[ticks.length - 1]);
    return { ...encodeStretch(this.declared, ticks), to_end: true };
  }

  /** @param {Match} match */
  #playAhead(match) {
    const seats = [...Array(match.players).keys()];
    const ask = () => seats.map((seat) => this.botInput(match, seat));
    const copy = fork(match.state);
    // With no copy to play on, the bot decides once for the whole stretch.
    if (copy === null) return [ask()];
    match.state = copy;
    const ticks = [];
    do {
      const inputs = ask();
      ticks.push(inputs.map((input) => ({ ...input })));
      this.#tick(match, inputs);
    } while (ticks.length < this.fullLength && !match.hasEnded);
    return ticks;
  }

  /** @param {Host} host @param {number} players */
  #randomTicks({ fraction }, players) {
    /** @type {Input[][]} */
    const ticks = Array.from({ length: this.fullLength }, () => []);
    for (let seat = 0; seat < players; seat++) {
      for (let index = 0; index < ticks.length;) {
        const input = randomInput(this.declared, fraction);
        const end = Math.min(
          index + 1 + Math.floor(fraction() * 2 * this.holdLength),
          ticks.length,
        );
        while (index < end) ticks[index++][seat] = input;
      }
    }
    return ticks;
  }

  /** This runs for every tick, inside an interpreter. @param {Match} match @param {Input[]} inputs */
  #tick(match, inputs) {
    const { state } = match;
    const shared = this.#shared;
    const returned = this.#game.tick(state, inputs, { emit: shared.emit, tick: ++match.ticks });
    if (returned !== undefined) shared.checkReturned("tick", returned, state);
    match.hasEnded = shared.outcome(state) !== null;
  }

  /**
   * The rules may not refuse here, since every input within its range is legal.
   * @template T
   * @param {Host} host @param {Match} match @param {() => T} work
   */
  #call(host, match, work) {
    return namingTick(match, () => this.#control.call(host, false, work));
  }
}

/**
 * Adds the tick, if one has begun, to any fault.
 * @template T
 * @param {Match} match @param {() => T} work
 */
export function namingTick(match, work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Fault) || match.ticks === 0) throw error;
    throw new Fault(`tick ${match.ticks}: ${error.message}`);
  }
}
