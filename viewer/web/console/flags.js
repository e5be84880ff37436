// The queue of flags.

import { h } from "../dom.js";
import { printable, titled } from "../words.js";
import { choiceFilter, filters, searchFilter } from "./fields.js";
import { linkTo, playerLink } from "./links.js";
import { fetchPage, pager } from "./paging.js";
import { badge, heading, nothing, refreshButton, section, table, time } from "./parts.js";

/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

const FILTERS = ["status", "reason", "player"];
const REASONS = ["copy", "win_trading", "timing", "bot", "similar_name"];

/** How many flags the screen of a player shows. */
const RECENT = 5;

/** @type {Column[]} */
const COLUMNS = [
  ["Reason", (it) => h("a", { href: linkTo("flag", { id: it.id }) }, titled(it.reason)), "main"],
  ["Player", (it) => it.player && playerLink(it.player)],
  ["Beside", (it) => it.other_player && playerLink(it.other_player)],
  ["Found", (it) => printable(it.summary ?? "It has been erased with a player."), "text"],
  ["Status", statusBadge],
  ["Raised", (it) => time(it.raised_at)],
];

/** @type {Screen} */
export const flagsScreen = {
  title: "Flags",

  controls: (context) => [
    heading("Flags", refreshButton(context)),
    filters(
      context,
      FILTERS,
      searchFilter(context, "player", "Player"),
      choiceFilter(context, "reason", REASONS),
      choiceFilter(context, "status", ["open", "closed"], "open"),
    ),
  ],

  async content(context) {
    const query = Object.fromEntries(FILTERS.map((name) => [name, context.field(name)]));
    const order = query.status === "closed" ? "newest" : "oldest";
    const { entries, next } = await fetchPage(context, "v1/flags", "flags", { ...query, order });
    const none = nothing(
      FILTERS.some(context.field) ? "No flags match" : "Nothing to review",
      "A flag asks a moderator to look at a player. It changes no result by itself.",
    );
    const labels = /** @type {[string, string]} */ (["Previous", "Next"]);
    return [entries.length > 0 ? table(COLUMNS, entries) : none, pager(context, next, labels)];
  },
};

/** @param {{ status: string }} flag */
export function statusBadge({ status }) {
  return badge(status, status === "open" ? "warn" : undefined);
}

/**
 * The section with a player's open flags, if they have any.
 * @param {Context} context
 * @param {string} player
 */
export async function openFlags(context, player) {
  const { entries } = await fetchPage(context, "v1/flags", "flags", { player }, RECENT);
  const all = h("a", { href: linkTo("flags", { player }) }, "All their flags");
  return entries.length > 0 && section("Flags", all, table(COLUMNS, entries));
}
