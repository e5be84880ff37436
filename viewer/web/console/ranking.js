// A ladder or a leaderboard: one page of it, or the entries around the player who is searched for.

import { playerName } from "./links.js";
import { cursorOf, PAGE_SIZE, pager } from "./paging.js";
import { nothing, table } from "./parts.js";

/** @import { Column } from "./parts.js" */
/** @import { Context } from "./shell.js" */

/** @param {Context} context */
export function rankingQuery(context) {
  const player = context.field("player");
  return player ? { player } : { limit: PAGE_SIZE, cursor: cursorOf(context) };
}

/**
 * @param {Context} context
 * @param {{ entries: any[], player: object | null, next: string | null }} answer
 * @param {Column[]} columns Those after the rank
 */
export function ranking(context, { entries, player, next }, columns) {
  const wanted = context.field("player");
  if (wanted && !player) {
    const hint = "A name must be whole, and in the same case.";
    return nothing([playerName(wanted), " is not ranked here"], hint);
  }
  if (entries.length === 0 && !cursorOf(context)) {
    return nothing("Nobody is ranked", "A player is listed once a run of theirs has counted.");
  }
  const mark = (/** @type {any} */ it) => ({ "aria-current": it.player === wanted });
  return [
    table([["Rank", (it) => it.rank, "rank"], ...columns], entries, mark),
    !wanted && pager(context, next, ["Higher", "Lower"]),
  ];
}
