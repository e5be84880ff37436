// The picture of `fleet`: a battle's frame, or else the chart, the phase and the ships.

import { h } from "reprise/dom.js";
import { battle } from "./battle.js";
import { chart } from "./chart.js";
import { inspector } from "./inspector.js";
import * as names from "./names.js";
import { statusBar } from "./parts.js";
import { phase } from "./phases.js";
import { roster } from "./roster.js";

/** @import { Scene } from "reprise/scene.js" */

/** @type {Record<string, number>} */
const DURATIONS = {
  battle_start: 900,
  deploy: 0,
  miss: 260,
  rescue: 900,
  sink: 900,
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
  const screen = "tick" in view ? battle(scene) : voyage(scene);
  return h("div.fleet", null, screen, inspector(scene));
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
    "last grade": state.last_battle?.grade,
    merit: state.merit,
    radar: state.radar,
  };
  const glyph = !isHome && ["sailing", "loot"].includes(state.phase) ? state.phase : here.kind;
  return [
    statusBar(glyph, isHome ? names.PLACES.port : TITLES[state.phase], facts),
    chart(scene),
    phase(scene, here),
    roster(scene),
  ];
}
