// A ruleset's rating table, and its seasons.

import { h } from "../dom.js";
import { call, pathOf } from "../service/api.js";
import { counted, printable, titled } from "../words.js";
import { choiceFilter, filters, input, searchFilter } from "./fields.js";
import { linkWith, playerLink } from "./links.js";
import { badge, changeButton, heading, refreshButton, section, table, time } from "./parts.js";
import { ranking, rankingQuery } from "./ranking.js";

/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

/** @type {Column[]} */
const COLUMNS = [
  ["Player", (it) => playerLink(it.player), "main"],
  ["League", (it) => titled(it.league)],
  ["Rating", (it) => h("b", null, it.rating), "number"],
  ["Finished", (it) => it.finished, "number"],
  ["Abandoned", (it) => it.abandoned, "number"],
];

/** @type {Screen} */
export const laddersScreen = {
  title: "Ladders",

  controls: (context) => [
    heading("Ladders", refreshButton(context)),
    filters(
      context,
      ["player"],
      searchFilter(context, "player", "Find a player"),
      choiceFilter(context, "ruleset", context.rulesets, context.rulesets[0]),
      choiceFilter(context, "custody", ["refereed", "ticketed"], "refereed"),
    ),
  ],

  async content(context) {
    const ruleset = context.field("ruleset") || context.rulesets[0];
    const { seasons } = await context.get(pathOf("ladders", ruleset, "seasons"));
    const current = seasons.at(-1).season;
    // The season in the address may be one that only the ruleset chosen before has.
    const asked = seasons.find(
      (/** @type {any} */ it) => `${it.season}` === context.field("season"),
    );
    const season = asked?.season ?? current;
    const custody = context.field("custody") || "refereed";
    const query = { custody, season, ...rankingQuery(context) };
    const ladder = await context.get(pathOf("ladders", ruleset), query);
    return [
      section(
        season === current ? `Season ${season}` : `Final table of season ${season}`,
        h("span.muted", null, counted(ladder.total, "player")),
        ranking(context, ladder, COLUMNS),
      ),
      section(
        "Seasons",
        context.may("administer") &&
          changeButton(context, `End season ${current}`, endSeason(context, ruleset, current)),
        seasonsTable(seasons, season),
      ),
    ];
  },
};

/**
 * @param {any[]} seasons
 * @param {number} shown
 */
function seasonsTable(seasons, shown) {
  const link = (/** @type {any} */ { season }) =>
    h("a", { href: linkWith({ season, page: "" }) }, `Season ${season}`);
  /** @type {Column[]} */
  const columns = [
    ["Season", link, "main"],
    ["Started", (it) => it.started_at && time(it.started_at)],
    ["Ended", (it) => (it.ended_at ? time(it.ended_at) : badge("current", "open"))],
    ["Ratings kept", (it) => it.keep_percent !== null && `${it.keep_percent}%`, "number"],
  ];
  return table(columns, seasons.toReversed(), (it) => ({ "aria-current": it.season === shown }));
}

/**
 * @param {Context} context
 * @param {string} ruleset
 * @param {number} season
 * @returns {Change}
 */
function endSeason({ token }, ruleset, season) {
  return {
    title: `End season ${season} of ${printable(titled(ruleset))}`,
    words: "Its final tables are kept, and the next season starts at once. This cannot be undone.",
    fields: input(
      "Percent of each rating to keep",
      { name: "keep", type: "number", min: 0, max: 100, value: 0, required: true },
      "0 resets everyone to 1000. 50 pulls each rating halfway to 1000, so 1400 becomes 1200.",
    ),
    verb: "End season",
    isDestructive: true,
    async act({ keep, reason }) {
      const request = { season, keep_percent: Number(keep), reason };
      await call(token, pathOf("ladders", ruleset, "seasons"), request);
      return { done: `Season ${season} has ended.` };
    },
  };
}
