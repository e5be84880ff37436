// Plays a real-time run against the clock.

import { Playback } from "../playback.js";
import { TickRenderer } from "./renderer.js";
import { TickStates } from "./states.js";

/** @import { Moment, Replay } from "../states.js" */

/**
 * The most milliseconds that count between two pictures. A hidden tab gets no animation frames, and
 * goes on from where it was.
 */
const LONGEST_FRAME = 500;

export class TickPlayback extends Playback {
  /** How far playing has come, in ticks and parts of one. */
  #time = 0;
  #animationFrame = 0;

  /**
   * @param {Replay} replay
   * @param {import("./states.js").RealTime} realTime
   * @param {() => void} changed Called when the page must be drawn again
   * @param {(event: KeyboardEvent) => void} key Called for a playback key pressed in the picture
   */
  constructor(replay, realTime, changed, key) {
    const states = new TickStates(replay, realTime);
    const renderer = new TickRenderer(states, changed, key);
    super(states, renderer, changed);
    // The same objects again, under their own types.
    this.states = states;
    this.renderer = renderer;
  }

  get tick() {
    return this.states.tickOf(this.moment);
  }

  get isAtEnd() {
    return this.tick >= this.states.lastTick;
  }

  /** Whether the view of the moment is known. */
  get isReady() {
    return this.states.hasViews(this.states.eventOf(this.tick));
  }

  get scrubber() {
    return { max: this.states.lastTick, value: this.tick };
  }

  /** @param {number} tick */
  scrubTo(tick) {
    this.seek(this.states.momentAt(tick));
  }

  /** @param {Moment | undefined} moment */
  seek(moment, isMoving = false) {
    super.seek(moment && { ...moment, tick: this.states.tickOf(moment) }, isMoving);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    if (!this.states.rules) return this.skip(direction);
    this.seek(this.states.momentAt(this.tick + direction), direction > 0);
  }

  /** @param {1 | -1} direction */
  skip(direction) {
    const { at } = this.moment;
    const isInside = this.tick < this.states.endOf(at);
    this.seek(this.states.find(String(isInside && direction > 0 ? at : at + direction)));
  }

  toggle() {
    if (this.isPlaying) return this.seek(this.moment);
    if (this.isAtEnd) this.moment = this.states.momentAt(0);
    this.#time = this.tick;
    this.isPlaying = true;
    this.#wait(performance.now());
    this.changed();
  }

  stop() {
    cancelAnimationFrame(this.#animationFrame);
    super.stop();
  }

  /** Asks for the views that are needed now, and while playing, for those of the next stretch. */
  fetchViews() {
    const event = this.states.eventOf(this.tick);
    this.renderer.fetchViews(this.isPlaying ? [event, event + 1] : [event]);
  }

  /** @param {number} since */
  #wait(since) {
    this.#animationFrame = requestAnimationFrame(() => this.#advance(since));
  }

  /**
   * The clock waits for rules that are slower than the chosen speed.
   * @param {number} since
   */
  #advance(since) {
    const now = performance.now();
    const seconds = this.isReady ? Math.min(now - since, LONGEST_FRAME) / 1000 : 0;
    const before = this.tick;
    this.#time += seconds * this.speed * this.states.tickRate;
    this.moment = this.states.momentAt(this.#time);
    this.isMoving = true;
    this.isPlaying = !this.isAtEnd && this.renderer.problem === undefined;
    if (this.isPlaying) this.#wait(now);
    if (this.tick !== before || !this.isPlaying) this.changed();
  }
}
