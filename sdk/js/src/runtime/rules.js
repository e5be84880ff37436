// Calls a game's functions and checks their answers. The module and the client share this code, so
// the rules see the same calls in the same order in both.

import { Control, quote } from "./control.js";
import { shortenNumbers } from "./digits.js";
import { declareClass, encodeState, encodeView } from "./encode.js";
import { globalsFor } from "./globals.js";
import { canonical } from "./json.js";
import { invoke, pinned } from "./methods.js";
import { describe } from "./shape.js";
import { locator } from "./stack.js";
import { Ticks, namingTick } from "./ticks.js";

/** @import { Actor, Game } from "../index.js" */
/** @import { Host } from "./control.js" */
/** @import { Libm } from "./math.js" */

/**
 * The rules as the build has wrapped them.
 * @typedef {object} Bundle
 * @property {(hooks: object) => {default?: unknown}} evaluate Runs the top level of every file afresh.
 * @property {() => Error} above
 * @property {() => Error} below
 * @property {import("./stack.js").Lines} lines
 *
 * @typedef {object} Match One run's state, with its number of players.
 * @property {any} state
 * @property {number} players
 * @property {number} ticks How many ticks of a real-time game have begun.
 * @property {boolean} hasEnded Whether the last of those gave an outcome.
 *
 * @typedef {object} Standing
 * @property {string} state The text to hash.
 * @property {Actor[]} actors
 * @property {string | null} outcome Canonical JSON, once the run has ended.
 * @property {number[] | null} scores
 */

/**
 * All evaluations of a bundle share one control. A helper that the rules put on a built-in prototype,
 * such as `Array.prototype.shuffle`, belongs to the last evaluation, and must still draw from the
 * run that calls it.
 * @type {WeakMap<Bundle, Control>}
 */
const controls = new WeakMap();

/** One evaluation of the rules. Its methods throw only a `Refusal` or a `Fault`. */
export class Rules {
  #control;
  /** @type {Game} */
  #game;

  /** @param {Bundle} bundle @param {Libm} libm */
  constructor(bundle, libm) {
    const control =
      controls.get(bundle) ?? new Control(locator(bundle.lines, bundle.above, bundle.below));
    controls.set(bundle, control);
    const hooks = {
      ...globalsFor(control, libm),
      caught: control.caught.bind(control),
      thrown: control.thrown.bind(control),
      declareClass,
      invoke,
      pinned,
    };
    this.#control = control;
    this.#game = /** @type {Game} */ (
      control.call(null, false, () => bundle.evaluate(hooks).default)
    );
    this.description = control.call(null, false, () => describe(this.#game));
    /** It is `null` for a turn-based game. */
    this.ticks = this.description.tick_rate ? control.call(null, false, () => this.#ticks()) : null;
  }

  #ticks() {
    return new Ticks(this.#control, /** @type {any} */ (this.#game), {
      emit: this.#emitter(undefined),
      outcome: this.#outcome.bind(this),
      checkReturned: this.#checkReturned.bind(this),
    });
  }

  /** @param {Host} host @param {string} setup @param {number} players @returns {Match} */
  start(host, setup, players) {
    const control = this.#control;
    const context = { players, refuse: control.refuse, emit: this.#emitter(undefined) };
    return control.call(host, true, () => {
      const state = this.#game.start(JSON.parse(setup), context);
      if (typeof state !== "object" || state === null || isPromise(state)) {
        control.fail(`start must return the state as an object, not ${describeValue(state)}`);
      }
      return { state, players, ticks: 0, hasEnded: false };
    });
  }

  /** @param {Host} host @param {Match} match @param {Actor} by @param {string} command */
  apply(host, match, by, command) {
    if (this.ticks) return this.ticks.apply(host, match, command);
    const { state } = match;
    const control = this.#control;
    const context = { by, refuse: control.refuse, emit: this.#emitter(state) };
    control.call(host, true, () => {
      this.#checkReturned("apply", this.#game.apply(state, JSON.parse(command), context), state);
    });
  }

  /** @param {string} name @param {unknown} returned @param {object} state */
  #checkReturned(name, returned, state) {
    if (typeof returned !== "object" || returned === null || returned === state) return;
    if (isPromise(returned)) this.#control.fail(`${name} must not be async`);
    const fields = Object.keys(state);
    if (fields.length > 0 && `${Object.keys(returned)}` === `${fields}`) {
      this.#control.fail(`${name} returned a new state, but must change the one that it is given`);
    }
  }

  /** @param {Host} host @param {Match} match @param {number} player */
  forfeit(host, match, player) {
    const context = { emit: this.#emitter(match.state) };
    this.#control.call(host, false, () => this.#game.forfeit?.(match.state, player, context));
    const standing = this.standing(host, match);
    if (standing.outcome === null) this.#control.fail("outcome must not be null after forfeit");
    return standing;
  }

  /** @param {Host} host @param {Match} match @returns {Standing} */
  standing(host, match) {
    return namingTick(match, () => this.#standing(host, match));
  }

  /** @param {Host} host @param {Match} match @returns {Standing} */
  #standing(host, match) {
    const { state, players } = match;
    return this.#control.call(host, false, () => {
      const outcome = this.#outcome(state);
      if (match.hasEnded && outcome === null) {
        this.#control.fail("outcome gave a result, and then null for the same state");
      }
      const actors = outcome === null ? this.#actors(match) : [];
      const scores = outcome === null ? null : this.#scores(outcome, players);
      return { state: this.encode(state), actors, outcome, scores };
    });
  }

  /** @param {Host} host @param {Match} match */
  currentState(host, { state }) {
    return this.#control.call(host, false, () => this.encode(state));
  }

  /** For use inside a call, as when an effect is reported. @param {unknown} state */
  encode(state) {
    if (!this.#game.inspect) return encodeState(state);
    const inspected = this.#game.inspect(state);
    if (inspected === undefined) this.#control.fail("inspect must return the data to hash");
    return encodeState(inspected);
  }

  /**
   * Answers a query of the WIT world, as JSON.
   * @param {Host} host
   * @param {Match | undefined} match
   * @param {string} feature One of `description.features`, or a recorder's `bot_input`.
   * @param {any} argument
   */
  query(host, match, feature, argument) {
    const game = /** @type {Required<Game>} */ (this.#game);
    const state = match?.state;
    if (feature === "bot" && this.ticks && match) {
      return `[${canonical(this.ticks.botStretch(host, match), "the bot's command")}]`;
    }
    return this.#control.call(host, false, () => {
      switch (feature) {
        case "view":
          if (game.view) return encodeView(game.view(state, argument));
          // A real-time game that has no view is drawn from its whole state.
          return encodeView(game.inspect ? game.inspect(state) : state);
        case "bot_input":
          return JSON.stringify(this.ticks?.botInput(/** @type {Match} */ (match), argument));
        case "legal": {
          const commands = game.legal(state, argument);
          this.#expect("legal", commands, Array.isArray(commands), "an array of commands");
          return `[${commands.map((command, index) => canonical(command, `legal[${index}]`))}]`;
        }
        case "bot": {
          const command = game.bot(state, argument) ?? null;
          return command === null ? "[]" : `[${canonical(command, "the bot's command")}]`;
        }
        case "bot_setup":
          return canonical(game.botSetup(argument), "the bot's setup");
        case "draw":
          return this.#text("draw", game.draw(state, argument));
        case "ending":
          return this.#text("ending", game.ending(JSON.parse(this.#outcome(state) ?? "null")));
        default:
          return this.#control.fail(`the game has no ${feature}`);
      }
    });
  }

  /** @param {object | undefined} state */
  #emitter(state) {
    return (/** @type {any} */ effect) => {
      if (typeof effect?.kind !== "string") {
        this.#control.fail(`emit needs an object with a kind, not ${quote(effect)}`);
      }
      if (effect.kind === "tick" && this.description.tick_rate) {
        this.#control.fail(
          "in a real-time game, the kind tick is reserved for Reprise's own effects",
        );
      }
      try {
        this.#control.host?.effect?.(effect, state);
      } catch (error) {
        // Only some calls are observed, so the rules must not be able to catch this.
        this.#control.fail(`an effect cannot be reported: ${String(error)}`);
      }
    };
  }

  /** @param {unknown} state */
  #outcome(state) {
    const outcome = this.#game.outcome(state) ?? null;
    if (outcome === null) return null;
    // `isOver && result` gives false, which would end every run at its start.
    const isResult = typeof outcome !== "boolean" && !isPromise(outcome);
    this.#expect(
      "outcome",
      outcome,
      isResult,
      "null, or the result as an object, string or number",
    );
    return shortenNumbers(canonical(outcome, "outcome"));
  }

  /** @param {Match} match */
  #actors(match) {
    if (this.ticks) return [this.ticks.nextSeat(match)];
    const { state, players } = match;
    const actors = this.#game.actors(state);
    const isActor = (/** @type {any} */ actor) =>
      actor === "referee" || (Number.isInteger(actor) && actor >= 0 && actor < players);
    if (!Array.isArray(actors) || actors.length === 0 || !actors.every(isActor)) {
      const rule = `an array of seats below ${players} or "referee" while outcome is null`;
      this.#expect("actors", actors, false, rule);
    }
    return [...actors];
  }

  /** @param {string} outcome @param {number} players */
  #scores(outcome, players) {
    if (!this.#game.scores) return null;
    const scores = this.#game.scores(JSON.parse(outcome));
    const isRight =
      Array.isArray(scores) && scores.length === players && [...scores].every(Number.isSafeInteger);
    this.#expect("scores", scores, isRight, `a whole number for each of the ${players} players`);
    return [...scores];
  }

  /** @param {string} name @param {unknown} text */
  #text(name, text) {
    text ??= null;
    this.#expect(name, text, text === null || typeof text === "string", "a string or null");
    return JSON.stringify(text);
  }

  /** @param {string} name @param {unknown} value @param {boolean} isRight @param {string} rule */
  #expect(name, value, isRight, rule) {
    if (!isRight) this.#control.fail(`${name} must return ${rule}, not ${describeValue(value)}`);
  }
}

/** @param {any} value */
function isPromise(value) {
  return typeof value?.then === "function";
}

/** @param {unknown} value */
function describeValue(value) {
  return isPromise(value) ? "a promise" : quote(value);
}
