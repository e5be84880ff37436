// A renderer for the page that stands in for a game's drawing code, which runs in a frame.

import { fallback } from "../fallback.js";
import { Frame } from "./host.js";

/** @import { Scene } from "../scene.js" */
/** @import { DecodedEvent, ReplayStates } from "../states.js" */

/** The longest that an effect may stay on show, in milliseconds, and the longest label. */
const LONGEST_EFFECT = 60_000;
const LONGEST_LABEL = 500;

export class FramedRenderer {
  /** @type {Map<DecodedEvent, string>} */
  #labels = new Map();
  /** @type {Map<unknown, number>} */
  #durations = new Map();
  /** The scene on show. @type {Scene | undefined} */
  #scene;
  #frame;
  #changed;

  /**
   * @param {import("./host.js").Drawing} drawing
   * @param {import("./host.js").Listeners} listeners
   */
  constructor(drawing, listeners) {
    this.#changed = listeners.changed;
    this.#frame = new Frame(drawing, { ...listeners, seek: (effect) => this.#seek(effect) });
  }

  /** The buttons that go with the picture of a live run. */
  get buttons() {
    return this.#frame.problem === undefined ? this.#frame.controls?.buttons : undefined;
  }

  /** Whether commands are given in the picture. That is assumed until the first one is drawn. */
  get isPointed() {
    const { problem, controls } = this.#frame;
    return problem === undefined && (controls === undefined || controls.buttons !== undefined);
  }

  /**
   * Asks the game for the labels and durations of a replay's events.
   * @param {ReplayStates} states
   * @param {number} [from] How many events have them already
   */
  async annotate(states, from = 0) {
    const events = states.events.slice(from);
    const values = [events, states.events[from - 1], states.replay.catalogue];
    const notes = await this.#frame.request("annotate", ...values).catch(() => []);
    for (const [index, event] of events.entries()) {
      const { label, durations } = notes?.[index] ?? {};
      if (typeof label === "string") this.#labels.set(event, label.slice(0, LONGEST_LABEL));
      for (const [place, { effect }] of event.effects.entries()) {
        const time = durations?.[place];
        if (Number.isFinite(time) && time >= 0) {
          this.#durations.set(effect, Math.min(time, LONGEST_EFFECT));
        }
      }
    }
    this.#changed();
  }

  /**
   * @param {unknown} view
   * @param {Scene} scene
   */
  draw(view, scene) {
    const { problem, element } = this.#frame;
    if (problem !== undefined) return fallback(problem, view, scene);
    this.#scene = scene;
    const data = Object.entries(scene).filter(([, value]) => typeof value !== "function");
    this.#frame.show(view, Object.fromEntries(data));
    return element;
  }

  /** @param {DecodedEvent} event */
  label(event) {
    return this.#labels.get(event);
  }

  /** @param {unknown} effect */
  effectDuration(effect) {
    return this.#durations.get(effect);
  }

  /** The selection is kept in the frame, since it may be any value. */
  deselect() {
    this.#frame.request("deselect").catch(() => {});
  }

  close() {
    this.#frame.close();
  }

  /** @param {number} effect */
  #seek(effect) {
    if (this.#scene && effect <= this.#scene.event.effects.length) this.#scene.seek(effect);
  }
}
