// The drawing code of the autobattler and the duel.

import { titled } from "reprise/words.js";
import * as battle from "./battle/index.js";
import * as picture from "./picture.js";
import { spellOf, unitOf } from "./screens/catalogue.js";
import { duelButtons } from "./screens/duel.js";
import { runButtons } from "./screens/run.js";
import * as setup from "./setup/index.js";

/** @import { DecodedEvent } from "reprise/states.js" */

export const draw = picture.draw;
export const effectDuration = battle.effectDuration;
export const drawSetup = setup.drawSetup;
export const firstSetup = setup.firstSetup;
export const setupProblem = setup.setupProblem;

/**
 * @param {any} _view
 * @param {import("reprise/scene.js").Scene} scene
 */
export function buttons(_view, scene) {
  return picture.isDuel(scene) ? duelButtons(scene) : runButtons(scene);
}

/**
 * @param {DecodedEvent} event
 * @param {DecodedEvent | undefined} before
 * @param {any} content
 */
export function label({ action }, before, content) {
  const command = action?.command;
  const was = before?.state;
  if (!command || !was || !content) return undefined;
  const [verb, it] = typeof command === "string" ? [command, {}] : Object.entries(command)[0];
  const cards = [was.offer, was.hand, was.field].flatMap((cards) => cards ?? []);
  const card = cards.find(({ card }) => card === it.card);
  const unit = unitOf(content, card?.unit ?? it.unit)?.title;
  const spell = was.spells?.[it.slot] && spellOf(content, was.spells[it.slot].spell).title;
  const number = was.wins + was.losses + 1;
  switch (verb) {
    case "pick":
    case "buy":
    case "sell":
      return unit && `${titled(verb)} ${unit}`;
    case "place":
      return unit && `${card?.x === undefined ? "Place" : "Move"} ${unit} at ${it.x}, ${it.y}`;
    case "upgrade":
      return unit && `Upgrade ${unit} to tier ${card.tier + 1}`;
    case "time_spell":
      return spell && `Cast ${spell} ${it.timing}`;
    case "swap_spell":
      return spell && `Swap ${spell} for ${spellOf(content, was.shop.spell).title}`;
    case "fight":
      return `Fight battle ${number}`;
    case "assign":
      return `Battle ${number}, against ${it.opponent ? "another player's team" : "a bot"}`;
    case "lock":
      return "Lock in";
    default:
      return titled(verb);
  }
}
