// The module's side: the WIT interface `rules`, as componentize-qjs expects it.

import { Refusal } from "./runtime/control.js";
import { encodeView } from "./runtime/encode.js";
import { Rules } from "./runtime/rules.js";

/** @import { Bundle, Match, Standing } from "./runtime/rules.js" */

/**
 * The WIT interface `host`, as far as it is used here.
 * @typedef {object} Imports
 * @property {() => number} fraction
 * @property {(json: string) => void} effect
 * @property {() => boolean} wantsFrame
 * @property {(json: string, drawing: string | null, isPublic: boolean) => void} frame
 * @property {(message: string) => never} fail
 */

/** @param {Standing} standing */
function statusOf({ state, actors, outcome, scores }) {
  return {
    state: { tag: "json", val: state },
    actors: actors.map((by) => (by === "referee" ? { tag: by } : { tag: "player", val: by })),
    ending:
      outcome === null ? null : { outcome, scores: scores?.map(BigInt) ?? null, isStated: false },
  };
}

/**
 * This runs at build time, and the module starts from a snapshot of the memory after it.
 * @param {Imports} host
 * @param {Bundle} bundle
 * @param {Record<string, string> | null} drawing
 */
export function exportRules(host, bundle, drawing) {
  // Every run shares this evaluation, so that `reprise check` can find state outside the state.
  const rules = evaluate(bundle);
  /** @type {Match[]} */
  const matches = [];

  const unobserved = { fraction: host.fraction };
  const observed = {
    fraction: host.fraction,
    /** @param {object} effect @param {object | undefined} state */
    effect(effect, state) {
      host.effect(encodeView(effect));
      if (state && host.wantsFrame()) reportFrame(state);
    },
  };

  /** @param {object} state */
  function reportFrame(state) {
    try {
      host.frame(rules.encode(state), null, false);
    } catch {
      // In the middle of an event the state may not be fit to encode. The effect then has no frame.
    }
  }

  /** @param {any} error @returns {never} */
  function report(error) {
    if (error instanceof Refusal) throw { code: error.code, message: error.message.toWellFormed() };
    return host.fail(`${error?.message ?? "out of memory"}`.toWellFormed());
  }

  /**
   * @template {any[]} Values
   * @template Result
   * @param {(...values: Values) => Result} work
   * @returns {(...values: Values) => Result}
   */
  function reporting(work) {
    return (...values) => {
      try {
        return work(...values);
      } catch (error) {
        return report(error);
      }
    };
  }

  return {
    describe() {
      const features = [...rules.description.features, ...(drawing ? ["drawing"] : [])];
      return JSON.stringify({ ...rules.description, features });
    },
    start: reporting((run, { setup, players }, isObserved) => {
      matches[run] = rules.start(isObserved ? observed : unobserved, setup, players);
      return statusOf(rules.standing(unobserved, matches[run]));
    }),
    apply: reporting((run, by, command, isObserved) => {
      const actor = by.tag === "player" ? by.val : "referee";
      rules.apply(isObserved ? observed : unobserved, matches[run], actor, command);
      return statusOf(rules.standing(unobserved, matches[run]));
    }),
    forfeit: reporting((run, player, isObserved) =>
      statusOf(rules.forfeit(isObserved ? observed : unobserved, matches[run], player)),
    ),
    currentState: reporting((run) => ({
      tag: "json",
      val: rules.currentState(unobserved, matches[run]),
    })),
    query: reporting((run, feature, argument) =>
      feature === "drawing"
        ? JSON.stringify(drawing)
        : rules.query(unobserved, matches[run], feature, JSON.parse(argument)),
    ),
  };
}

/** @param {Bundle} bundle */
function evaluate(bundle) {
  try {
    // The `Math` of QuickJS is compiled code, and `native/libm.js` runs a copy of that code.
    return new Rules(bundle, /** @type {any} */ (Math));
  } catch (fault) {
    // componentize-qjs shows the message only of a real error.
    throw new Error(/** @type {Error} */ (fault).message);
  }
}
