// What the last command did, drawn on the field.

import { arrow } from "reprise/arrow.js";
import { h } from "reprise/dom.js";
import { cellOf, unitOf } from "./effects.js";
import { token } from "./token.js";
import { named } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Locate } from "./board.js" */
/** @import { Cell } from "./effects.js" */

/**
 * A unit has room for one pop-up, so it shows the first of these kinds. The caption lists the
 * others.
 */
const POPUPS = ["damage", "heal", "status", "ability", "bank"];

/**
 * Where a unit stood before the command, or else where it stands now.
 * @param {Scene} scene
 * @param {unknown} name
 */
function origin({ before, state }, name) {
  return cellOf(unitOf(before?.state, name)) ?? cellOf(unitOf(state, name));
}

/**
 * @param {string} mark
 * @param {[number, number]} middle
 */
function patch(mark, [x, y]) {
  const box = { x: x - 47, y: y - 47, width: 94, height: 94, rx: 7 };
  return h("rect.patch", { ...box, "data-mark": mark });
}

/**
 * The marks under the units: paths of movement, targeted cells and fallen units.
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Locate} locate
 */
export function underUnits(scene, effects, locate) {
  return effects.map(({ kind, unit, at, from, to }) => {
    if (kind === "place" || kind === "ability") return patch(kind, locate(at));
    if (kind === "move" || kind === "shift") {
      return [patch("from", locate(from)), patch("to", locate(to))];
    }
    const cell = origin(scene, unit);
    const was = unitOf(scene.state, unit);
    if (!cell || !was) return null;
    if (kind === "trait") return patch(kind, locate(cell));
    if (kind === "attack") return patch("act", locate(cell));
    return (
      kind === "death" &&
      h(
        "g.fallen",
        { "data-mark": kind, transform: `translate(${locate(cell)})` },
        h("g", { transform: "translate(0 -12)" }, token(was.colour, was.side)),
        h("path.cross", { d: "M-22-34l44 44M22-34l-44 44" }),
        h("text.name", { y: 46 }, named(unit)),
      )
    );
  });
}

/**
 * Arrows, and the numbers that rise from units.
 * @param {Scene} scene
 * @param {any[]} effects
 * @param {Locate} locate
 */
export function overUnits(scene, effects, locate) {
  /** @type {(mark: string, from: Cell | undefined, to: Cell | undefined) => any} */
  const line = (mark, from, to) => {
    if (!from || !to) return null;
    const [[x, y], [u, v]] = [locate(from), locate(to)];
    const isWalk = mark === "move" || mark === "shift";
    return arrow(mark, [x, y - 12], [u, v - 12], isWalk ? 0 : 30, 32);
  };
  const arrows = effects.map(({ kind, unit, target, at, from, to }) => {
    if (kind === "attack") return line(kind, origin(scene, unit), origin(scene, target));
    return kind === "ability" ? line(kind, origin(scene, unit), at) : line(kind, from, to);
  });

  const ranked = POPUPS.flatMap((kind) => effects.filter((it) => it.kind === kind));
  const popups = ranked.map((effect) => {
    const cell = cellOf(unitOf(scene.state, effect.unit)) ?? origin(scene, effect.unit);
    if (!cell || ranked.find((it) => it.unit === effect.unit) !== effect) return null;
    const words = popupWords(effect);
    const [[x, y], wide] = [locate(cell), 18 + 10.5 * words.length];
    const left = Math.min(Math.max(x - wide / 2, 0), 800 - wide);
    const top = y - 8;
    return h(
      "g.popup",
      { "data-mark": effect.kind },
      h("rect", { x: left, y: top, width: wide, height: 26, rx: 13 }),
      h("text", { x: left + wide / 2, y: top + 19.5 }, words),
    );
  });

  if (scene.event.refusal === null) return [arrows, popups];
  const { place, move, attack, use, finish } = scene.event.action?.command ?? {};
  const asked = place ?? move ?? attack ?? use ?? finish;
  const from = origin(scene, asked?.unit);
  const to = attack ? origin(scene, attack.target) : asked?.x < 8 && asked.y < 8 ? asked : from;
  return [to && patch("refused", locate(to)), line("refused", from, to)];
}

/** @param {any} effect */
function popupWords({ kind, amount, absorbed, status, ability }) {
  if (kind === "damage") return absorbed > 0 && amount === 0 ? "shielded" : `−${amount}`;
  if (kind === "heal") return `+${amount}`;
  if (kind === "status") return status === "restore" ? `+${amount} mana` : `${status} ${amount}`;
  return kind === "bank" ? "+charge" : named(ability);
}
