// The ticks of a real-time run, and the views that are known of them.

import { ReplayStates } from "../states.js";

/** @import { Moment, Replay } from "../states.js" */
/**
 * The fields are described in `viewer/src/real_time.rs`.
 * @typedef {object} RealTime
 * @property {number} tick_rate
 * @property {number} stretch_ticks
 * @property {{ header: any, script: string | null, wasm: string | null } | null} rules
 */

/** How many stretches have their views kept, so that stepping to and fro asks the rules nothing. */
const KEPT_STRETCHES = 6;

/** Its `stops` are the ends of the events. The ticks between them have no object of their own. */
export class TickStates extends ReplayStates {
  /** The view after each tick of an event, by the event's number. @type {Map<number, unknown[]>} */
  #views = new Map();

  /**
   * @param {Replay} replay
   * @param {RealTime} realTime
   */
  constructor(replay, realTime) {
    super(replay);
    this.tickRate = realTime.tick_rate;
    this.stretchTicks = realTime.stretch_ticks;
    this.rules = realTime.rules;
    /** The events that hold ticks: not the start, a forfeit, or what the rules refuse. */
    this.stretches = this.events.filter((event) => event.tick && event.refusal === null);
    this.lastTick = this.stretches.at(-1)?.tick ?? 0;
    this.stops = this.events.map(({ at }) => ({ at, effect: 0, tick: this.endOf(at) }));
  }

  /**
   * The tick at which an event ends.
   * @param {number} event
   */
  endOf(event) {
    return Math.min(event * this.stretchTicks, this.lastTick);
  }

  /** @param {Moment} moment */
  tickOf({ at, tick }) {
    return tick ?? this.endOf(at);
  }

  /**
   * The event in which a tick is played. Tick 0 is the start.
   * @param {number} tick
   */
  eventOf(tick) {
    return Math.ceil(tick / this.stretchTicks);
  }

  /**
   * The latest moment that can be shown, up to `time` in ticks.
   * @param {number} time
   * @returns {Moment}
   */
  momentAt(time) {
    const step = this.rules ? 1 : this.stretchTicks;
    const tick = time < this.lastTick ? Math.max(time - (time % step), 0) : this.lastTick;
    return { at: this.eventOf(tick), effect: 0, tick };
  }

  /**
   * The moment that `t1234` names, or the end of the event that `12` names.
   * @param {string | null} text
   */
  find(text) {
    const [, tick] = /^t(\d+)$/.exec(text ?? "") ?? [];
    if (tick) return Number(tick) <= this.lastTick ? this.momentAt(Number(tick)) : undefined;
    const moment = super.find(text);
    return moment && { ...moment, tick: this.endOf(moment.at) };
  }

  /**
   * The view at a moment. It is undefined until the rules have given it.
   * @param {Moment} moment
   */
  state(moment) {
    const tick = this.tickOf(moment);
    const event = this.eventOf(tick);
    if (!this.rules) return this.event(event)?.state ?? null;
    const views = this.#views.get(event);
    const offset = Math.max(tick - 1, 0) % this.stretchTicks;
    return views && (views[Math.min(offset, views.length - 1)] ?? null);
  }

  /** @param {number} event */
  hasViews(event) {
    return !this.rules || this.#views.has(event);
  }

  /**
   * @param {number} event
   * @param {unknown[]} views
   */
  keepViews(event, views) {
    this.#views.set(event, views);
    const [oldest] = this.#views.keys();
    if (this.#views.size > KEPT_STRETCHES) this.#views.delete(oldest);
  }

  forgetViews() {
    this.#views.clear();
  }

  /**
   * A tick as minutes and seconds, such as `12:05`.
   * @param {number} tick
   */
  clock(tick) {
    const seconds = Math.floor(tick / this.tickRate);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}
