// Commands, stages and results in words.

import { counted, spaced } from "reprise/words.js";
import { skillName } from "./heroes.js";

/** @import { DecodedEvent } from "reprise/states.js" */
/** @import { Piece } from "./effects.js" */

/** @type {Record<string, string>} */
const COMMANDS = {
  resign: "resigns",
  offer_draw: "offers a draw",
  accept_draw: "accepts the draw",
  claim_repetition: "claims a repetition",
  claim_no_capture: "claims a draw for want of a capture",
  hold: "holds the turn open",
  pass: "passes",
  qin_zheng: "Qin Zheng",
};

/** @type {Record<string, string>} */
const RESULTS = { "1-0": "Red wins", "0-1": "Black wins", "1/2-1/2": "Drawn", "*": "No result" };

/** @type {Record<string, string>} */
const REASONS = {
  stated: "as the record states",
  no_capture: "for want of a capture",
  perpetual_check: "by the other's perpetual check",
  perpetual_chase: "by the other's perpetual chase",
  no_attackers: "as no piece can cross the river",
};

/**
 * @param {DecodedEvent} event
 * @param {DecodedEvent | undefined} before
 */
export function commandWords(event, before) {
  const { action, state, refusal } = event;
  const command = action?.command;
  if (typeof command !== "object" || command === null) return COMMANDS[command];
  /** @type {Piece[]} */
  const pieces = before?.state?.pieces ?? [];
  const on = (/** @type {string} */ at) => pieces.find((it) => it.at === at)?.piece;
  const named = (/** @type {string} */ at) => (on(at) ? `${on(at)} ${at}` : at);
  const [[name, it]] = Object.entries(command);
  /** @type {Record<string, (() => string) | undefined>} */
  const words = {
    move() {
      const from = it.slice(0, 2);
      const to = it.slice(2);
      const isCheck = refusal === null && state.check && state.turn !== before?.state?.turn;
      const threat = state?.outcome?.reason === "checkmate" ? ", mate" : ", check";
      const plain = `${named(from)} ${on(to) ? "takes" : "to"} ${named(to)}${isCheck ? threat : ""}`;
      const written = state?.record && notation(event);
      return written ? `${written}: ${plain}` : plain;
    },
    result: () => (it === "*" ? "states no result" : `states the result ${it}`),
    dian_bing: () => `drops a pawn on ${it}`,
    shi_lv: () => `puts a new piece on ${it}`,
    yong_bing: () => `swaps ${named(it.pawn)} and ${named(it.piece)}`,
    yue_xia: () => `calls home ${named(it.piece)} and the piece of ${it.removed}`,
    wu_jian: () => `trades ${named(it.piece)} for ${named(it.enemy)}`,
    ci_jue: () => `returns the ${it.piece} on ${it.to}`,
  };
  return [skillName(name), words[name]?.()].filter(Boolean).join(": ");
}

/**
 * The event's move as records write it, in Chinese and in the letters of the World Xiangqi
 * Federation. Some moves by a skill cannot be written.
 * @param {DecodedEvent} event
 */
export function notation({ action, refusal, overlay }) {
  const move = refusal === null && action?.command?.move && overlay?.last_move;
  return move?.wxf ? `${move.traditional} (${move.wxf})` : undefined;
}

/** @param {{ result: string, reason: string }} outcome */
export function resultWords({ result, reason }) {
  const why = result === "*" ? "is stated" : (REASONS[reason] ?? `by ${spaced(reason)}`);
  return `${RESULTS[result]} ${why}`;
}

/**
 * Says what an unfinished turn is waiting for.
 * @param {any} stage
 * @param {any} overlay
 */
export function stageWords({ name, left, at, role }, overlay) {
  // After a purge, the stage's own count stops at the limit of an ordinary turn.
  const dropped = overlay?.dian_bing.find((/** @type {any} */ it) => it?.dropped_this_turn > 0);
  /** @type {Record<string, string | false | undefined>} */
  const words = {
    start: dropped && `${counted(dropped.dropped_this_turn, "pawn")} dropped in this turn`,
    purge: left > 0 && `Purge: ${counted(left, "pawn")} to drop`,
    held: "Held open for an end skill",
    bai_ye: "Bai Ye: the king must step again",
    cheng_ye: `Cheng Ye: ${at} may move again`,
    shi_lv: `Shi Lv: a new ${role} may enter`,
    follow_up: "A second move may follow",
    end: "An end skill may follow",
  };
  return words[name];
}
