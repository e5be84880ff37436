// The row of buttons under the prompt, which keeps its size in every phase.

import { h } from "reprise/dom.js";
import { kindOf, unitOf } from "./effects.js";
import { chip } from "./token.js";
import { named } from "./words.js";

/** @import { CommandButton, Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Unit } from "./effects.js" */

/** @type {CommandButton[]} */
export const PAGE_BUTTONS = [
  { command: "resign", label: "Resign", question: "Resign, and lose the match?" },
  { command: "end_turn", label: "End turn", isMain: true },
];

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function actions(scene, choices) {
  const { phase } = scene.state;
  const row = phase === "draft" ? draftButton : phase === "placement" ? bench : unitButtons;
  return h("div.actions", { key: phase }, row(scene, choices));
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function draftButton({ play }, { unit, commands }) {
  const [command] = commands("draft");
  const props = { "data-action": "draft", disabled: !command, onclick: () => play(command) };
  return h("button.primary", props, command ? `Draft ${named(unit ?? "")}` : "Draft");
}

/**
 * The player's units, from which the next one to place is chosen.
 * @param {Scene} scene
 * @param {Choices} choices
 */
function bench({ state, player }, choices) {
  const button = (/** @type {Unit} */ { unit, colour, side }) =>
    h(
      "button.waiting",
      {
        "data-waiting": unit,
        "aria-pressed": unit === choices.unit,
        disabled: choices.commands("place", unit).length === 0,
        onclick: () => choices.selectUnit(unit),
      },
      chip(colour, side),
      h("small", null, named(unit)),
    );
  return state.units.filter((/** @type {Unit} */ it) => it.side === player).map(button);
}

/**
 * The selected unit's abilities, the charges to spend on one, and the end of the unit's turn.
 * @param {Scene} scene
 * @param {Choices} choices
 */
function unitButtons({ state, content, player, play }, choices) {
  const { unit, ability, charges, commands, aim } = choices;
  const uses = commands("use").map((it) => it.use);
  const isOwn = unitOf(state, unit)?.side === player;
  const abilityButton = (/** @type {{ name: string, mana: number }} */ { name, mana }) =>
    h(
      "button",
      {
        "data-ability": name,
        "aria-pressed": name === ability,
        disabled: !uses.some((it) => it.ability === name),
        onclick: () => aim(name === ability ? undefined : name),
      },
      h("b", null, named(name)),
      h("small", null, mana > 0 ? `${mana} mana` : "Free"),
    );
  const stepper = (/** @type {string} */ sign, /** @type {string} */ label, change = 0) =>
    h(
      "button",
      {
        "aria-label": label,
        disabled: !uses.some((it) => it.ability === ability && it.charges === charges + change),
        onclick: () => aim(ability, charges + change),
      },
      sign,
    );
  const banked = isOwn ? unitOf(state, unit)?.charges : 0;
  const [finish] = commands("finish");
  return [
    h("div.abilities", null, isOwn && kindOf(content, unit)?.abilities.map(abilityButton)),
    h(
      "div.stepper",
      { class: !ability && "idle" },
      stepper("−", "Spend fewer charges", -1),
      h(
        "output",
        null,
        h("b", null, ability ? `${charges}/${banked}` : banked),
        h("small", null, "charges"),
      ),
      stepper("+", "Spend more charges", 1),
    ),
    h(
      "button.finish",
      { "data-action": "finish", disabled: !finish, onclick: () => play(finish) },
      h("b", null, "Finish"),
      h("small", null, "this unit"),
    ),
  ];
}
