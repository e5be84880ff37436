// What the player is to do next, in words that fit two lines of a phone.

import { kindOf, unitOf } from "./effects.js";
import { COLOURS, conditionOf, named } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */

/** @type {Record<string, string>} */
const TARGETS = {
  enemy: "a marked enemy",
  ally: "a marked ally",
  itself: "the unit itself",
  cell: "a marked cell",
};

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function prompt(scene, choices) {
  const { phase, turn, outcome } = scene.state;
  const { unit, targets } = choices;
  if (outcome) return "The match is over.";
  if (turn !== scene.player) return "Wait for your opponent. Choose any unit to read about it.";
  if (phase === "draft") return draftPrompt(scene, choices);
  if (phase === "battle") return choices.ability ? aim(scene, choices) : order(scene, choices);
  return unit && targets.length > 0
    ? `Choose a marked cell for ${named(unit)}, or another unit to place.`
    : "Choose a unit to place.";
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function draftPrompt({ content }, { unit, commands }) {
  const kind = kindOf(content, unit);
  if (commands("draft").length === 0) return "Choose a free unit, and then draft it.";
  const abilities = kind.abilities.map((/** @type {any} */ it) => named(it.name)).join(" and ");
  const role = COLOURS[kind.colour].role.toLowerCase();
  return `${named(kind.name)} (${role}) has ${abilities || "no ability"}. Draft it, or choose another.`;
}

/**
 * The prompt while an ability's target is being chosen. It has the amounts that the charges give.
 * @param {Scene} scene
 * @param {Choices} choices
 */
function aim({ content }, { unit, ability, charges }) {
  const { name, target, radius, steps } = kindOf(content, unit).abilities.find(
    (/** @type {any} */ it) => it.name === ability,
  );
  const amounts = steps.map(
    (/** @type {any} */ { does, power, per_charge }) => `${does} ${power + per_charge * charges}`,
  );
  const area = radius > 0 ? `, radius ${radius}` : "";
  return `${named(name)}: ${amounts.join(", ")}${area}. Choose ${TARGETS[target]}.`;
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function order({ state, content }, { unit: name, commands }) {
  const unit = unitOf(state, name);
  if (!unit || commands("finish").length === 0) return "Choose one of your units, or end the turn.";
  const offers = Object.entries({
    move: "a cell to move to",
    attack: "an enemy to attack",
    use: "an ability",
  }).flatMap(([kind, words]) => (commands(kind).length > 0 ? [words] : []));
  const called = named(unit.unit);
  if (offers.length === 0) return `${called} can do no more. Choose another unit, or end the turn.`;
  const needs = conditionOf(kindOf(content, name)).toLowerCase();
  const lack = !unit.condition && !unit.acted ? ` Abilities need: ${needs}.` : "";
  return `${called}: choose ${offers.join(", or ")}.${lack}`;
}
