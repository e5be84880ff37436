// A run's two spells with their timings, and the third spell in the shop.

import { h } from "reprise/dom.js";
import { titled } from "reprise/words.js";
import { mark, price, spellOf } from "./catalogue.js";
import { playing, pressing } from "./controls.js";
import { spellWords, timingWords } from "./glossary.js";

/** @import { Child } from "reprise/dom.js" */

/** @param {import("reprise/scene.js").Scene} scene */
export function spells(scene) {
  const { content, isLive } = scene;
  const { state, overlay } = scene.event;
  const timings = timingWords(overlay.spells_below);
  const about = (/** @type {string} */ id) => {
    const spell = spellOf(content, id);
    const title = h("strong", { title: spell.lore }, mark("spell"), " ", spell.title);
    return h("div.about", null, title, h("p.small.muted", null, spellWords(spell)));
  };
  /** @type {(it: { spell: string, timing: string }, slot: number) => Child} */
  const row = ({ spell, timing: now }, slot) => {
    const option = (/** @type {string} */ timing) => {
      const props = {
        ...pressing(playing(scene, "time_spell", { slot, timing })),
        "aria-pressed": timing === now,
        title: timings[timing],
        tabindex: !isLive && -1,
      };
      return h("button", props, titled(timing));
    };
    const group = { role: "group", "aria-label": `Timing of ${spellOf(content, spell).title}` };
    return h(
      "li",
      { "data-spell": spell, "data-timing": now },
      about(spell),
      h(
        "div.when",
        null,
        h("div.timings", group, Object.keys(timings).map(option)),
        h("p.small.muted", null, timings[now]),
      ),
    );
  };
  /** @type {(it: { spell: string }, slot: number) => Child} */
  const swap = ({ spell }, slot) =>
    h(
      "button.offer",
      pressing(playing(scene, "swap_spell", { slot })),
      `Replace ${spellOf(content, spell).title}`,
    );
  const terms = state.last_battle ? "In the shop for " : "After the first battle, for ";
  return h(
    "section",
    null,
    h("h3", null, "Spells"),
    h(
      "ul.card.spells",
      null,
      state.spells.map(row),
      h(
        "li.shop",
        null,
        about(state.shop.spell),
        h(
          "div.when",
          null,
          h("p.small", null, terms, price(state.shop.cost)),
          isLive && h("div.swaps", null, state.spells.map(swap)),
        ),
      ),
    ),
  );
}
