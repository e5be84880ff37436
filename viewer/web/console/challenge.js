// One challenge with its leaderboard, for an operator and for the public.

import { h } from "../dom.js";
import { pathOf, remove } from "../service/api.js";
import { counted, plain, printable, titled } from "../words.js";
import { challengeBadges } from "./challenges.js";
import { filters, searchFilter } from "./fields.js";
import { linkTo, playerLink, playerName, runLink } from "./links.js";
import { badge, changeButton, facts, heading, nothing, refreshButton } from "./parts.js";
import { section, time } from "./parts.js";
import { ranking, rankingQuery } from "./ranking.js";

/** @import { Problem } from "../service/api.js" */
/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

/** @type {Column[]} */
const PUBLIC_COLUMNS = [
  ["Player", (it) => playerName(it.player), "main"],
  ["Ended", (it) => time(it.ended_at)],
  ["Score", (it) => h("b", null, it.score), "number"],
];

/** @type {Column[]} */
const COLUMNS = [
  ["Player", (it) => playerLink(it.player), "main"],
  ["Run", (it) => [runLink(it.run), " ", it.copy_of && badge("possible copy", "warn")]],
  ["Similarity", (it) => it.similarity?.toFixed(2), "number"],
  ...PUBLIC_COLUMNS.slice(1),
];

/** @type {Screen} */
export const challengeScreen = {
  title: "Challenge",
  under: "challenges",

  async content(context) {
    const id = context.field("id");
    const board = await fetchBoard(context, id);
    const { challenge } = board;
    const { series, setup, seed } = challenge;
    return [
      heading(
        printable(id),
        h("a.button", { href: linkTo("runs", { challenge: id }) }, "Its runs"),
        challenge.public && h("a.button", { href: `#leaderboard=${id}` }, "Public leaderboard"),
        challenge.repeat &&
          context.may("play") &&
          changeButton(context, "Stop the series", stopSeries(context, id)),
        refreshButton(context),
      ),
      facts({
        ...terms(challenge),
        Custody: titled(challenge.custody),
        Series: series && h("a", { href: linkTo("challenges", { series }) }, printable(series)),
        Setup: setup && plain(setup),
        Pace: challenge.pace && plain(challenge.pace),
        Seeds: challenge.seeds === "per_attempt" && "One for each attempt",
        Seed: seed && h("code", null, seed),
      }),
      leaderboard(context, board, COLUMNS),
    ];
  },
};

/**
 * The screen at `#leaderboard=ID`, which needs no token.
 * @type {Screen}
 */
export const publicLeaderboard = {
  title: "Leaderboard",

  async content(context) {
    const id = context.field("leaderboard");
    const board = await fetchBoard(context, id).catch((/** @type {Problem} */ problem) => {
      if (problem.status !== 401 && problem.status !== 404) throw problem;
    });
    if (!board) {
      const signIn = h("a", { href: linkTo("challenge", { id }) }, "sign in");
      return nothing("No public leaderboard has this name", ["If you have a key, ", signIn, "."]);
    }
    return [
      heading(printable(id), refreshButton(context)),
      facts(terms(board.challenge)),
      leaderboard(context, board, PUBLIC_COLUMNS),
    ];
  },
};

/**
 * @param {Context} context
 * @param {string} id
 */
async function fetchBoard(context, id) {
  return context.get(pathOf("challenges", id, "leaderboard"), rankingQuery(context));
}

/** @param {any} challenge */
function terms(challenge) {
  return {
    Status: challengeBadges(challenge),
    Ruleset: printable(titled(challenge.ruleset)),
    Opens: challenge.opens_at && time(challenge.opens_at),
    Closes: time(challenge.closes_at),
    "Attempts for each player": challenge.attempts,
  };
}

/**
 * @param {Context} context
 * @param {any} board
 * @param {Column[]} columns
 */
function leaderboard(context, board, columns) {
  return section(
    "Leaderboard",
    h("span.muted", null, counted(board.total, "player")),
    filters(context, ["player"], searchFilter(context, "player", "Find a player")),
    ranking(context, board, columns),
  );
}

/**
 * @param {Context} context
 * @param {string} id
 * @returns {Change}
 */
function stopSeries({ token }, id) {
  return {
    title: "Stop the series",
    words: "It makes no more challenges. Those that it has made go on until they close.",
    verb: "Stop the series",
    isDestructive: true,
    async act({ reason }) {
      await remove(token, pathOf("challenges", id, "repeat"), reason);
      return { done: "The series is stopped." };
    },
  };
}
