// The bar over every screen of a run: leader, record, gold, budget and rating.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { titled } from "reprise/words.js";
import { mark } from "./catalogue.js";
import { abilityWords } from "./glossary.js";
import { portrait } from "./portrait.js";

/** @import { Children } from "reprise/dom.js" */
/** @import { DecodedEvent } from "reprise/states.js" */

/**
 * @param {import("reprise/scene.js").Scene} scene
 * @param {DecodedEvent} event The event whose state is shown
 */
export function statusBar({ content, isRated }, { state, overlay }) {
  const faction = content.factions[state.faction];
  const { title, passive } = faction.leaders[state.leader];
  const { spent, total } = overlay.budget;
  const number = (/** @type {string} */ stat) => h("b", { "data-stat": stat }, state[stat]);
  return h(
    "section.card.status",
    { "aria-label": "The run" },
    h(
      "div.leader",
      { "data-leader": state.leader },
      portrait(state.faction, state.leader),
      h(
        "div",
        null,
        h("h2", null, title, h("span.muted", null, ` · ${faction.title}`)),
        h("p.small", null, h("b", null, passive.title), ": ", abilityWords(content, passive)),
      ),
    ),
    gauge(["Wins ", number("wins")], slots("pass", state.wins, overlay.wins_needed)),
    gauge(["Losses ", number("losses")], slots("fail", state.losses, overlay.losses_allowed)),
    gauge("Gold", h("span.price", null, mark("gold"), number("gold"))),
    gauge(
      "Budget used",
      h("span.spent", { title: "Gold spent on the team" }, h("b", null, spent), `/${total}`),
    ),
    isRated && gauge(titled(state.league), number("rating")),
  );
}

/** @param {Children} parts A name, and what it names */
function gauge(...[name, value]) {
  return h("div.gauge", null, h("h3", null, name), value);
}

/**
 * @param {"pass" | "fail"} kind
 * @param {number} filled
 * @param {number} length
 */
function slots(kind, filled, length) {
  const slot = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    index < filled ? h("i", { class: kind }, icon(kind)) : h("i", null);
  const props = { role: "img", "aria-label": `${filled} of ${length}` };
  return h("span.slots", props, Array.from({ length }, slot));
}

/**
 * How much of a budget is spent.
 * @param {number} spent
 * @param {number} total
 * @param {string} unit
 */
export function budgetMeter(spent, total, unit) {
  const width = `${(100 * spent) / total}%`;
  return h(
    "p.budget",
    null,
    h("span.meter", null, h("i", { style: { width } })),
    h("span.small", null, h("b", null, total - spent), ` of ${total} ${unit} left`),
  );
}
