// The states of a run, rebuilt from the patches of its replay. The fields are described in
// `viewer/src/replay.rs` and `viewer/src/frames.rs`.

import { patched } from "./patch.js";

/** @import { Patch } from "./patch.js" */
/** @typedef {{ effect: any, text: string, frame?: Patch }} EffectFrame */
/**
 * @typedef {object} EventFrame
 * @property {number} at
 * @property {{ by?: number | "referee", command?: any, forfeit?: any } | null} action
 * @property {string | null} refusal
 * @property {number} [tick]
 * @property {EffectFrame[]} effects
 * @property {Patch} patch
 * @property {string | null} hash
 * @property {string | null} recorded
 * @property {string | null} head
 */
/**
 * @typedef {object} Replay
 * @property {string | null} run
 * @property {string | null} ruleset
 * @property {string[]} players
 * @property {number | null} player
 * @property {any} report
 * @property {string | null} seed
 * @property {any} claim
 * @property {string | null} content
 * @property {any} catalogue
 * @property {import("./real-time/states.js").RealTime} [real_time]
 * @property {EventFrame[]} events
 */
/**
 * A point in a run: the end of event `at`, or, if `effect` is not 0, that effect of the event,
 * counted from 1. In a real-time run it is a `tick` of the event.
 * @typedef {{ at: number, effect: number, tick?: number }} Moment
 */
/** @typedef {EventFrame & { state: any, overlay: any }} DecodedEvent */

/** A replay with its patches applied. */
export class ReplayStates {
  /** @type {Map<EventFrame, any[]>} */
  #frames = new Map();

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** @type {DecodedEvent[]} */
    this.events = [];
    /**
     * The moments at which stepping stops: each effect that has a frame, and the end of each event.
     * @type {Moment[]}
     */
    this.stops = [];
    this.append(replay.events);
  }

  /**
   * Adds the events of a later replay of the same run. The first patch of a replay is a whole state.
   * @param {EventFrame[]} eventFrames
   */
  append(eventFrames) {
    let shown = null;
    for (const eventFrame of eventFrames) {
      shown = patched(shown, eventFrame.patch);
      const { at } = eventFrame;
      // The effects of voiding a run would announce a winner.
      const effects = voidsRun(eventFrame) ? [] : eventFrame.effects;
      this.events.push({
        ...eventFrame,
        effects,
        state: shown?.state ?? null,
        overlay: shown?.overlay ?? null,
      });
      effects.forEach(
        (effectFrame, index) => effectFrame.frame && this.stops.push({ at, effect: index + 1 }),
      );
      this.stops.push({ at, effect: 0 });
    }
  }

  get isVoid() {
    return voidsRun(this.events.at(-1));
  }

  /**
   * The event with this number. A player's replay may begin after event 0.
   * @param {number} at
   * @returns {DecodedEvent | undefined}
   */
  event(at) {
    return this.events[at - this.events[0]?.at];
  }

  /** @param {Moment} moment */
  state({ at, effect }) {
    const event = this.event(at);
    if (!event?.effects[effect - 1]?.frame) return event?.state ?? null;
    let frames = this.#frames.get(event);
    if (!frames) {
      /** @type {any} */
      let last = null;
      frames = event.effects.map((effectFrame) => (last = patched(last, effectFrame.frame ?? [])));
      this.#frames.set(event, frames);
    }
    return frames[effect - 1];
  }

  /**
   * The moment that `12` or `12.40` names, if the replay has it.
   * @param {string | null} text
   * @returns {Moment | undefined}
   */
  find(text) {
    const [, at, effect = 0] = /^(\d+)(?:\.(\d+))?$/.exec(text ?? "") ?? [];
    const event = this.event(Number(at));
    if (event && Number(effect) <= event.effects.length) return { at: event.at, effect: +effect };
  }
}

/**
 * A moment's name, such as `12.40` or `t1234`, in the form that `reprise state --at` takes.
 * @param {Moment} moment
 */
export function nameOf({ at, effect, tick }) {
  if (tick !== undefined) return `t${tick}`;
  return effect ? `${at}.${effect}` : String(at);
}

/**
 * Whether the referee voids the run at this event. The rules treat that as a forfeit, so the state
 * after it has an outcome, but that outcome counts for nothing and must not be shown as a result.
 * @param {EventFrame | undefined} event
 */
export function voidsRun(event) {
  return event?.action?.forfeit?.reason === "void" && event.refusal === null;
}

/**
 * Whether an event has steps of its own to play back, as a battle has.
 * @param {EventFrame | undefined} event
 */
export function hasFrames(event) {
  return event?.effects.some((effect) => effect.frame) ?? false;
}

/**
 * The index in `stops` of a moment, or else of the first stop after it, or else of the last.
 * @param {Moment[]} stops
 * @param {Moment} moment
 */
export function stopIndexOf(stops, { at, effect }) {
  const isReached = (/** @type {Moment} */ stop) =>
    stop.at > at || (stop.at === at && (stop.effect || Infinity) >= (effect || Infinity));
  const index = stops.findIndex(isReached);
  return index < 0 ? stops.length - 1 : index;
}
