import { stopIndexOf } from "./states.js";

/** @import { Moment, ReplayStates } from "./states.js" */
/** @import { PageRenderer } from "./scene.js" */

/** How many milliseconds the end of an event, and an effect, stay on show at speed 1. */
const EVENT_TIME = 900;
const EFFECT_TIME = 350;
/**
 * The shortest time between two pictures, in milliseconds. A high speed skips stops to keep to it.
 */
const SHORTEST = 30;

export const SPEEDS = [0.5, 1, 2, 4, 8, 32];

/** Holds the moment that is on show, and advances it on a timer while playing. */
export class Playback {
  isPlaying = false;
  isMoving = false;
  speed = 1;
  /** @type {any} */
  selected = null;
  /** @type {Pick<import("./scene.js").Scene, "isLive" | "isRated" | "legal">} */
  run = { isLive: false, isRated: false, legal: [] };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {ReplayStates} states
   * @param {PageRenderer} renderer
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(states, renderer, changed) {
    this.states = states;
    this.renderer = renderer;
    this.changed = changed;
    /** @type {Moment} */
    this.moment = states.stops[0] ?? { at: 0, effect: 0 };
  }

  /** The moments that the controls move among. */
  get stops() {
    return this.states.stops;
  }

  get stopIndex() {
    return stopIndexOf(this.stops, this.moment);
  }

  get isAtEnd() {
    return this.stopIndex >= this.stops.length - 1;
  }

  /** The scrubber's greatest value, and where it stands. */
  get scrubber() {
    return { max: this.stops.length - 1, value: this.stopIndex };
  }

  /** @param {number} value Where the scrubber has been moved to */
  scrubTo(value) {
    this.seek(this.stops[value]);
  }

  /**
   * Pauses at `moment`, or at the current moment if that is undefined.
   * @param {Moment | undefined} moment
   */
  seek(moment, isMoving = false) {
    this.stop();
    this.moment = moment ?? this.moment;
    this.isMoving = isMoving;
    this.changed();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.seek(this.stops[this.stopIndex + direction], direction > 0);
  }

  /**
   * Jumps to the end of the next or the previous event, skipping its effects.
   * @param {1 | -1} direction
   */
  skip(direction) {
    const at = this.moment.at + (direction > 0 && this.moment.effect ? 0 : direction);
    this.seek(this.states.event(at) && { at, effect: 0 });
  }

  toggle() {
    if (this.isPlaying) return this.seek(this.moment);
    if (this.isAtEnd) this.moment = this.stops[0] ?? this.moment;
    this.play();
    this.changed();
  }

  /** Starts the timer, without drawing. */
  play() {
    this.isPlaying = true;
    this.#wait(SHORTEST);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.changed();
  }

  /** @param {any} selected */
  select(selected) {
    this.selected = selected;
    this.changed();
  }

  deselect() {
    this.renderer.deselect?.();
    this.select(null);
  }

  /** Stops the timer, without drawing. */
  stop() {
    clearTimeout(this.#timer);
    this.isPlaying = false;
  }

  /** @param {number} time */
  #wait(time) {
    this.#timer = setTimeout(() => this.#advance(), time);
  }

  #advance() {
    const { stops } = this;
    let stopIndex = this.stopIndex;
    let time = 0;
    while (time < SHORTEST && stopIndex < stops.length - 1) {
      this.moment = stops[++stopIndex];
      time += this.#timeOn(this.moment) / this.speed;
    }
    this.isMoving = true;
    this.isPlaying = !this.isAtEnd;
    if (this.isPlaying) this.#wait(time);
    this.changed();
  }

  /** @param {Moment} moment */
  #timeOn({ at, effect }) {
    const effectFrame = this.states.event(at)?.effects[effect - 1];
    return effectFrame
      ? (this.renderer.effectDuration?.(effectFrame.effect) ?? EFFECT_TIME)
      : EVENT_TIME;
  }
}
