// Turns presses into commands. Each legal command is a short list of steps, such as a skill and then
// a square. The selection is the steps that the player has pressed so far.

/** @import { Scene } from "reprise/scene.js" */
/** @import { Piece } from "./effects.js" */
/**
 * @typedef {object} Choices
 * @property {string[]} chosen The steps so far
 * @property {Set<string>} next The steps that may follow them
 * @property {Set<string>} first The steps with which a command may begin
 * @property {boolean} isLast Whether the next step gives a command
 * @property {(step: string) => void} press
 */

/** @param {string} step */
export function isSquare(step) {
  return /^[a-i]\d$/.test(step);
}

/**
 * The step that names a removed piece. Yue Xia knows it by its home, and Ci Jue by its kind.
 * @param {string} skill
 * @param {{ piece?: string, home?: string | null }} removed
 */
export function removedStep(skill, { piece, home }) {
  return `removed ${skill === "yue_xia" ? home : piece}`;
}

/**
 * The steps of a command, or none if it is one of the page's buttons.
 * @param {any} command
 * @param {{ pieces: Piece[], turn: string }} state
 * @returns {string[]}
 */
function stepsOf(command, { pieces, turn }) {
  const [[name, it]] = typeof command === "string" ? [[command]] : Object.entries(command);
  switch (name) {
    case "move":
      return [it.slice(0, 2), it.slice(2)];
    case "hold":
    case "pass":
      return [name];
    case "qin_zheng": {
      const kings = pieces.filter(({ piece, side }) => piece === "king" && side !== turn);
      return [name, kings[0].at];
    }
    case "dian_bing":
    case "shi_lv":
      return [name, it];
    case "yong_bing":
      return [name, it.pawn, it.piece];
    case "wu_jian":
      return [name, it.piece, it.enemy];
    case "yue_xia":
      return [name, removedStep(name, { home: it.removed }), it.piece];
    case "ci_jue":
      return [name, removedStep(name, it), it.to];
    default:
      return [];
  }
}

/**
 * @param {Scene} scene
 * @returns {Choices}
 */
export function choicesOf({ state, event, legal, selected, select, play }) {
  const options = legal.map((command) => ({ command, steps: stepsOf(command, state) }));
  const beginningWith = (/** @type {string[]} */ start) =>
    options.filter(({ steps }) => start.every((step, index) => steps[index] === step));
  const after = (/** @type {string[]} */ start) =>
    new Set(beginningWith(start).flatMap(({ steps }) => steps[start.length] ?? []));
  const first = after([]);

  // In the middle of a turn there is often only one skill or piece to use, which needs no press.
  const ways = [...first].filter((step) => step !== "pass");
  const isImplied = state.stage && state.stage.name !== "start" && ways.length === 1;
  /** @type {string[]} */
  const pressed = selected?.at === event.at && first.size > 0 ? selected.steps : [];
  const chosen = pressed.length === 0 && isImplied ? ways : pressed;
  const choose = (/** @type {string[]} */ steps) => select({ at: event.at, steps });

  /** A step goes on from the selection if it can. Otherwise it undoes or replaces an earlier one. */
  function press(/** @type {string} */ step) {
    for (let kept = chosen.length; kept >= 0; kept--) {
      if (chosen[kept] === step) return choose(chosen.slice(0, kept));
      const steps = [...chosen.slice(0, kept), step];
      const [option] = beginningWith(steps);
      if (option) return option.steps.length > steps.length ? choose(steps) : play(option.command);
    }
    choose(chosen.filter((it) => !isSquare(it)));
  }

  const isLast = chosen.length > 0 && beginningWith(chosen)[0]?.steps.length === chosen.length + 1;
  return { chosen, next: after(chosen), first, isLast, press };
}
