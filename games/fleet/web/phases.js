// The panel of the current phase: the choice at the fleet's node, or the one just made there.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { counted, printable, titled } from "reprise/words.js";
import { selecting } from "./controls.js";
import { sign, silhouette } from "./glyphs.js";
import { commandOf, consequence, placeName, resultOf, tell, titleOf } from "./names.js";
import { figures, piece, readings, shipCard } from "./parts.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */

const SERVICES = [
  "upgrade",
  "trade",
  "new_equipment",
  "new_hull",
  "apply_mod",
  "remove_mod",
  "trade_mod",
];

/** @type {Record<string, [string, string]>} */
const ENDINGS = {
  won: ["Victory", "The boss's flagship is sunk."],
  repelled: ["Repelled", "The boss's flagship is still afloat."],
  sunk: ["Lost with all hands", "No ship is left."],
  abandoned: ["Abandoned", "The player gave up the run."],
  forfeited: ["Forfeited", "The referee ended the run."],
};

/** @type {Record<string, (scene: Scene, here: any) => Child>} */
const PANELS = {
  sailing,
  sortie,
  loot: (scene) => loot(scene, scene.state.loot, "Loot: one of three, or none"),
  event: (scene) => encounter(scene.state.event),
  dockyard,
  scrap: (scene) => [
    h("h3", null, "No berth is free: one hull must be scrapped"),
    h("div.options", null, shipCard(scene, scene.state.newcomer)),
  ],
  ended,
};

/**
 * @param {Scene} scene
 * @param {any} here The fleet's node
 */
export function phase(scene, here) {
  const end = scene.event.effects.find(({ effect }) => effect.kind === "battle_end")?.effect;
  return h(
    "section.card.phase",
    { "data-phase": scene.state.phase },
    end && debrief(scene, end),
    h("div.matter", null, PANELS[scene.state.phase](scene, here), news(scene)),
  );
}

/**
 * What the current event has done, apart from its battle.
 * @param {Scene} scene
 */
function news({ event, content, effect: shown }) {
  const end = event.effects.findIndex(({ effect }) => effect.kind === "battle_end");
  const lines = event.effects.map(({ effect }, at) => {
    const words = at > end && tell(effect, content);
    return words && h("li", { class: at + 1 === shown && "active" }, words);
  });
  return lines.some(Boolean) && h("ul.news", null, lines);
}

/**
 * @param {Scene} scene
 * @param {any} end The `battle_end` effect
 */
function debrief(scene, end) {
  return h(
    "div.debrief",
    null,
    h("b.grade", { role: "img", "aria-label": `Grade ${end.grade}` }, end.grade),
    h("p", null, h("b", null, resultOf(end)), h("span.muted", null, `at tick ${end.tick}`)),
    h("button", { onclick: () => scene.seek(1) }, icon("skip-back"), "See the battle"),
  );
}

/**
 * After an event or loot has been decided, its panel stays on show with the choice marked.
 * @param {Scene} scene
 * @param {any} here
 */
function sailing(scene, here) {
  const [[verb, fields], before] = [commandOf(scene.event), scene.before?.state];
  if (verb === "choose" && before) return encounter(before.event, fields.choice);
  if (verb === "take" && before) return loot(scene, before.loot, "Loot taken", fields.item);
  if (verb === "decline" && before) return loot(scene, before.loot, "Loot left behind", null);
  const way = (/** @type {any} */ node) =>
    h(
      "button.way",
      { ...selecting(scene, { kind: "node", id: node.id }), class: node.kind },
      sign(node.kind),
      placeName(node),
      h("span.muted", null, `node ${node.id}`),
    );
  const ahead = scene.state.map.filter((/** @type {any} */ node) => here.edges.includes(node.id));
  return [h("h3", null, "Courses from here"), h("div.pieces", null, ahead.map(way))];
}

/**
 * @param {Scene} scene
 * @param {any} here
 */
export function sortie({ content, state }, here) {
  const isMet = state.last_battle?.node === here.id;
  const name = here.squadron ? titleOf(content, "enemies", here.squadron) : "Unidentified";
  return [
    h("h3", null, `${counted(here.ships, "enemy ship")} ahead`),
    squadron(content, here),
    h(
      "p",
      null,
      h("b", null, name),
      !isMet && h("span.muted", null, " · Who they are shows when the battle starts."),
    ),
  ];
}

/**
 * The enemy ships at a combat node. If they are hidden, each is shown as unknown.
 * @param {any} content
 * @param {any} node
 */
export function squadron(content, node) {
  const designs = content?.enemies[node.squadron]?.ships ?? Array(node.ships).fill(null);
  const contact = (/** @type {any} */ design) =>
    design
      ? h("li", null, silhouette(design.hull, 1), titleOf(content, "hulls", design.hull))
      : h("li.unknown", null, h("span", null, sign("event")), "Unknown");
  return h("ul.contacts", null, designs.map(contact));
}

/**
 * @param {string} name
 * @param {string | null | undefined} answer Undefined while there is none yet
 * @param {Child[]} children
 */
function option(name, answer, ...children) {
  const isChosen = name === answer;
  return h(
    "div.option",
    { class: isChosen ? "chosen" : answer !== undefined && "passed", "data-option": name },
    children,
    isChosen && h("span.badge.pass", null, icon("pass"), "Chosen"),
  );
}

/**
 * @param {Scene} scene
 * @param {string[]} offers
 * @param {string} title
 * @param {string | null} [taken]
 */
function loot(scene, offers, title, taken) {
  const offer = (/** @type {string} */ name) =>
    option(
      name,
      taken,
      piece(scene, name),
      readings(figures(scene.content, scene.content?.equipment[name])),
    );
  return [h("h3", null, title), h("div.options", null, offers.map(offer))];
}

/**
 * @param {any} event
 * @param {string} [answer]
 */
function encounter(event, answer) {
  const choices = Object.entries(event.choices).map(([name, choice]) =>
    option(name, answer, choiceWords(name, choice)),
  );
  return [h("h3", null, printable(event.title)), h("div.options", null, choices)];
}

/**
 * An event's choice: its name, what it needs and what follows.
 * @param {string} name
 * @param {any} choice
 */
export function choiceWords(name, { radar, results }) {
  const needs = radar > 0 && h("span.badge", null, sign("radar"), `needs ${radar} radar`);
  return [
    h("b", null, printable(titled(name)), needs),
    h("span.muted", null, results.map(consequence).join(". ") || "Nothing happens", "."),
  ];
}

/**
 * @param {any} state
 * @param {any} here A dockyard
 */
export function charges(state, here) {
  return h(
    "p.charges",
    null,
    Array.from({ length: here.charges }, (_, at) =>
      h("i.pip", { class: at >= state.charges && "spent" }),
    ),
    h("b", null, `${state.charges} of ${counted(here.charges, "charge")} left`),
  );
}

/**
 * @param {Scene} scene
 * @param {any} here
 */
function dockyard({ state, event }, here) {
  const [verb] = commandOf(event);
  const service = (/** @type {string} */ name) =>
    h("li.badge", { class: name === verb && "pass" }, name === verb && icon("pass"), titled(name));
  return [
    h("h3", null, "Services"),
    charges(state, here),
    h("ul.pieces", null, SERVICES.map(service)),
  ];
}

/** @param {Scene} scene */
function ended({ state }) {
  const { ending, row, battles, merit } = state.outcome;
  const [title, cause] = ENDINGS[ending];
  return h(
    "div.ending",
    { class: ending === "won" && "won", "data-ending": ending },
    sign(ending === "won" ? "flag" : "sunk"),
    h("div", null, h("h2", null, title), h("p.muted", null, cause)),
    readings(
      Object.entries({ "row reached": row, "battles fought": battles, "final merit": merit }),
    ),
  );
}
