// One player: their ratings, runs, passes and audit trail.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { pathOf } from "../service/api.js";
import { printable, titled } from "../words.js";
import { recentActions } from "./audit.js";
import { ban, liftBan } from "./ban.js";
import { erase } from "./erase.js";
import { filters, searchFilter } from "./fields.js";
import { openFlags } from "./flags.js";
import { linkTo, playerName } from "./links.js";
import { fetchPage } from "./paging.js";
import { changeButton, downloadButton, heading, note, nothing } from "./parts.js";
import { refreshButton, section, table, time } from "./parts.js";
import { passesSection } from "./passes.js";
import { entriesTable } from "./rows.js";

/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

/** How many of the player's newest runs, and of their rejected logs, the screen shows. */
const RECENT = 5;

/** @type {Screen} */
export const playerScreen = {
  title: "Players",

  controls: (context) => filters(context, [], searchFilter(context, "name", "Find a player")),

  async content(context) {
    const name = context.field("name");
    if (!name) {
      return nothing(
        "Find a player",
        "Type their whole name, or follow it from a run or a ladder.",
      );
    }
    const [player, flags, runs, rejections, passes, actions] = await Promise.all([
      context.get(pathOf("players", name)),
      openFlags(context, name),
      recent(context, "runs", name),
      recent(context, "rejections", name),
      passesSection(context, name),
      recentActions(context, { player: name }),
    ]);
    return [
      heading(playerName(name), buttons(context, name, player.ban), refreshButton(context)),
      player.ban && banNotice(player.ban),
      flags,
      section("Ratings", null, ratings(name, player.ladders)),
      runs,
      rejections,
      passes,
      actions,
    ];
  },
};

/**
 * @param {Context} context
 * @param {string} name
 * @param {object | null} currentBan
 */
function buttons(context, name, currentBan) {
  const exportPath = pathOf("players", name, "export");
  return [
    context.may("moderate") &&
      (currentBan
        ? changeButton(context, "Lift ban", liftBan(context, name))
        : changeButton(context, "Ban", ban(context, name))),
    context.may("administer") && [
      downloadButton(context, "Export", exportPath, `player-${name}.json`),
      changeButton(context, "Erase", erase(context, name)),
    ],
  ];
}

/** @param {{ since: string, expires_at: string | null }} ban */
function banNotice({ since, expires_at }) {
  const until = expires_at ? [", until ", time(expires_at)] : ", until the ban is lifted";
  const words = h("span", null, h("b", null, "Banned"), " since ", time(since), until, ".");
  return h("p.notice.fail", null, icon("warn"), words);
}

/**
 * @param {string} player
 * @param {any[]} ladders
 */
function ratings(player, ladders) {
  const link = (/** @type {any} */ { ruleset, custody }) =>
    h(
      "a",
      { href: linkTo("ladders", { ruleset, custody, player }) },
      `${printable(titled(ruleset))}, ${custody}`,
    );
  /** @type {Column[]} */
  const columns = [
    ["Ladder", link, "main"],
    ["League", (it) => titled(it.league)],
    ["Season", (it) => it.season, "number"],
    ["Rank", (it) => it.rank ?? "unranked", "number"],
    ["Rating", (it) => h("b", null, it.rating), "number"],
    ["Finished", (it) => it.finished, "number"],
    ["Abandoned", (it) => it.abandoned, "number"],
    ["Open", (it) => it.open, "number"],
  ];
  // The service also lists the ladders that the player has never been on.
  const played = ladders.filter((it) => it.rank || it.finished || it.abandoned || it.open);
  return played.length > 0 ? table(columns, played) : note("No rated runs under this exact name.");
}

/**
 * @param {Context} context
 * @param {"runs" | "rejections"} list
 * @param {string} player
 */
async function recent(context, list, player) {
  const query = { player, order: "newest" };
  const { entries, next } = await fetchPage(context, `v1/${list}`, list, query, RECENT);
  const noun = list === "runs" ? "runs" : "rejected logs";
  const href = linkTo("runs", { list: list === "runs" ? "" : list, player });
  const none = note(next === null ? `No ${noun}.` : `None among the newest ${noun}.`);
  return section(
    titled(noun),
    (entries.length > 0 || next !== null) && h("a", { href }, `All their ${noun}`),
    entries.length > 0 ? entriesTable(list, entries) : none,
  );
}
