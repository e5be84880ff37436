// What a player presses outside the board: a hero's skills, removed pieces, and the page's buttons.

import { h } from "reprise/dom.js";
import { removedStep } from "./choices.js";
import { SIDES } from "./effects.js";
import { skillName } from "./heroes.js";
import { chip } from "./pieces.js";
import { prompt } from "./prompt.js";
import { resultWords } from "./words.js";

/** @import { CommandButton, Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Piece } from "./effects.js" */

/**
 * The first step of each command that a hero adds, with a hint. A hero's buttons are always there,
 * so that they keep their places.
 * @type {Record<string, Record<string, string>>}
 */
const HERO_BUTTONS = {
  liubang: { qin_zheng: "Drag the enemy king" },
  hanxin: { dian_bing: "Drop a pawn", hold: "Move, then swap", pass: "No swap" },
  xiaohe: { yue_xia: "Call two pieces home", pass: "No second move" },
  zhangliang: { pass: "Do without the skill" },
  fankui: { wu_jian: "Trade now", hold: "After moving", ci_jue: "Bring back", pass: "No trade" },
};

/** @param {string} hero */
export function hasButtons(hero) {
  return hero in HERO_BUTTONS;
}

/**
 * The skills come before the prompt and the board, so that Tab goes on from a skill to its targets.
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function controls(scene, choices) {
  const seat = scene.player ?? 0;
  const hero = scene.state.heroes?.[seat].hero;
  const dropsLeft = scene.event.overlay?.dian_bing[seat]?.drops_left;
  return [
    hasButtons(hero) && skillButtons(hero, dropsLeft, choices),
    h(
      "div.prompt",
      null,
      h("p", { role: "status" }, prompt(scene, choices)),
      removedPieces(scene, choices),
    ),
  ];
}

/**
 * @param {string} hero
 * @param {number | undefined} dropsLeft
 * @param {Choices} choices
 */
function skillButtons(hero, dropsLeft, { chosen, first, press }) {
  /** @type {Record<string, string | undefined>} */
  const names = { hold: skillName(hero === "hanxin" ? "yong_bing" : "wu_jian"), pass: "Decline" };
  const button = (/** @type {string[]} */ [step, hint]) =>
    h(
      "button",
      {
        "data-step": step,
        "aria-pressed": !names[step] && chosen[0] === step,
        disabled: !first.has(step),
        onclick: () => press(step),
      },
      h("b", null, names[step] ?? skillName(step)),
      h("small", null, step === "dian_bing" && dropsLeft ? `${dropsLeft} to drop` : hint),
    );
  return h("div.actions", null, Object.entries(HERO_BUTTONS[hero]).map(button));
}

/**
 * The removed pieces that Yue Xia or Ci Jue may bring back, while one is to be chosen.
 * @param {Scene} scene
 * @param {Choices} choices
 */
function removedPieces({ state }, { chosen: [skill], next, press }) {
  /** @type {Piece[]} */
  const removed = state.heroes?.[SIDES.indexOf(state.turn)].removed ?? [];
  const buttons = [...next].flatMap((step) => {
    const lost = removed.find((it) => removedStep(skill, it) === step);
    if (!lost) return [];
    const props = { "data-step": step, onclick: () => press(step) };
    const home = skill === "yue_xia" && h("small", null, lost.home);
    return h("button", props, chip(state.turn, lost.piece), home);
  });
  return buttons.length > 0 && h("div.removed", null, buttons);
}

/**
 * @param {any} view
 * @param {Scene} scene
 * @returns {CommandButton[]}
 */
export function pageButtons({ draw_offer, repetition }, { player }) {
  const isOffered = draw_offer !== null && draw_offer !== SIDES[player ?? 0];
  // A claim of repetition can lose, so the question says how it would end.
  const wouldLose = repetition?.result === ["0-1", "1-0"][player ?? 0];
  const claimed = repetition ? ` ${wouldLose ? "You lose: " : ""}${resultWords(repetition)}.` : "";
  return [
    isOffered
      ? { command: "accept_draw", label: "Accept draw", question: "End the game in a draw?" }
      : { command: "offer_draw", label: "Offer draw", question: "Offer a draw with this move?" },
    {
      command: "claim_repetition",
      label: "Claim repetition",
      question: `End the game on this repetition?${claimed}`,
    },
    {
      command: "claim_no_capture",
      label: "Claim no capture",
      question: "Draw the game because nothing has been captured for so long?",
    },
    { command: "resign", label: "Resign", question: "Resign, and lose the game?" },
  ];
}
