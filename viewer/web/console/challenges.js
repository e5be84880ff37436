// The list of challenges, newest first, and the form that makes one.

import { h } from "../dom.js";
import { call } from "../service/api.js";
import { printable, titled } from "../words.js";
import { checkbox, choiceFilter, filters, input, instant } from "./fields.js";
import { optionsOf, select, textarea, VERBATIM } from "./fields.js";
import { challengeLink } from "./links.js";
import { fetchPage, pager } from "./paging.js";
import { badge, changeButton, heading, nothing, refreshButton, table, time } from "./parts.js";

/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

const FILTERS = ["status", "ruleset", "series"];

/** @type {Column[]} */
const COLUMNS = [
  ["Challenge", (it) => challengeLink(it.id), "main"],
  ["Ruleset", (it) => `${printable(titled(it.ruleset))}, ${it.custody}`],
  ["Status", challengeBadges],
  ["Opens", (it) => it.opens_at && time(it.opens_at)],
  ["Closes", (it) => time(it.closes_at)],
];

/** @type {Screen} */
export const challengesScreen = {
  title: "Challenges",

  controls: (context) => [
    heading(
      "Challenges",
      context.may("play") && changeButton(context, "New challenge", create(context)),
      refreshButton(context),
    ),
    filters(
      context,
      FILTERS,
      choiceFilter(context, "status", ["scheduled", "open", "closed"]),
      choiceFilter(context, "ruleset", context.rulesets),
    ),
    context.field("series") &&
      h("p.muted.scope", null, `The series ${printable(context.field("series"))}`),
  ],

  async content(context) {
    const query = Object.fromEntries(FILTERS.map((name) => [name, context.field(name)]));
    const { entries, next } = await fetchPage(context, "v1/challenges", "challenges", query);
    const none = nothing(
      FILTERS.some(context.field) ? "No challenges match" : "No challenges",
      "A challenge gives every player the same seed and setup, and ranks their scores.",
    );
    return [entries.length > 0 ? table(COLUMNS, entries) : none, pager(context, next)];
  },
};

/** @param {any} challenge */
export function challengeBadges({ status, repeat, public: isPublic }) {
  const tone = status === "open" ? "pass" : status === "scheduled" ? "open" : undefined;
  return h(
    "span.badges",
    null,
    badge(status, tone),
    repeat && badge(repeat),
    isPublic && badge("public"),
  );
}

/**
 * @param {Context} context
 * @returns {Change}
 */
function create({ token, rulesets }) {
  const type = "datetime-local";
  return {
    title: "New challenge",
    words: "Every player gets the same setup. The game must be for one player.",
    fields: [
      h(
        "div.pairs",
        null,
        input("Name", { name: "id", ...VERBATIM }, "Letters, digits, - and _. If empty, random."),
        input("Attempts for each player", { name: "attempts", type: "number", min: 1, value: 1 }),
        select("Ruleset", { name: "ruleset" }, optionsOf(rulesets)),
        select("Custody", { name: "custody" }, optionsOf(["refereed", "ticketed"])),
        input("Opens", { name: "opens", type }, "If empty, now."),
        input("Closes", { name: "closes", type }, "If empty, after a day, or when it repeats."),
      ),
      select("Repeat", { name: "repeat" }, [["", "Never"], ...optionsOf(["daily", "weekly"])]),
      textarea("Setup", { name: "setup", class: "mono" }, "JSON, for a game that needs one."),
      checkbox("Public: anyone can read the leaderboard, with its players' names", "public"),
      checkbox(
        "Give each attempt a seed of its own, so that none can be copied or scouted",
        "seeds",
      ),
      checkbox("Demand a pace, in a real-time game", "pace"),
    ],
    verb: "Make challenge",
    async act(values) {
      const { id } = await call(token, "v1/challenges", {
        id: values.id.trim() || undefined,
        ruleset: values.ruleset,
        custody: values.custody,
        attempts: values.attempts ? Number(values.attempts) : undefined,
        setup: setupOf(values.setup),
        opens_at: instant(values.opens),
        closes_at: instant(values.closes),
        repeat: values.repeat || undefined,
        public: "public" in values,
        seeds: "seeds" in values ? "per_attempt" : undefined,
        pace: "pace" in values ? {} : undefined,
        reason: values.reason,
      });
      return { done: `The challenge ${id} is made.` };
    },
  };
}

/** @param {string} text */
function setupOf(text) {
  try {
    return text.trim() ? JSON.parse(text, refuseRounded) : undefined;
  } catch (error) {
    throw new Error(`the setup cannot be read as JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function refuseRounded(name, value) {
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
  throw new Error(`a browser would round "${name}", which is above 2^53`);
}
