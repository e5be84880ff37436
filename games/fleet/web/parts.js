// Ships and equipment, as every screen shows them. Each can be selected.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { spaced } from "reprise/words.js";
import { sign, silhouette } from "./glyphs.js";
import { shipName, signed, titleOf } from "./names.js";

/** @import { Scene } from "reprise/scene.js" */

/**
 * The props of a button that selects something, or deselects it if it is selected.
 * @param {Scene} scene
 * @param {"ship" | "item" | "mod" | "node"} kind
 * @param {string | number} id
 */
export function selecting({ selected, select }, kind, id) {
  const isOn = selected?.kind === kind && selected.id === id;
  return { "aria-pressed": isOn, onclick: () => select(isOn ? null : { kind, id }) };
}

/**
 * The stats of a weapon, a piece of equipment or a mod, as names and values.
 * @param {any} entry The item's definition in the game's content
 * @returns {[string, string][]}
 */
export function figures(entry) {
  const stats = Object.entries(entry?.stats ?? {}).filter(([, amount]) => amount !== 0);
  const isOwn = /_gun$|^torpedo$|^plane$/.test(entry?.kind);
  /** @type {[string, string][]} */
  const all = stats.map(([name, amount]) => [name, isOwn ? String(amount) : signed(amount)]);
  return entry?.heal ? [...all, ["restores", `${entry.heal}%`]] : all;
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @param {boolean} [isActive]
 */
export function piece(scene, name, isActive) {
  const { kind, tier } = scene.content?.equipment[name] ?? {};
  const props = { ...selecting(scene, "item", name), class: isActive && "active" };
  return h(
    "button.piece",
    { ...props, "data-item": name },
    sign(kind),
    h("span", null, titleOf(scene.content, "equipment", name)),
    tier && h("abbr.tier", { title: `Tier ${tier}` }, `T${tier}`),
  );
}

/**
 * @param {Scene} scene
 * @param {string} name
 */
function mod(scene, name) {
  const kind = scene.content?.mods[name]?.flaw ? "flaw" : "good";
  return h(
    "button.piece.mod",
    { ...selecting(scene, "mod", name), class: kind, "data-mod": name },
    sign(kind),
    h("span", null, titleOf(scene.content, "mods", name)),
  );
}

/**
 * Says whether a ship has sunk, can sink or cannot. Enemies always can, so that is not shown for
 * them.
 * @param {any} ship
 * @param {boolean} isFighting
 */
export function condition(ship, isFighting) {
  if (ship.sunk) return h("span.badge.condition", null, sign("sunk"), "Sunk");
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
  const slot = (/** @type {string | null} */ name, /** @type {number} */ at) =>
    name
      ? piece(scene, name, at === firing)
      : h(
          "span.piece.vacant",
          { title: "An empty slot", "data-item": "" },
          sign(ship.slots[at]),
          spaced(ship.slots[at]),
        );
  const marks = [
    ship.sunk && "sunk",
    isActing && "acting",
    effect?.target === ship.name && "aimed",
  ];
  return h(
    "article.ship",
    { key: ship.number, class: [`side-${ship.side}`, ...marks], "data-ship": ship.name },
    h(
      "button.ship-head",
      selecting(scene, "ship", ship.number),
      !effect && silhouette(ship.hull, ship.side),
      h("b", null, shipName(scene.content, ship.name)),
      h("span.hp", null, h("b", null, ship.hp), ` / ${ship.max_hp}`),
      condition(ship, Boolean(effect)) ??
        (isFlagship && h("span.flagship", null, sign("flag"), "Flagship")),
      h("span.bar", null, h("i", { style: { width: `${(100 * ship.hp) / ship.max_hp}%` } })),
    ),
    h(
      "div.pieces",
      null,
      ship.equipment.map(slot),
      ship.mods.map((/** @type {string} */ name) => mod(scene, name)),
    ),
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
