// The `playback.js` of a real-time game, with which the replay page plays a log's ticks itself.

import { canonical } from "../runtime/json.js";
import { inputsAt } from "../runtime/inputs.js";
import { Rules } from "../runtime/rules.js";
import { hexToBytes } from "@noble/hashes/utils";
import { callRules } from "./error.js";
import { libm } from "./libm.js";
import { fractions } from "./stream.js";

/** @import { Header } from "../client.js" */
/** @import { Bundle } from "../runtime/rules.js" */
/** @import { Ticks } from "../runtime/ticks.js" */

/**
 * It hashes nothing, because the verifier has already judged the log.
 * @param {Bundle} bundle
 * @param {Header | string} firstLine
 */
export function openRun(bundle, firstLine) {
  /** @type {Header} */
  const header = typeof firstLine === "string" ? JSON.parse(firstLine) : firstLine;
  const seed = hexToBytes(header.seed);
  const rules = callRules(() => new Rules(bundle, libm));
  const ticks = /** @type {Ticks} */ (rules.ticks);
  let events = 0;
  let host = { fraction: fractions(seed, "module", events) };
  const setup = canonical(header.setup ?? {}, "setup");
  const match = callRules(() => rules.start(host, setup, header.players.length));
  callRules(() => rules.standing(host, match));

  /** @param {string} command @param {(tick: number) => void} onTick */
  function playByTick(command, onTick) {
    const stretch = ticks.decode(match, command);
    const lastTick = match.ticks + stretch.ticks;
    for (let index = 0; index < stretch.ticks && !match.hasEnded; index++) {
      ticks.step(host, match, inputsAt(ticks.declared, stretch, index));
      onTick(match.ticks);
    }
    ticks.checkEnd(match, stretch, lastTick);
  }

  return {
    /** @param {string} command @param {(tick: number) => void} [onTick] */
    play(command, onTick) {
      host = { fraction: fractions(seed, "module", ++events) };
      callRules(() => (onTick ? playByTick(command, onTick) : ticks.apply(host, match, command)));
    },
    view(seat = 0) {
      const asker = { fraction: fractions(seed, `client view ${seat}`, match.ticks) };
      return JSON.parse(callRules(() => rules.query(asker, match, "view", seat)));
    },
  };
}
