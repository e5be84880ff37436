// A deployment zone, with the ground before it as far as the middle of the field.

import { h, pressable } from "reprise/dom.js";
import { unitGlyph } from "../glyphs.js";
import { TIERS } from "./cards.js";
import { unitOf } from "./catalogue.js";
import * as lanes from "./lanes.js";

/** @import { Card } from "./cards.js" */
/**
 * @typedef {object} Deployment
 * @property {any} content
 * @property {Card[]} cards
 * @property {{ synergies: string[], units: any[] }} formation
 * @property {Card | undefined} chosen The card whose lanes and zones are shown
 * @property {(card: Card) => void} choose
 * @property {Placing | false} [placing]
 */
/**
 * @typedef {object} Placing How a player puts the chosen card down
 * @property {(x: number, y: number) => (() => void) | undefined} act Undefined where it may not go
 * @property {number} [over] The cell that is pointed at
 * @property {(cell: number | undefined) => void} [point]
 */

const { CELL, at, tile } = lanes;

/** @param {Deployment} deployment */
export function deployment(deployment) {
  const { content, cards, formation, chosen } = deployment;
  const placing = deployment.placing || undefined;
  const { width, height, zone } = content.board;
  const rows = Math.floor(height / 2) + 1;
  /** @type {lanes.Centre} */
  const centre = (cell) => [
    ((cell % width) + 0.5) * CELL,
    (rows - Math.floor(cell / width) - 0.5) * CELL,
  ];
  const cells = Array.from({ length: width * rows }, (_, cell) => cell);
  const actOn = (/** @type {number} */ cell) =>
    placing?.act(cell % width, Math.floor(cell / width));
  const over = placing?.over !== undefined && actOn(placing.over) ? placing.over : undefined;
  const own = formation.units.find(({ cell }) => cell === chosen?.cell);
  const move = chosen?.moves?.find(({ cell }) => cell === over);
  // While the pointer is over a cell, show the lanes that the selected unit would have there.
  const units = move ? [...formation.units.filter((it) => it !== own), move] : formation.units;
  const shooter = move ?? own;
  const threatened = (move?.blocks ?? []).map((/** @type {number} */ cell) => ({
    cell,
    fire: { blocked_by: over },
  }));

  // The focus can rest on any cell, such as one that has just been played on. Enter chooses its unit.
  const restingOn = (/** @type {number} */ cell) => {
    const card = cards.find((it) => it.cell === cell);
    const unit = card && pressable(unitOf(content, card.unit).title, () => deployment.choose(card));
    return { ...unit, onclick: undefined, tabindex: -1 };
  };
  const target = (/** @type {number} */ cell) => {
    const act = actOn(cell);
    const place = { key: cell, transform: `translate(${centre(cell)})` };
    if (!act || !chosen) return placing && h("g.cell", { ...place, ...restingOn(cell) }, tile(4));
    const there = chosen.moves?.find((it) => it.cell === cell);
    const isBad = there?.blocks.length > 0 || typeof there?.fire?.blocked_by === "number";
    const row = cell < width ? "back" : "front";
    const label = `Place in the ${row} row, column ${(cell % width) + 1}`;
    const point = () => placing?.point?.(cell);
    const leave = () => placing?.point?.(undefined);
    const props = {
      ...pressable(isBad ? `${label}, where fire is blocked` : label, act),
      ...place,
      class: isBad && "bad",
      "data-target": cell,
      onmouseenter: point,
      onfocus: point,
      onmouseleave: leave,
    };
    const sign = isBad ? "M-7 7L7-7M0-10a10 10 0 100 20 10 10 0 000-20" : "M0-7V7M-7 0H7";
    return h("g.target", props, tile(4), h("path", { d: sign }));
  };
  const isUndead = chosen !== undefined && unitOf(content, chosen.unit).body === "undead";
  return h(
    "svg.ground",
    {
      viewBox: `0 0 ${width * CELL} ${rows * CELL}`,
      role: "group",
      "aria-label": "Deployment",
      "data-arrow-keys": Boolean(placing),
    },
    h(
      "g",
      null,
      cells.map((cell) => at(centre, cell, cell < width * zone ? "zone" : "open", tile())),
    ),
    h("g", null, lanes.fire(centre, shooter?.fire ? [shooter] : units)),
    h("g", null, own && !move && lanes.zones(centre, own, isUndead)),
    h("text.enemy", { x: (width * CELL) / 2, y: 14 }, "The enemy comes from here"),
    [lanes.approach, lanes.charge, lanes.links].map((draw) =>
      h(
        "g",
        null,
        units.map((unit) => draw(centre, unit)),
      ),
    ),
    h("g", null, cells.slice(0, width * zone).map(target)),
    h(
      "g",
      null,
      cards.map((card) => token(deployment, centre, card)),
    ),
    h(
      "g",
      null,
      [...units, ...threatened].map((unit) => lanes.blocked(centre, unit)),
    ),
  );
}

/**
 * @param {Deployment} deployment
 * @param {lanes.Centre} centre
 * @param {Card} card
 */
function token({ content, formation, chosen, choose }, centre, card) {
  if (card.cell === undefined) return undefined;
  const unit = unitOf(content, card.unit);
  const { phalanx } = formation.units.find(({ cell }) => cell === card.cell);
  const [x, y] = centre(card.cell);
  const props = {
    ...pressable(unit.title, () => choose(card)),
    key: card.key,
    class: phalanx?.is_full && "full",
    "aria-pressed": card === chosen,
    "data-token": card.unit,
    "data-cell": card.cell,
    "data-tier": card.tier,
    style: { translate: `${x}px ${y}px` },
  };
  /** @type {(kind: string, x: number, d: string, words: string) => any} */
  const badge = (kind, x, d, words) =>
    h(kind, { transform: `translate(${x} 18)` }, h("path", { d }), h("text", { y: 3.5 }, words));
  return h(
    "g.piece",
    props,
    h("title", null, unit.title),
    tile(0),
    h("path.facing", { d: "M-6-21l6-7 6 7z" }),
    h("circle", { r: 21 }),
    h("g", { transform: "scale(1.15) translate(-12 -12)" }, unitGlyph(unit)),
    card.tier && badge("g.rank", -17, "M-9-7H9V7H-9z", TIERS[card.tier]),
    phalanx && badge("g.ranks", 17, "M-10-8h20v9Q9 8 0 11-9 8-10 1z", `+${phalanx.armour}`),
  );
}
