// A battle of the autobattler or the duel, at one of its effects.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { action, charge } from "./action.js";
import { CELL, BattleContext } from "./context.js";
import { ground, rulers } from "./ground.js";
import { happenings } from "./history.js";
import { hitCard } from "./hit-card.js";
import { legend } from "./legend.js";
import { banner, popups } from "./popups.js";
import { token } from "./token.js";
import { unitCard } from "./unit-card.js";

/** @import { Scene } from "reprise/scene.js" */

/**
 * How many milliseconds playback shows each kind of effect, where that differs from the default.
 * @type {Record<string, number>}
 */
const DURATIONS = {
  muster: 0,
  synergy: 0,
  aura: 0,
  phalanx: 0,
  engage: 0,
  ammo: 0,
  deploy: 60,
  turn: 90,
  resolve: 90,
  shred: 140,
  step: 170,
  flank: 170,
  heal: 200,
  round: 200,
  hit: 420,
  charge: 520,
  spell: 900,
  battle_end: 1500,
};

const LEGEND = legend();

/** @param {any} effect */
export function effectDuration(effect) {
  return effect.cause === "recovery" ? 0 : (DURATIONS[effect.kind] ?? 300);
}

/** @param {Scene} scene */
export function draw(scene) {
  const context = new BattleContext(scene);
  return h(
    "div.battle",
    null,
    h("div.arena", null, board(context), banner(context)),
    h("div.beside", null, armies(context), detail(context), happenings(context), LEGEND),
  );
}

/** @param {BattleContext} context */
function board(context) {
  const { width, height } = context.frame.board;
  const { lane, counter } = charge(context) ?? {};
  return h(
    "svg.field",
    {
      viewBox: `-18 -2 ${width * CELL + 20} ${height * CELL + 20}`,
      role: "group",
      "aria-label": "The battlefield",
      class: context.now.kind === "charge" && "shakes",
    },
    ground(context),
    rulers(context),
    h("g", { key: "lane" }, lane),
    h(
      "g",
      { key: "units" },
      context.living.map((unit) => token(context, unit)),
    ),
    action(context),
    h("g", { key: "counter" }, counter),
    popups(context),
  );
}

/** @param {BattleContext} context */
function armies(context) {
  const { round } = context.frame;
  return h(
    "section.card.armies",
    null,
    army(context, context.near),
    h("p.round", null, h("span.muted", null, "Round"), h("b", null, round)),
    army(context, 1 - context.near),
  );
}

/**
 * @param {BattleContext} context
 * @param {number} side
 */
function army(context, side) {
  const units = context.units.filter((unit) => unit.side === side);
  const [hp, full] = ["hp", "full_hp"].map((key) => units.reduce((sum, it) => sum + it[key], 0));
  const muster = context.past.find(
    ({ effect }) => effect.kind === "muster" && effect.side === side,
  );
  const { faction, leader } = muster?.effect ?? {};
  const title =
    context.scene.content?.factions?.[faction]?.leaders[leader]?.title ?? titled(leader);
  return h(
    "div.army",
    { class: `side-${side}` },
    h("b.who", null, context.player(side)),
    leader && h("span.muted", null, `${context.title("factions", faction)}, ${title}`),
    h("span.strength", null, h("span", { style: { width: `${(100 * hp) / (full || 1)}%` } })),
    h("span.muted", null, `${units.filter((it) => it.alive).length} of ${units.length}, ${hp} HP`),
  );
}

/**
 * The card of the selected unit, or else of this turn's latest hit.
 * @param {BattleContext} context
 */
function detail(context) {
  const { chosen, hit } = context;
  const unit = context.unit(chosen.unit);
  const hint = h("p.hint.muted", null, "Select a unit for its stats, or a hit for its arithmetic.");
  return h(
    "section.card.detail",
    null,
    unit ? unitCard(context, unit) : hit ? hitCard(context, hit) : hint,
  );
}
