// The sandboxed frame of a real-time game, in which both its rules and its drawing code run.

import { drawingOf, Frame } from "../frame/host.js";

/** @import { Scene } from "../scene.js" */
/** @import { DecodedEvent } from "../states.js" */
/** @import { TickStates } from "./states.js" */

/** With this, the frame draws the view as a JSON tree. */
const NO_DRAWING = { rulesets: [], script: null, style: "", problem: null };

export class TickRenderer {
  /** Why the rules give no more views. @type {string | undefined} */
  #rulesProblem;
  #isAsking = false;
  #states;
  #changed;

  /**
   * @param {TickStates} states
   * @param {() => void} changed Called when the page must be drawn again
   * @param {(event: KeyboardEvent) => void} key Called for a playback key pressed in the picture
   */
  constructor(states, changed, key) {
    const { replay, rules } = states;
    this.#states = states;
    this.#changed = changed;
    this.seat = replay.player ?? 0;
    // Any version of a game may draw a run, but only the run's own version can play it.
    const playback = rules?.script ?? null;
    const drawing = { ...(drawingOf(replay.ruleset) ?? NO_DRAWING), playback };
    this.frame = new Frame(drawing, { changed, key });
    if (!rules) return;
    const commands = states.stretches.map((event) => JSON.stringify(event.action?.command));
    const { header, wasm } = rules;
    this.frame.request("loadLog", { header, wasm }, commands).catch((error) => this.#fail(error));
  }

  get problem() {
    return this.frame.problem ?? this.#rulesProblem;
  }

  /**
   * Asks the rules for the views of the first of these events that lacks them. There is one request
   * at a time, so dragging the scrubber builds up no queue.
   * @param {number[]} events
   */
  async fetchViews(events) {
    const states = this.#states;
    const event = events.find((it) => it <= states.stretches.length && !states.hasViews(it));
    if (event === undefined || this.#isAsking || this.problem !== undefined) return;
    const { seat } = this;
    this.#isAsking = true;
    try {
      const views = await this.frame.request("stretchViews", event, seat);
      if (!Array.isArray(views)) throw new Error("they give no views");
      if (seat === this.seat) states.keepViews(event, views);
      this.#isAsking = false;
      this.#changed();
    } catch (error) {
      this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {number} seat */
  setSeat(seat) {
    this.seat = seat;
    this.#states.forgetViews();
    this.#changed();
  }

  /**
   * While the view is not known, the frame keeps its last picture.
   * @param {unknown} view
   * @param {Scene & { tick?: number }} scene
   */
  draw(view, { ruleset, content, players, moment, isMoving, speed, tick }) {
    const { tickRate } = this.#states;
    const scene = { ruleset, content, players, moment, isMoving, speed, tick, tickRate };
    if (view !== undefined) this.frame.show(view, { ...scene, player: this.seat, previous: null });
    return this.frame.element;
  }

  /** @param {DecodedEvent} event */
  label({ at }) {
    const states = this.#states;
    const before = states.endOf(at - 1);
    return `${states.clock(before)}, ticks ${before + 1} to ${states.endOf(at)}`;
  }

  deselect() {
    this.frame.request("deselect").catch(() => {});
  }

  close() {
    this.#changed = () => {};
    this.frame.close();
  }

  /** @param {Error} error */
  #fail(error) {
    this.#rulesProblem ??= error.message;
    this.#changed();
  }
}
