// Ships and equipment, as every screen shows them. Each can be selected.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { spaced } from "reprise/words.js";
import { selecting, target } from "./controls.js";
import { sign, silhouette } from "./glyphs.js";
import { shipName, signed, titleOf } from "./names.js";

/** @import { Child, Props } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/** @import { Selection } from "./controls.js" */

/**
 * The stats of a weapon, a piece of equipment or a mod, as names and values.
 * @param {any} content
 * @param {any} entry The item's definition in the game's content
 * @returns {[string, string][]}
 */
export function figures(content, entry) {
  const stats = Object.entries(entry?.stats ?? {}).filter(([, amount]) => amount !== 0);
  // Only a weapon has a reload. Its stats are its own, and anything else adds to its ship's.
  const reload = content?.reloads[entry?.kind];
  /** @type {[string, string][]} */
  const all = stats.map(([name, amount]) => [name, reload ? String(amount) : signed(amount)]);
  if (reload) return [...all, ["reload", String(reload)]];
  return entry?.heal ? [...all, ["restores", `${entry.heal}%`]] : all;
}

/**
 * The same as a phrase, such as `firepower 12, accuracy 80`.
 * @param {any} content
 * @param {any} entry
 */
export function figureWords(content, entry) {
  return figures(content, entry)
    .map((figure) => figure.join(" "))
    .join(", ");
}

/** @param {{ tier: number }} entry */
export function tier({ tier }) {
  return h("abbr.tier", { title: `Tier ${tier}` }, `T${tier}`);
}

/**
 * A piece of equipment. A press selects it, unless `props` make it a target.
 * @param {Scene} scene
 * @param {string} name
 * @param {Pick<Selection, "ship" | "slot">} [place]
 * @param {Props | false} [props]
 */
export function piece(scene, name, place, props) {
  const entry = scene.content?.equipment[name];
  return h(
    "button.piece",
    { ...selecting(scene, { kind: "item", id: name, ...place }), ...props, "data-item": name },
    sign(entry?.kind),
    h("span", null, titleOf(scene.content, "equipment", name)),
    entry && tier(entry),
  );
}

/**
 * A ship's slot, which is a target while a spare piece that it takes is selected.
 * @param {Scene} scene
 * @param {any} ship
 * @param {number} at
 * @param {boolean} isFiring
 */
function slot(scene, ship, at, isFiring) {
  const { selected } = scene;
  const place = { ship: ship.number, slot: at };
  const isSpareSelected = selected?.kind === "item" && selected.ship === null;
  const fit = isSpareSelected && target(scene, "fit", { ...place, item: selected.id });
  const props = { ...fit, class: isFiring && "active", "data-slot": at };
  if (ship.equipment[at]) return piece(scene, ship.equipment[at], place, props);
  const choice = scene.isLive && selecting(scene, { kind: "slot", id: ship.slots[at], ...place });
  return h(
    scene.isLive ? "button.piece.vacant" : "span.piece.vacant",
    { ...choice, ...props, title: "An empty slot", "data-item": "" },
    sign(ship.slots[at]),
    h("span", null, spaced(ship.slots[at])),
  );
}

/**
 * @param {Scene} scene
 * @param {number} ship
 * @param {string} name
 */
function mod(scene, ship, name) {
  const kind = scene.content?.mods[name]?.flaw ? "flaw" : "good";
  const title = titleOf(scene.content, "mods", name);
  return h(
    "button.piece.mod",
    { ...selecting(scene, { kind: "mod", id: name, ship }), class: kind, title, "data-mod": name },
    sign(kind),
    h("span", null, title),
  );
}

/**
 * Says whether a ship has sunk or withdrawn, can sink or cannot. Enemies always can, so that is not
 * shown for them.
 * @param {any} ship
 * @param {boolean} isFighting
 */
export function condition(ship, isFighting) {
  if (ship.sunk) return h("span.badge.condition", null, sign("sunk"), "Sunk");
  if (ship.withdrawn) return h("span.badge.warn.condition", null, sign("withdrawn"), "Withdrawn");
  if (ship.side !== 0) return null;
  if (ship.protected) return h("span.condition.muted", null, icon("shield"), "Protected");
  return h(
    "span.badge.fail.condition",
    null,
    icon("warn"),
    isFighting ? "Can sink" : "Heavy damage",
  );
}

/**
 * @param {Scene} scene
 * @param {any} ship
 * @param {{ salvo?: any[], isFlagship?: boolean }} [battle] `salvo` is this tick's effects so far
 */
export function shipCard(scene, ship, { salvo = [], isFlagship } = {}) {
  const effect = salvo.at(-1);
  const isActing = effect?.unit === ship.name;
  // If a ship has several weapons of one kind, each is shown firing in turn.
  let firing = -1;
  for (const { unit, item, target } of isActing ? salvo : []) {
    if (target && unit === ship.name && item === effect.item)
      firing = ship.equipment.indexOf(item, firing + 1);
  }
  /** @type {Child[]} */
  const slots = ship.slots.map((/** @type {string} */ _, /** @type {number} */ at) =>
    slot(scene, ship, at, at === firing),
  );
  /** @type {Child[]} */
  const mods = ship.mods.map((/** @type {string} */ name) => mod(scene, ship.number, name));
  const marks = [
    ship.sunk && "sunk",
    ship.withdrawn && "withdrawn",
    isActing && "acting",
    effect?.target === ship.name && "aimed",
  ];
  return h(
    "article.ship",
    { class: [`side-${ship.side}`, ...marks], "data-ship": ship.name },
    h(
      "button.ship-head",
      selecting(scene, { kind: "ship", id: ship.number }),
      !effect && silhouette(ship.hull, ship.side),
      h("b", null, shipName(scene.content, ship.name)),
      h("span.hp", null, h("b", null, ship.hp), ` / ${ship.max_hp}`),
      condition(ship, Boolean(effect)) ??
        (isFlagship && h("span.flagship", null, sign("flag"), "Flagship")),
      h("span.bar", null, h("i", { style: { width: `${(100 * ship.hp) / ship.max_hp}%` } })),
    ),
    h("div.pieces", null, slots),
    mods.length > 0 && h("div.pieces.mods", null, mods),
  );
}

/**
 * The line at the top of a screen.
 * @param {string} glyph
 * @param {string} title
 * @param {Record<string, string | number | undefined>} facts
 */
export function statusBar(glyph, title, facts) {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  return h("header.status", null, h("h2", null, sign(glyph), title), readings(known));
}

/** @param {[string, any][]} pairs */
export function readings(pairs) {
  const reading = (/** @type {[string, any]} */ [name, value]) =>
    h("div", null, h("dt", null, name), h("dd", { "data-reading": name }, value));
  return h("dl.readings", null, pairs.map(reading));
}
