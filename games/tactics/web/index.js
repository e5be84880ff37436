// Colour tactics: the draft, the field, both sides, and what the last command did.

import { h } from "reprise/dom.js";
import { spaced, titled } from "reprise/words.js";
import { board } from "./board.js";
import { choicesOf } from "./choices.js";
import { actions, PAGE_BUTTONS } from "./controls.js";
import { latestEffects } from "./effects.js";
import { prompt } from "./prompt.js";
import { pool, roster } from "./roster.js";
import { legend, sheet } from "./sheet.js";
import { commandWords } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Match } from "./effects.js" */

const INTRODUCTION = [
  "Take turns to draft five units, and to place them on your two home rows.",
  "In your turn each unit may move once and act once. The last side standing wins.",
  "A unit's colour says where it must stand to use an ability, or to bank a charge for a stronger one.",
];

export const label = commandWords;

export function buttons() {
  return PAGE_BUTTONS;
}

export function firstSetup() {
  return {};
}

/** A match has nothing to set up, so this only introduces the game. */
export function drawSetup() {
  const steps = INTRODUCTION.map((words) => h("li", null, words));
  return h("div.tactics.setup", null, h("ol.card", null, steps), legend());
}

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  const effects = latestEffects(scene);
  const choices = choicesOf(scene);
  const near = scene.player ?? 0;
  const hasPool = view.phase === "draft" && scene.content !== null;
  const field = board(scene, effects, choices);
  return h(
    "div.tactics",
    { class: scene.isLive && "live" },
    h("div.arena", null, hasPool ? pool(scene, effects, choices) : field),
    h(
      "section.card.orders",
      { class: [view.outcome && "over", scene.legal.length > 0 && "active"] },
      status(scene),
      scene.isLive && [
        h("p.prompt", { role: "status" }, prompt(scene, choices)),
        actions(scene, choices),
      ],
    ),
    h(
      "div.panels",
      null,
      h("div.details", null, sheet(scene, choices) ?? (hasPool ? preview(field) : legend())),
      roster(scene, choices, 1 - near),
      roster(scene, choices, near),
    ),
  );
}

/** @param {import("reprise/dom.js").Child} field */
function preview(field) {
  return h("section.card.preview", null, h("h3", null, "The field"), field);
}

/** @param {Scene} scene */
function status({ state, players }) {
  /** @type {Match} */
  const { phase, round, turn, outcome } = state;
  const name = (/** @type {number} */ side) => h("bdi", null, players[side]);
  const verb = { draft: "pick", placement: "place", battle: "act" }[phase];
  const words = outcome
    ? [outcome.winner === null ? "Drawn" : [name(outcome.winner), " wins"], " by "]
    : [name(turn), ` to ${verb}`];
  return h(
    "header.standing",
    null,
    h("span.badge", null, phase === "battle" ? `Round ${round}` : titled(phase)),
    h("h2", null, words, outcome && spaced(outcome.reason)),
  );
}
