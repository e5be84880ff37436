// The picture of `fleet`: a battle's frame, or else the chart, the phase and the ships.

import { h } from "reprise/dom.js";
import { battle } from "./battle.js";
import { chart } from "./chart.js";
import { choices } from "./choices.js";
import { inspector } from "./inspector.js";
import * as names from "./names.js";
import { orders } from "./orders.js";
import { statusBar } from "./parts.js";
import { phase } from "./phases.js";
import { roster } from "./roster.js";

/** @import { CommandButton, Scene } from "reprise/scene.js" */

/** @type {Record<string, number>} */
const DURATIONS = {
  battle_start: 900,
  deploy: 0,
  miss: 260,
  rescue: 900,
  sink: 900,
  withdraw: 900,
  battle_end: 1500,
};

/** @type {Record<string, string>} */
const TITLES = {
  sailing: "Under way",
  sortie: "Choosing the sortie",
  loot: "After the battle",
  event: "An event",
  dockyard: "In the dockyard",
  scrap: "A hull too many",
  ended: "The run is over",
};

export const label = names.label;

/** @param {any} effect */
export function effectDuration(effect) {
  return DURATIONS[effect.kind] ?? 400;
}

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  const isBattle = "tick" in view;
  const own = scene.isLive ? withPassingSelection(scene) : scene;
  if (scene.isLive && !isBattle && !view.outcome) {
    return h("div.fleet.live", null, voyage(own), orders(own));
  }
  // A battle and the ending have no commands, so a player sees them as in a replay.
  const watched = { ...own, isLive: false };
  return h("div.fleet", null, isBattle ? battle(watched) : voyage(watched), inspector(watched));
}

/** @returns {CommandButton[]} */
export function buttons() {
  return [
    { command: "abandon", label: "Abandon", question: "Abandoning ends the run as a defeat." },
    { command: "lock", label: "Fight", isMain: true },
  ];
}

/** Every run starts alike, so the setup is empty. */
export function firstSetup() {
  return {};
}

export function drawSetup() {
  const words =
    "Take a fleet across a branching chart, refit it between battles, and sink the boss's flagship. Every run starts with the same ships.";
  return h("p.card", null, words);
}

/**
 * A player's selection lasts until the next command, which may move or spend what was selected.
 * @param {Scene} scene
 * @returns {Scene}
 */
function withPassingSelection(scene) {
  const { selected, select, event } = scene;
  return {
    ...scene,
    selected: selected?.at === event.at ? selected : null,
    select: (selection) => select(selection && { ...selection, at: event.at }),
  };
}

/** @param {Scene} scene */
function voyage(scene) {
  const { state } = scene;
  const here = state.map.find((/** @type {any} */ node) => node.id === state.at);
  const isHome = here.kind === "port" && state.phase === "sailing";
  const facts = {
    node: here.id,
    row: here.row,
    battles: state.last_battle?.number ?? 0,
    "last grade": state.last_battle?.grade ?? "–",
    merit: state.merit,
    radar: state.radar,
  };
  const glyph = !isHome && ["sailing", "loot"].includes(state.phase) ? state.phase : here.kind;
  return [
    statusBar(glyph, isHome ? names.PLACES.port : TITLES[state.phase], facts),
    chart(scene),
    scene.isLive ? choices(scene, here) : phase(scene, here),
    roster(scene),
  ];
}
