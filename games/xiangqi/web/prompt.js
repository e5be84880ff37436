// What the player is to do next, in words that fit two lines of a phone.

import { counted, titled } from "reprise/words.js";
import { isSquare } from "./choices.js";
import { SIDES } from "./effects.js";
import { skillName } from "./heroes.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Piece } from "./effects.js" */

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function prompt(scene, choices) {
  const { outcome, turn, draw_offer } = scene.state;
  if (outcome) return "The game is over.";
  if (turn !== SIDES[scene.player ?? 0]) {
    const offer = draw_offer && draw_offer !== turn ? " Your offer of a draw stands." : "";
    return `Waiting for ${titled(turn)}.${offer}`;
  }
  if (choices.first.size === 1 && choices.first.has("pass")) {
    return "No skill can be used now. Decline, to go on.";
  }
  const [skill] = choices.chosen;
  const isSkill = skill !== undefined && !isSquare(skill);
  const words = isSkill ? skillPrompt(scene, choices) : movePrompt(scene, choices);
  return `${words}${choices.first.has("pass") ? ", or decline" : ""}.`;
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function skillPrompt({ state: { stage } }, { chosen }) {
  const [skill] = chosen;
  if (stage.name === "purge") return `Purge: drop ${counted(stage.left, "pawn")} on marked points`;
  /** @type {Record<string, string[]>} */
  const steps = {
    qin_zheng: ["choose the enemy king, to drag it onto your king's file"],
    dian_bing: ["choose a point for the new pawn"],
    shi_lv: [`choose a point of your palace for a new ${stage.role}`],
    yong_bing: ["choose a pawn to swap", "choose the piece to swap it with"],
    wu_jian: ["choose a piece of yours to give up", "choose the enemy that goes with it"],
    yue_xia: ["choose who returns", "choose a piece on the board to call home too"],
    ci_jue: ["choose who returns", "choose the point on which it returns"],
  };
  return `${skillName(skill)}: ${steps[skill][chosen.length - 1]}`;
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function movePrompt({ state, legal }, { chosen, first }) {
  const { stage, check, draw_offer, turn } = state;
  const piece = state.pieces.find((/** @type {Piece} */ it) => it.at === chosen[0])?.piece;
  if (stage?.name === "bai_ye") return "Bai Ye: your king must step again";
  if (stage?.name === "cheng_ye") return `Cheng Ye: move the ${piece ?? "piece"} again`;
  if (piece) return `Choose a marked point for the ${piece}`;
  if (stage?.name === "follow_up") return "Choose a piece for a second move";
  if (stage?.name === "held") return "Choose a piece to move. Your skill comes after it";
  if (stage?.name === "end") return "Use your skill";
  if (legal.includes("accept_draw")) {
    return `${titled(draw_offer)} offers a draw. Accept it, or move to decline it`;
  }
  const hasSkill = [...first].some((step) => !isSquare(step));
  const hasMove = first.size === 0 || [...first].some(isSquare);
  return [
    check && "You are in check. ",
    draw_offer === turn && "You have offered a draw. ",
    legal.includes("claim_repetition") && "The position has repeated. ",
    legal.includes("claim_no_capture") && "You may claim a draw. ",
    hasMove ? `Choose a piece to move${hasSkill ? ", or a skill" : ""}` : "Choose a skill",
  ]
    .filter(Boolean)
    .join("");
}
