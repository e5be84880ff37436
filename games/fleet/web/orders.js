// The panel at the foot of a live run: what to do next, the selection, and its commands. It is
// always there and has a fixed height, so that no button appears under a finger.

import { h } from "reprise/dom.js";
import { counted } from "reprise/words.js";
import { changes } from "./changes.js";
import { legalCommands } from "./controls.js";
import { sheet } from "./inspector.js";
import { titleOf } from "./names.js";
import { figureWords } from "./parts.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/** @import { Selection } from "./controls.js" */

/** @type {Record<string, string>} */
const PROMPTS = {
  sailing: "Choose a course. To refit first, select a ship or a piece.",
  sortie: "Press Fight. To refit first, select a ship or a piece.",
  loot: "Take one piece of the loot, or nothing.",
  event: "Choose how to answer.",
  dockyard:
    "Spend the charges before you sail on: order something, or select a ship, piece or mod.",
  scrap: "Select one of the seven hulls, and scrap it.",
};

/**
 * The kinds of command that each kind of selection offers, with their labels.
 * @type {Record<string, Record<string, string>>}
 */
const OFFERS = {
  item: { unfit: "Stow", upgrade: "Upgrade", trade: "Trade" },
  mod: { remove_mod: "Remove", trade_mod: "Trade" },
  ship: { scrap: "Scrap", apply_mod: "Add" },
};

/** @type {Record<string, string>} */
const NOTES = {
  unfit: "to the inventory",
  upgrade: "to the next tier",
  trade: "for a random piece",
  remove_mod: "from this ship",
  trade_mod: "for a random other",
  scrap: "and stow its equipment",
};

/** @param {Scene} scene */
export function orders(scene) {
  const shown = sheet(scene);
  const buttons = shown ? commandButtons(scene, scene.selected) : [];
  const hint = shown && selectionHint(scene, scene.selected, buttons.length > 0);
  return h(
    "aside.card.inspector.orders",
    { "aria-label": "Orders" },
    h("p.prompt", { role: "status" }, hint || phaseHint(scene)),
    shown
      ? [shown, h("div.commands", null, buttons)]
      : h(
          "ul.news",
          null,
          changes(scene).map((words) => h("li", null, words)),
        ),
  );
}

/** @param {Scene} scene */
function phaseHint({ state }) {
  if (state.phase === "dockyard" && state.charges === 0) return PROMPTS.sailing;
  const isEmpty =
    state.phase === "sortie" && !state.ships.some((/** @type {any} */ it) => it.sortie);
  return isEmpty ? "Move a ship from the reserve into the sortie." : PROMPTS[state.phase];
}

/**
 * @param {Scene} scene
 * @param {Selection} selection
 * @param {boolean} hasButtons
 */
function selectionHint(scene, { kind, id, ship, slot }, hasButtons) {
  /** @type {(command: string, fields: object) => boolean} */
  const can = (command, fields) => legalCommands(scene, command, fields).length > 0;
  if (kind === "ship" && can("swap", { ship: id })) return "To move it, choose a marked berth.";
  if (kind === "item" && ship === null && can("fit", { item: id })) {
    return "To fit it, choose a marked slot.";
  }
  if (kind === "slot" && can("fit", { ship, slot })) return "Choose a marked piece to fit here.";
  if (hasButtons) return "Choose what to do with it.";
  if (kind === "slot") return `Nothing fits it now. ${phaseHint(scene)}`;
  return kind === "item" && ship === null && `It fits nowhere now. ${phaseHint(scene)}`;
}

/**
 * @param {Scene} scene
 * @param {Selection} selection
 * @returns {Child[]}
 */
function commandButtons(scene, selection) {
  const { content, state } = scene;
  /** @type {(kind: string, label: string, command: any) => Child} */
  const button = (kind, label, command) => {
    const mod = kind === "apply_mod" ? command[kind].name : null;
    const cost = state.phase === "dockyard" && content.services[kind];
    return h(
      "button",
      { "data-target": kind, "data-offer": mod, onclick: () => scene.play(command) },
      h("b", null, label, mod && ` ${titleOf(content, "mods", mod).toLowerCase()}`),
      h(
        "span.muted",
        null,
        mod ? figureWords(content, content.mods[mod]) : NOTES[kind],
        cost && ` · ${counted(cost, "charge")}`,
      ),
    );
  };
  return Object.entries(OFFERS[selection.kind] ?? {}).flatMap(([kind, label]) =>
    legalCommands(scene, kind, fieldsOf(kind, selection)).map((it) => button(kind, label, it)),
  );
}

/**
 * The fields by which a kind of command names the selection.
 * @param {string} command
 * @param {Selection} selection
 */
function fieldsOf(command, { kind, id, ship, slot }) {
  if (kind === "ship") return { ship: id };
  if (kind === "mod") return { ship, name: id };
  return command === "unfit" ? { ship, slot } : { ship, item: id };
}
