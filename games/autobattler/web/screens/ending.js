// The end of a run: victory or defeat, the rating, and the team that got there.

import { h } from "reprise/dom.js";
import { voidsRun } from "reprise/states.js";
import { titled } from "reprise/words.js";
import { unitGlyph } from "../glyphs.js";
import { TIERS } from "./cards.js";
import { emblem, mark, signed, unitOf } from "./catalogue.js";

/** @import { Child } from "reprise/dom.js" */

/** @type {Record<string, [string, string]>} */
const HEADLINES = {
  won: ["Victory", "The last battle is won, and the run with it."],
  lost: ["Defeat", "That was one loss too many."],
  abandoned: ["Abandoned", "The run was given up."],
  forfeited: ["Forfeited", "The referee ended the run."],
};

/** @param {import("reprise/scene.js").Scene} scene */
export function ending({ content, event, isRated }) {
  if (voidsRun(event)) return voidEnding();
  const { state, overlay } = event;
  const { status, wins, losses, rating_change: change, reward } = state.outcome;
  const [headline, words] = HEADLINES[status];
  /** @type {(name: string, value: Child, note?: string) => Child} */
  const figure = (name, value, note) =>
    h("div", null, h("dt", null, name), h("dd", { "data-figure": name }, value), [
      note && h("dd.small.muted", null, note),
    ]);
  const member = (/** @type {any} */ { unit: id, tier }) => {
    const unit = unitOf(content, id);
    const art = h("span.art", null, emblem(unitGlyph(unit)), h("b.tier", null, TIERS[tier]));
    return h("li", { "data-tier": tier }, art, h("span.small", null, unit.title));
  };
  return h(
    "section.card.ending",
    { "data-status": status },
    h("span.laurel", null, mark(status === "won" ? "cup" : "flag")),
    h("h2", null, headline),
    h("p.muted", null, words),
    h(
      "dl.results",
      null,
      figure("Record", `${wins}–${losses}`, "wins and losses"),
      isRated && figure("Rating", signed(change), `${overlay.first_rating} → ${state.rating}`),
      isRated && figure("League", titled(state.league)),
      status === "won" && figure("Reward", reward, "points"),
    ),
    h("ul.team", { "aria-label": "The last team" }, state.field.map(member)),
  );
}

export function voidEnding() {
  return h(
    "section.card.ending",
    { "data-status": "void" },
    h("span.laurel", null, mark("flag")),
    h("h2", null, "Void"),
    h(
      "p.muted",
      null,
      "The referee ended the run without a result. It does not change the rating.",
    ),
  );
}
