// What the page shows outside the frame on the word of the drawing code. The worker sends it with each
// picture as JSON text, and the page trusts none of it.

import { printable } from "../words.js";

/** @import { CommandButton } from "../scene.js" */
/**
 * @typedef {object} Controls
 * @property {CommandButton[]} [buttons] Undefined if the picture cannot be played by pointing
 * @property {any} [setup] The setup on show. Undefined if the game does not draw its setup
 * @property {string} [setupProblem]
 */

const MOST_BUTTONS = 6;
const LONGEST_LABEL = 40;
const LONGEST_SENTENCE = 300;

/**
 * @param {string} json
 * @returns {Controls}
 */
export function parseControls(json) {
  try {
    const { buttons, setup, setupProblem } = JSON.parse(json);
    return {
      buttons: buttons?.slice(0, MOST_BUTTONS).map(checkedButton),
      setup,
      setupProblem: checkedText(setupProblem, LONGEST_SENTENCE),
    };
  } catch {
    return {};
  }
}

/**
 * @param {any} button
 * @returns {CommandButton}
 */
function checkedButton({ command, label, isMain, question }) {
  return {
    command,
    label: checkedText(label, LONGEST_LABEL) ?? "?",
    isMain: isMain === true,
    question: checkedText(question, LONGEST_SENTENCE),
  };
}

/**
 * @param {unknown} text
 * @param {number} longest
 */
function checkedText(text, longest) {
  return typeof text === "string" && text ? printable(text.slice(0, longest)) : undefined;
}
