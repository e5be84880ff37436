// The panel of the current phase in a live run, where each choice is a button.

import { h } from "reprise/dom.js";
import { counted, spaced } from "reprise/words.js";
import { playing } from "./controls.js";
import { sign, silhouette } from "./glyphs.js";
import { PLACES, titleOf } from "./names.js";
import { figureWords, shipCard, tier } from "./parts.js";
import { charges, choiceWords, sortie } from "./phases.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */

/** @type {Record<string, (scene: Scene, here: any) => Child>} */
const PANELS = {
  sailing: (scene, here) => [h("h3", null, "Courses from here"), courses(scene, here)],
  sortie,
  loot,
  event: encounter,
  dockyard,
  scrap: (scene) => [
    h("h3", null, "No berth is free for this hull"),
    shipCard(scene, scene.state.newcomer),
  ],
};

/**
 * @param {Scene} scene
 * @param {any} here The fleet's node
 */
export function choices(scene, here) {
  const { phase } = scene.state;
  return h(
    "section.card.phase",
    { "data-phase": phase },
    h("div.matter", { key: phase }, PANELS[phase](scene, here)),
  );
}

/**
 * @param {Scene} scene
 * @param {any} here
 */
function courses(scene, here) {
  /** @type {(node: any) => any[]} */
  const after = ({ edges }) =>
    scene.state.map.filter((/** @type {any} */ it) => edges.includes(it.id));
  const glimpse = (/** @type {any} */ { kind }) =>
    h("span", { class: kind, role: "img", "aria-label": PLACES[kind] }, sign(kind));
  const course = (/** @type {any} */ node) =>
    h(
      "button.way",
      { ...playing(scene, "sail", { node: node.id }), class: node.kind, "data-course": node.id },
      sign(node.kind),
      h("b", null, PLACES[node.kind]),
      node.ships && counted(node.ships, "ship"),
      node.edges.length > 0 && h("span.onward", null, "then", after(node).map(glimpse)),
    );
  return h("div.courses", null, after(here).map(course));
}

/** @param {Scene} scene */
function loot(scene) {
  const { content, state } = scene;
  const offer = (/** @type {string} */ item) => {
    const entry = content.equipment[item];
    return h(
      "button.option",
      { ...playing(scene, "take", { item }), "data-option": item },
      h("b", null, sign(entry.kind), titleOf(content, "equipment", item), tier(entry)),
      h("span.muted", null, `${spaced(entry.kind)}: ${figureWords(content, entry)}`),
    );
  };
  return [
    h(
      "header",
      null,
      h("h3", null, "Loot"),
      h("button", playing(scene, "decline"), "Take nothing"),
    ),
    h("div.options", null, state.loot.map(offer)),
  ];
}

/** @param {Scene} scene */
function encounter(scene) {
  const { content, state } = scene;
  const options = Object.entries(state.event.choices).map(([choice, entry]) =>
    h(
      "button.option",
      { ...playing(scene, "choose", { choice }), "data-option": choice },
      choiceWords(choice, entry),
    ),
  );
  return [
    h("h3", null, titleOf(content, "events", state.event.name)),
    h("div.options", null, options),
  ];
}

/**
 * The services that concern one ship, piece or mod are offered once that is selected.
 * @param {Scene} scene
 * @param {any} here
 */
function dockyard(scene, here) {
  const { content, state } = scene;
  const hulls = Object.keys(content.hulls).filter((hull) => content.hulls[hull].offered);
  const order = (/** @type {string} */ hull) => {
    const { hp, slots } = content.hulls[hull];
    const title = titleOf(content, "hulls", hull);
    const label = `Order a ${title.toLowerCase()}: ${hp} hit points; slots for ${slots.map(spaced).join(", ")}`;
    return h(
      "button",
      {
        ...playing(scene, "new_hull", { hull }),
        "data-hull": hull,
        "aria-label": label,
        title: label,
      },
      silhouette(hull, 0),
      title,
      h("span.muted", null, slots.map(sign)),
    );
  };
  return h(
    "div.yard",
    null,
    h(
      "section",
      null,
      h("header", null, h("h3", null, "Order"), charges(state, here)),
      h(
        "div.wares",
        null,
        h("button", playing(scene, "new_equipment"), sign("loot"), "Random equipment"),
        hulls.map(order),
      ),
    ),
    h("section", null, h("header", null, h("h3", null, "Sail on")), courses(scene, here)),
  );
}
