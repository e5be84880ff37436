// One flag: its figures, its runs side by side, and what a moderator can do about it.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { call, pathOf } from "../service/api.js";
import { sentence } from "../service/screens.js";
import { counted, plain, printable, titled } from "../words.js";
import { ban } from "./ban.js";
import { statusBadge } from "./flags.js";
import { playerLink, runLink } from "./links.js";
import { changeButton, facts, heading, note, refreshButton, section, time } from "./parts.js";
import { result, runBadges, versus } from "./rows.js";
import { annul, isAnnullable } from "./run.js";

/** @import { Problem } from "../service/api.js" */
/** @import { Change } from "./dialog.js" */
/** @import { Context, Screen } from "./shell.js" */
/** @typedef {{ events: any[], problem?: Problem }} Events */

/** How many events of each run are listed. */
const MOST_EVENTS = 300;

/** @type {Record<string, string | undefined>} */
const OTHER_TITLES = {
  copy: "The original",
  win_trading: "Their game before",
  similar_name: "The earlier player's first run",
};

/** @type {Screen} */
export const flagScreen = {
  title: "Flag",
  under: "flags",

  async content(context) {
    const flag = await context.get(pathOf("flags", context.field("id")));
    /** @type {Events[]} */
    const logs = [];
    // A moderator's key has one replay at a time.
    for (const run of flag.runs) logs.push(await eventsOf(context, run));
    const figures = Object.entries(flag.figures).map(([name, it]) => [titled(name), plain(it)]);
    const titles = ["The flagged run", OTHER_TITLES[flag.reason] ?? "The other run"];
    const side = (/** @type {any} */ run, /** @type {number} */ place) =>
      runSide(titles[place], run, logs[place], logs[1 - place]);
    return [
      heading(titled(flag.reason), buttons(context, flag), refreshButton(context)),
      h("p.notice", null, printable(flag.summary ?? "It has been erased with a player.")),
      facts({
        Status: statusBadge(flag),
        Player: flag.player && playerLink(flag.player),
        Beside: flag.other_player && playerLink(flag.other_player),
        ...(flag.reason === "similar_name" && spellings(flag)),
        Raised: time(flag.raised_at),
        Closed: flag.closed_at && time(flag.closed_at),
        ...Object.fromEntries(figures),
      }),
      h("div.side-by-side", null, flag.runs.map(side)),
    ];
  },
};

/**
 * The two names with what tells them apart made visible.
 * @param {{ player: string | null, other_player: string | null }} flag
 */
function spellings({ player, other_player }) {
  const spelt = (/** @type {string | null} */ name) =>
    name?.replace(/[^!-~]/gu, (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`);
  return {
    Spelling: player && h("code", null, spelt(player)),
    "Earlier spelling": other_player && h("code", null, spelt(other_player)),
  };
}

/**
 * @param {Context} context
 * @param {any} flag
 */
function buttons(context, { id, status, player, runs: [run] }) {
  if (status !== "open" || !context.may("moderate")) return null;
  return [
    run && isAnnullable(run) && changeButton(context, "Annul", annul(context, run.run)),
    player && changeButton(context, "Ban", ban(context, player)),
    changeButton(context, "Dismiss", dismiss(context, id)),
  ];
}

/**
 * @param {Context} context
 * @param {{ run: string }} run
 * @returns {Promise<Events>}
 */
async function eventsOf(context, { run }) {
  try {
    const { events } = await context.get(pathOf("runs", run, "replay"));
    return { events: events.slice(1) };
  } catch (error) {
    const problem = /** @type {Problem} */ (error);
    if (!["withheld", "log_removed"].includes(problem.code)) throw problem;
    return { events: [], problem };
  }
}

/**
 * @param {string} title
 * @param {any} run
 * @param {Events} own
 * @param {Events | undefined} other
 */
function runSide(title, run, { events, problem }, other) {
  const others = new Set(other?.events.map((event) => event.hash).filter(Boolean));
  const row = (/** @type {any} */ { hash, action }) =>
    h(others.has(hash) ? "li.shared" : "li", null, plain(action.command ?? action));
  const more = events.length - MOST_EVENTS;
  return section(
    title,
    !problem && h("a.button", { href: `#run=${run.run}` }, icon("play"), "Replay"),
    facts({
      Run: runLink(run.run),
      Players: versus(run.players, playerLink),
      Verdict: h("span.badges", null, runBadges(run)),
      Result: result(run),
      Ended: run.accepted_at && time(run.accepted_at),
    }),
    problem && note(sentence(problem)),
    events.some((event) => others.has(event.hash)) &&
      h("p.muted", null, "A marked event leads to a state that both runs have."),
    events.length > 0 && h("ol.card.commands-of-run", null, events.slice(0, MOST_EVENTS).map(row)),
    more > 0 && h("p.muted", null, `The replay has ${counted(more, "more event")}.`),
  );
}

/**
 * @param {Context} context
 * @param {string} id
 * @returns {Change}
 */
function dismiss({ token }, id) {
  return {
    title: "Dismiss this flag",
    words: "It leaves the queue, and nothing happens to the player.",
    verb: "Dismiss",
    async act({ reason }) {
      await call(token, pathOf("flags", id, "dismiss"), { reason });
      return { done: "The flag is closed." };
    },
  };
}
