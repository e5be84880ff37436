// One run: its result, its seats and its audit trail. It is annulled here, and its tokens are revoked.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { call, pathOf, remove } from "../service/api.js";
import { printable, spaced, titled } from "../words.js";
import { recentActions } from "./audit.js";
import { changesPreview } from "./changes.js";
import { secret } from "./fields.js";
import { challengeLink, ERASED, playerLink, playerName } from "./links.js";
import { changeButton, facts, heading, refreshButton, section, table, time } from "./parts.js";
import { result, runBadges, versus } from "./rows.js";

/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

/** @type {Screen} */
export const runScreen = {
  title: "Run",
  under: "runs",

  async content(context) {
    const run = await context.get(pathOf("runs", context.field("id")));
    return [
      heading(
        versus(run.players, playerName),
        !run.removed && h("a.button.primary", { href: `#run=${run.run}` }, icon("play"), "Replay"),
        context.may("moderate") && [
          isAnnullable(run) && changeButton(context, "Annul", annul(context, run.run)),
          run.annulled && changeButton(context, "Undo annulment", undoAnnul(context, run.run)),
        ],
        refreshButton(context),
      ),
      notices(run),
      summary(run),
      section("Seats", null, seats(context, run)),
      await recentActions(context, { run: run.run }),
    ];
  },
};

/** @param {{ status: string, annulled: boolean }} run */
export function isAnnullable({ status, annulled }) {
  return status !== "open" && status !== "voided" && !annulled;
}

/** @param {any} run */
function notices({ annulled, removed }) {
  const cause = removed?.cause === "erasure" ? "erased with one of its players" : "pruned";
  return [
    annulled &&
      h(
        "p.notice.warn",
        null,
        icon("warn"),
        "This run is annulled. It counts for no rating or leaderboard, and supplies no opponent.",
      ),
    removed &&
      h(
        "p.notice",
        null,
        h("span", null, `Its log was ${cause} on `, time(removed.at), ". The verdict stays."),
      ),
  ];
}

/** @param {any} run */
function summary(run) {
  const labels = Object.entries(run.labels ?? {}).map(([name, value]) =>
    h("div", null, h("bdi", null, printable(name)), ": ", h("bdi", null, printable(value))),
  );
  return facts({
    Run: [`No. ${run.number} · `, h("code", { title: run.run }, run.run.slice(0, 12))],
    Rules: `${printable(titled(run.ruleset))}, version ${run.rules_version}`,
    Verdict: h("span.badges", null, runBadges(run)),
    Unproved: run.unproved.map(spaced).join(", "),
    Result: result(run),
    Events: run.events,
    Challenge: run.challenge && challengeLink(run.challenge),
    Opened: time(run.opened_at),
    Ended: run.accepted_at && time(run.accepted_at),
    Labels: labels.length > 0 && labels,
  });
}

/**
 * @param {Context} context
 * @param {any} run
 */
function seats(context, run) {
  /** @param {{ seat: number, player: string }} it */
  function buttons({ seat, player }) {
    // Only a run that the service opened has tokens.
    if (!run.custody || player === ERASED) return null;
    const path = pathOf("runs", run.run, "tokens", seat);
    return [
      context.may("play") && changeButton(context, "New token", reissue(context, path, player)),
      context.may("revoke") && changeButton(context, "Revoke token", revoke(context, path, player)),
    ];
  }
  /** @type {Column[]} */
  const columns = [
    ["Seat", (it) => it.seat, "rank"],
    ["Player", (it) => playerLink(it.player), "main"],
    ["", buttons, "actions"],
  ];
  /** @type {string[]} */
  const players = run.players;
  return table(
    columns,
    players.map((player, seat) => ({ player, seat })),
  );
}

/**
 * @param {Context} context
 * @param {string} run
 * @returns {Change}
 */
export function annul({ token }, run) {
  const path = pathOf("runs", run, "annul");
  return {
    title: "Annul this run",
    words:
      "It stops counting for anyone, and an opponent gets back what they lost. This can be undone.",
    verb: "Annul",
    isDestructive: true,
    preview: async ({ reason }) =>
      changesPreview(await call(token, path, { reason, preview: true })),
    async act({ reason }) {
      await call(token, path, { reason });
      return { done: "The run is annulled." };
    },
  };
}

/**
 * @param {Context} context
 * @param {string} run
 * @returns {Change}
 */
function undoAnnul({ token }, run) {
  return {
    title: "Undo the annulment",
    words: "The run counts again, with the rating changes and the score that it had.",
    verb: "Undo annulment",
    async act({ reason }) {
      await remove(token, pathOf("runs", run, "annul"), reason);
      return { done: "The run counts again." };
    },
  };
}

/**
 * @param {Context} context
 * @param {string} path
 * @param {string} player
 * @returns {Change}
 */
function reissue({ token }, path, player) {
  return {
    title: ["A new token for ", playerName(player)],
    words: "Their earlier token for this run stops working.",
    verb: "Issue token",
    async act({ reason }) {
      const issued = await call(token, path, { reason });
      return { done: "The seat has a new token.", shown: secret("Token", issued.token) };
    },
  };
}

/**
 * @param {Context} context
 * @param {string} path
 * @param {string} player
 * @returns {Change}
 */
function revoke({ token }, path, player) {
  return {
    title: ["Revoke the token of ", playerName(player)],
    words:
      "They cannot play or read this run until they get a new token. Its deadlines still apply.",
    verb: "Revoke",
    isDestructive: true,
    async act({ reason }) {
      await remove(token, path, reason);
      return { done: "The token is revoked." };
    },
  };
}
