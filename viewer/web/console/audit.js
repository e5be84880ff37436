// The audit trail: who changed what, when and why.

import { h } from "../dom.js";
import { plain, printable, spaced, titled } from "../words.js";
import { choiceFilter, filters, searchFilter } from "./fields.js";
import { linkTo, playerLink, runLink } from "./links.js";
import { fetchPage, pager } from "./paging.js";
import { heading, note, nothing, refreshButton, section, table, time } from "./parts.js";

/** @import { Child } from "../dom.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

const FILTERS = ["player", "run", "action"];

/** The actions that the filter offers. The trail shows any other too. */
const ACTIONS = [
  "annul",
  "undo_annul",
  "ban",
  "lift_ban",
  "erase",
  "prune",
  "end_season",
  "dismiss_flag",
];

/** How many actions the screen of a player or of a run shows. */
const RECENT = 10;

/** How many items of a list in an action's details are shown. */
const MOST_ITEMS = 3;

/** @type {Column[]} */
const COLUMNS = [
  ["Action", (it) => [titled(it.action), h("small", null, `No. ${it.number}`)], "main"],
  ["What", subject, "text"],
  ["Reason", (it) => it.reason && h("bdi", null, printable(it.reason)), "text"],
  ["By", ({ by }) => [h("bdi", null, printable(by.name)), " ", h("small", null, by.role)]],
  ["When", (it) => time(it.at)],
];

/** @type {Screen} */
export const auditScreen = {
  title: "Audit trail",

  controls: (context) => [
    heading("Audit trail", refreshButton(context)),
    filters(
      context,
      FILTERS,
      searchFilter(context, "player", "Player"),
      searchFilter(context, "run", "Run", "Its id"),
      choiceFilter(context, "action", ACTIONS),
    ),
  ],

  async content(context) {
    const query = Object.fromEntries(FILTERS.map((name) => [name, context.field(name)]));
    const page = await fetchPage(context, "v1/audit", "actions", { ...query, order: "newest" });
    const none = nothing(
      FILTERS.some(context.field) ? "No actions match" : "No actions yet",
      "Each change that an operator makes is listed here, with who made it and why.",
    );
    return [
      page.entries.length > 0 ? table(COLUMNS, page.entries) : none,
      pager(context, page.next),
    ];
  },
};

/**
 * The section with the newest actions on a player or a run.
 * @param {Context} context
 * @param {{ player: string } | { run: string }} filter
 */
export async function recentActions(context, filter) {
  const query = { ...filter, order: "newest" };
  const { entries, next } = await fetchPage(context, "v1/audit", "actions", query, RECENT);
  return section(
    "Audit trail",
    next !== null && h("a", { href: linkTo("audit", filter) }, "Older actions"),
    entries.length > 0 ? table(COLUMNS, entries) : note("No actions."),
  );
}

/** @param {any} action */
function subject({ player, run, details }) {
  const lines = Object.entries(details ?? {})
    .filter(([, value]) => value !== null && value.length !== 0)
    .map(([name, value]) => h("small", null, `${printable(spaced(name))}: `, detail(value)));
  return [player && playerLink(player), player && run && " · ", run && runLink(run), lines];
}

/**
 * @param {unknown} value
 * @returns {Child}
 */
function detail(value) {
  if (Array.isArray(value)) {
    const more = value.length - MOST_ITEMS;
    const items = value.slice(0, MOST_ITEMS).map((it, index) => [index > 0 && ", ", detail(it)]);
    return [items, more > 0 && ` and ${more} more`];
  }
  const text = plain(value);
  if (/^[0-9a-f]{64}$/.test(text)) return h("code", { title: text }, text.slice(0, 12));
  const isTime = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text));
  return isTime ? time(text) : h("bdi", null, text);
}
