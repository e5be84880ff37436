// Colour tactics: the draft, the field, both sides, and what the last command did.

import { h } from "reprise/dom.js";
import { spaced, titled } from "reprise/words.js";
import { board } from "./board.js";
import { latestEffects } from "./effects.js";
import { pool, roster } from "./roster.js";
import { legend, sheet } from "./sheet.js";
import { commandWords, effectWords, named } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Match } from "./effects.js" */

export const label = commandWords;

/**
 * @param {any} view
 * @param {Scene} scene
 */
export function draw(view, scene) {
  const effects = latestEffects(scene);
  const near = scene.player ?? 0;
  const hasPool = view.phase === "draft" && scene.content !== null;
  const field = board(scene, effects);
  return h(
    "div.tactics",
    null,
    h(
      "div.arena",
      null,
      status(scene),
      hasPool ? pool(scene, effects) : field,
      caption(scene, effects),
    ),
    h(
      "div.panels",
      null,
      roster(scene, 1 - near),
      roster(scene, near),
      sheet(scene) ??
        (hasPool ? h("section.card.preview", null, h("h3", null, "The field"), field) : legend()),
    ),
  );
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
    { class: outcome && "over" },
    h("span.badge", null, phase === "battle" ? `Round ${round}` : titled(phase)),
    h("h2", null, words, outcome && spaced(outcome.reason)),
  );
}

/**
 * @param {Scene} scene
 * @param {any[]} effects
 */
function caption({ event, players, effect }, effects) {
  const { action, refusal } = event;
  const by = action?.by;
  const command = commandWords(event);
  const who = typeof by === "number" && h("bdi", null, players[by] ?? `player ${by}`);
  const referee = action?.forfeit ? "declares a forfeit" : "gives a command";
  const other = action ? `The referee ${referee}` : "The match begins";
  const item = (/** @type {any} */ it, /** @type {number} */ index) => {
    const words = effectWords(it);
    const props = { "aria-current": effect === index + 1 };
    return words && h("li", props, h("b", null, named(it.unit)), " ", words);
  };
  return h(
    "section.card.caption",
    null,
    h(
      "p",
      null,
      refusal !== null && [h("span.badge.fail", null, "Refused"), " "],
      who ? [h("b", null, who), " ", command ?? "gives a command"] : other,
    ),
    h("ul", null, effects.map(item)),
  );
}
