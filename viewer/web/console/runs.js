// The runs and the rejected logs, newest first, with their filters.

import { h } from "../dom.js";
import { isStorable } from "../masthead.js";
import { choiceFilter, filters, searchFilter } from "./fields.js";
import { challengeLink, linkWith, playerLink } from "./links.js";
import { fetchPage, pager } from "./paging.js";
import { nothing, refreshButton } from "./parts.js";
import { entriesTable } from "./rows.js";

/** @import { Page } from "./paging.js" */
/** @import { Context, Screen } from "./shell.js" */
/** @typedef {"runs" | "rejections"} List */

const TITLES = { runs: "Runs", rejections: "Rejected logs" };
const FILTERS = {
  runs: ["player", "ruleset", "verdict", "status", "challenge"],
  rejections: ["player", "ruleset", "verdict"],
};
const STATUSES = ["open", "ended", "forfeited", "voided", "annulled"];
const VERDICTS = [
  "verified",
  "stated",
  "tampered",
  "illegal_setup",
  "illegal_command",
  "diverged",
  "false_claim",
  "incomplete",
  "unauthorized",
  "unsupported",
  "malformed",
  "engine_fault",
];

/** @type {Screen} */
export const runsScreen = {
  title: "Runs",

  controls(context) {
    const current = listOf(context);
    const tab = (/** @type {List} */ list) =>
      h("a", { href: linkToList(list), "aria-current": list === current && "page" }, TITLES[list]);
    const player = context.field("player");
    const challenge = current === "runs" && context.field("challenge");
    return [
      h("nav.lists", null, tab("runs"), tab("rejections"), refreshButton(context)),
      filters(
        context,
        FILTERS[current],
        searchFilter(context, "player", "Player"),
        choiceFilter(context, "ruleset", context.rulesets),
        choiceFilter(context, "verdict", VERDICTS),
        current === "runs" && choiceFilter(context, "status", STATUSES),
      ),
      (player || challenge) &&
        h(
          "p.muted.scope",
          null,
          challenge ? ["Attempts at the challenge ", challengeLink(challenge)] : TITLES[current],
          player && [challenge ? " by " : " of ", playerLink(player)],
        ),
    ];
  },

  async content(context) {
    const list = listOf(context);
    const query = Object.fromEntries(FILTERS[list].map((name) => [name, context.field(name)]));
    const page = await fetchPage(context, `v1/${list}`, list, { ...query, order: "newest" });
    const found = page.entries.length > 0 ? entriesTable(list, page.entries) : none(context, page);
    return [found, pager(context, page.next)];
  },
};

/**
 * @param {Context} context
 * @returns {List}
 */
function listOf(context) {
  return context.field("list") === "rejections" ? "rejections" : "runs";
}

/** @param {List} list */
function linkToList(list) {
  return linkWith({ list: list === "runs" ? "" : list, page: "" });
}

/**
 * @param {Context} context
 * @param {Page} page
 */
function none(context, { next }) {
  const list = listOf(context);
  const noun = TITLES[list].toLowerCase();
  const verdict = context.field("verdict");
  if (next !== null) return nothing("Nothing so far", "The search goes on among the older ones.");
  if (context.field("page")) return nothing(`No older ${noun}`, "This is the end of the list.");
  if (list === "runs" && verdict && !isStorable(verdict)) {
    const link = h("a", { href: linkToList("rejections") }, "rejected logs");
    return nothing("No runs match", ["A log that fails is kept among the ", link, "."]);
  }
  if (context.field("player")) {
    return nothing(`No ${noun} match`, "A player's name must be whole, and in the same case.");
  }
  if (FILTERS[list].some(context.field)) return nothing(`No ${noun} match`, "Try fewer filters.");
  return nothing(`No ${noun} yet`, "They are listed here as the service takes them in.");
}
