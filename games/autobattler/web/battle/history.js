// What has happened in the battle so far, newest first.

import { h } from "reprise/dom.js";
import { printable, spaced } from "reprise/words.js";

/** @import { NumberedEffect, BattleContext } from "./context.js" */

/** These kinds are left out of the list. They are frequent, and the board already shows them. */
const MINOR = new Set([
  "offer",
  "gold",
  "rating",
  "deploy",
  "turn",
  "step",
  "engage",
  "flank",
  "resolve",
  "shred",
  "ammo",
  "aura",
  "phalanx",
]);
/**
 * The most effects in the list. A long battle has thousands, and the timeline can reach them all.
 */
const MOST = 200;

/** @param {BattleContext} context */
export function happenings(context) {
  const shown = context.past.filter(({ effect }) => !MINOR.has(effect.kind)).slice(-MOST);
  return h(
    "section.card.happenings",
    null,
    h("h3", null, "So far"),
    h(
      "ol",
      { reversed: true, tabindex: 0, "aria-label": "So far" },
      shown.reverse().map((it) => h("li", { key: it.number }, line(context, it))),
    ),
  );
}

/**
 * @param {BattleContext} context
 * @param {NumberedEffect} happening
 */
function line(context, { number, effect, text }) {
  if (effect.kind === "round") return h("h3", null, `Round ${effect.round} begins`);
  if (effect.kind !== "hit") return h("p", null, describe(context, text));
  return h(
    "button.quiet",
    {
      "data-hit": number,
      "aria-current": context.hit?.number === number,
      onclick: () => context.showHit(number),
    },
    h("span", null, named(context, effect.unit), " hits ", named(context, effect.target)),
    h("b.badge.fail", null, `−${effect.damage}`),
  );
}

/**
 * An effect's text, with the titles of units and the names of players in place of their numbers.
 * @param {BattleContext} context
 * @param {string} text
 */
function describe(context, text) {
  return text.split(/(\w+#\d+|side [01])/).map((part, index) => {
    if (index % 2 === 0) return printable(spaced(part));
    const number = Number(part.split(/[# ]/)[1]);
    return part.includes("#")
      ? named(context, number)
      : h("span.who", { class: `side-${number}` }, context.player(number));
  });
}

/**
 * A unit's title, preceded by the shape that marks its side.
 * @param {BattleContext} context
 * @param {number} id
 */
export function named(context, id) {
  const unit = context.unit(id);
  return h("span.who", { class: `side-${unit.side}`, title: `#${id}` }, context.name(unit));
}
