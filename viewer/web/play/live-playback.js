// Plays back the new events of a live run, one after another. At an event with frames, such as a battle,
// it stays inside those frames until the player leaves them.

import { Playback } from "../playback.js";
import { hasFrames } from "../states.js";
import { Stored } from "./storage.js";

/** @import { DecodedEvent, ReplayStates } from "../states.js" */

/** For how many milliseconds an event stays on show when another is waiting. */
const STEP_TIME = 650;

/** The speed that the player has chosen for frames. @type {Stored<number>} */
const frameSpeed = new Stored("sessionStorage", null, "speed");
const FIRST_FRAME_SPEED = 2;

export class LivePlayback extends Playback {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #stepTimer;
  #shownAt = -Infinity;
  #markSeen;

  /**
   * @param {ReplayStates} states
   * @param {import("../scene.js").PageRenderer} renderer
   * @param {() => void} changed Called when the page must be drawn again
   * @param {{ at?: number, mark: (at: number) => void }} seen The last event whose frames were watched
   */
  constructor(states, renderer, changed, seen) {
    super(states, renderer, changed);
    this.#markSeen = seen.mark;
    const last = /** @type {DecodedEvent} */ (states.events.at(-1));
    const isUnseen = hasFrames(last) && (seen.at ?? -1) < last.at;
    this.moment = { at: last.at, effect: 0 };
    if (isUnseen) this.#playFrames(last);
  }

  get isInFrames() {
    return this.moment.effect > 0 && hasFrames(this.states.event(this.moment.at));
  }

  /** How many events wait behind the one on show. */
  get eventsBehind() {
    return (this.states.events.at(-1)?.at ?? 0) - this.moment.at;
  }

  /** Whether the picture shows the run as it stands. */
  get isCaughtUp() {
    return this.eventsBehind === 0 && !this.isInFrames;
  }

  /** The controls move only among the frames of the event on show. */
  get stops() {
    if (!this.isInFrames) return [this.moment];
    return this.states.stops.filter(({ at, effect }) => at === this.moment.at && effect > 0);
  }

  /** @param {1 | -1} direction */
  skip(direction) {
    this.seek(this.stops.at(direction > 0 ? -1 : 0));
  }

  /** @param {number} speed */
  setSpeed(speed) {
    frameSpeed.set(speed);
    super.setSpeed(speed);
  }

  /** Goes on to the events that have arrived. Call this before each drawing. */
  catchUp() {
    while (!this.#stepTimer && !this.isInFrames && this.eventsBehind > 0) {
      const wait = this.#shownAt + STEP_TIME - performance.now();
      if (wait > 0 && !this.#isOwn(this.moment.at + 1) && this.#isVisible(this.moment.at + 1)) {
        this.#stepTimer = setTimeout(() => ((this.#stepTimer = undefined), this.changed()), wait);
      } else {
        this.#showNext();
      }
    }
    this.speed = this.isInFrames ? (frameSpeed.get() ?? FIRST_FRAME_SPEED) : 1;
  }

  /** Skips the waiting events, up to the first that has frames. */
  skipSteps() {
    this.close();
    while (!this.isInFrames && this.eventsBehind > 0) this.#showNext();
    this.changed();
  }

  leaveFrames() {
    const { at } = this.moment;
    this.#markSeen(at);
    this.#shownAt = performance.now();
    this.seek({ at, effect: 0 }, true);
  }

  watchFramesAgain() {
    this.#playFrames(/** @type {DecodedEvent} */ (this.states.event(this.moment.at)));
    this.changed();
  }

  /** Stops all timers. */
  close() {
    clearTimeout(this.#stepTimer);
    this.#stepTimer = undefined;
    this.stop();
  }

  #showNext() {
    const event = /** @type {DecodedEvent} */ (this.states.event(this.moment.at + 1));
    this.moment = { at: event.at, effect: 0 };
    this.isMoving = true;
    if (hasFrames(event)) this.#playFrames(event);
    else if (this.#isVisible(event.at)) this.#shownAt = performance.now();
  }

  /** @param {DecodedEvent} event */
  #playFrames({ at, effects }) {
    this.moment = { at, effect: effects.findIndex(({ frame }) => frame) + 1 };
    this.play();
  }

  /**
   * The player's own command is shown at once.
   * @param {number} at
   */
  #isOwn(at) {
    return this.states.event(at)?.action?.by === this.states.replay.player;
  }

  /**
   * An event that is hidden from the player, such as an opponent's secret purchase, takes no time.
   * @param {number} at
   */
  #isVisible(at) {
    const event = this.states.event(at);
    const before = this.states.event(at - 1);
    if (event?.effects.length) return true;
    return JSON.stringify(event?.state) !== JSON.stringify(before?.state);
  }
}
