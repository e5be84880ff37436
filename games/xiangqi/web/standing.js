// How the game stands: whose turn it is, and what that turn waits for.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { controls } from "./controls.js";
import { chip } from "./pieces.js";
import { notation, resultWords, stageWords } from "./words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @import { Choices } from "./choices.js" */

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
export function standing(scene, choices) {
  const { outcome, turn, check, fen } = scene.state;
  return h(
    "section.card.standing",
    { class: [outcome && "over", choices.first.size > 0 && "active"] },
    h(
      "header",
      null,
      !outcome && chip(turn, "king"),
      h("h2", null, outcome ? resultWords(outcome) : `${titled(turn)} to move`),
      check && !outcome && h("span.badge.fail", null, "Check"),
      outcome
        ? h("span.badge.score", null, outcome.result.replaceAll("1/2", "½").replace("-", "–"))
        : h("span.muted", null, `Move ${fen.split(" ").at(-1)}`),
    ),
    scene.isLive ? controls(scene, choices) : notes(scene),
  );
}

/** @param {Scene} scene */
function notes({ state, event }) {
  const { outcome, stage, draw_offer, repetition } = state;
  const all = [
    stage && stageWords(stage, event.overlay),
    draw_offer && `${titled(draw_offer)} offers a draw`,
    repetition && "A repetition may be claimed",
  ].filter((it) => it && !outcome);
  return h(
    "ul.tray.notes",
    null,
    notation(event) && h("li.notation", null, notation(event)),
    all.map((it) => h("li.note", null, it)),
  );
}
