// The stats of the selected ship, piece of equipment, mod or node.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { sign, silhouette } from "./glyphs.js";
import { placeName, shipName, signed, titleOf } from "./names.js";
import { condition, figures, readings } from "./parts.js";
import { squadron } from "./phases.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/** @typedef {{ picture: Child, title: string, note: Child, body: Child }} Sheet */

/** @type {Record<string, (scene: Scene, id: any) => Sheet | undefined>} */
const SHEETS = { ship, item, slot, mod, node };

/** @param {Scene} scene */
export function inspector(scene) {
  const shown = sheet(scene);
  return shown && h("aside.card.inspector", { "aria-label": "Selection" }, shown);
}

/**
 * The details of the selection, or undefined if there is none.
 * @param {Scene} scene
 */
export function sheet(scene) {
  const { kind, id } = scene.selected ?? {};
  const it = SHEETS[kind]?.(scene, id);
  const close = { "aria-label": "Close", onclick: () => scene.select(null) };
  return (
    it && [
      it.picture,
      h("div.title", null, h("h2", null, it.title), h("p.muted", null, it.note)),
      h("div.body", null, it.body),
      h("button.square.quiet", close, icon("fail")),
    ]
  );
}

/**
 * @param {Scene} scene
 * @param {number} number
 */
function ship({ state, content }, number) {
  const it = [...state.ships, state.newcomer].find((ship) => ship?.number === number);
  if (!it) return;
  const { firepower, accuracy, evasion, armour, radar } = it.stats;
  const stats = {
    "hit points": `${it.hp} / ${it.max_hp}`,
    firepower: signed(firepower),
    accuracy: signed(accuracy),
    evasion,
    armour,
    radar,
  };
  return {
    picture: silhouette(it.hull, it.side),
    title: shipName(content, it.name),
    note: condition(it, "tick" in state) ?? "Enemy",
    body: readings(Object.entries(stats)),
  };
}

/**
 * @param {Scene} scene
 * @param {string} name
 */
function item({ content }, name) {
  const it = content?.equipment[name];
  return (
    it && {
      picture: sign(it.kind),
      title: titleOf(content, "equipment", name),
      note: `${titled(it.kind)}, tier ${it.tier}`,
      body: readings(figures(content, it)),
    }
  );
}

/**
 * @param {Scene} _scene
 * @param {string} kind
 */
function slot(_scene, kind) {
  return { picture: sign(kind), title: `${titled(kind)} slot`, note: "Empty", body: null };
}

/**
 * @param {Scene} scene
 * @param {string} name
 */
function mod({ content }, name) {
  const it = content?.mods[name];
  return (
    it && {
      picture: sign(it.flaw ? "flaw" : "good"),
      title: titleOf(content, "mods", name),
      note: it.flaw ? "Flaw" : "Good mod",
      body: readings(figures(content, it)),
    }
  );
}

/**
 * @param {Scene} scene
 * @param {number} id
 */
function node({ state, content }, id) {
  const it = state.map?.find((/** @type {any} */ node) => node.id === id);
  if (!it) return;
  const facts = {
    squadron: it.squadron && titleOf(content, "enemies", it.squadron),
    event: it.event && titleOf(content, "events", it.event),
    charges: it.charges,
    "leads to": it.edges.join(", "),
  };
  return {
    picture: sign(it.kind),
    title: placeName(it),
    note: `Node ${id}, row ${it.row}`,
    body: [
      readings(Object.entries(facts).filter(([, value]) => value)),
      it.ships && squadron(content, it),
    ],
  };
}
