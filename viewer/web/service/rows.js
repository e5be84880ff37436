// A page of runs or of rejected logs, as a table whose rows lead to replays.

import { h } from "../dom.js";
import { icon, stroked } from "../icons.js";
import { assuranceBadge, verdictBadge } from "../masthead.js";
import { counted, printable, spaced, titled } from "../words.js";
import { GLYPHS } from "./screens.js";

/** @import { Child } from "../dom.js" */

const DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const HOUR = new Intl.DateTimeFormat("en", { timeStyle: "short", hourCycle: "h23" });

/** @type {Record<string, string>} */
const FORFEITS = {
  lapse: "Forfeit: ticket lapsed",
  deadline: "Forfeit: out of time",
  event_limit: "Forfeit: too many commands",
  rejected: "Forfeit: log rejected",
  void: "Void: counts for nobody",
};

const HEADINGS = {
  runs: ["Players", "Ruleset", "Verdict", "Result", "Opened"],
  rejections: ["Players", "Ruleset", "Verdict", "Reason", "Rejected"],
};

/**
 * @param {"runs" | "rejections"} list
 * @param {any[]} entries
 */
export function table(list, entries) {
  const headings = HEADINGS[list].map((it) => h("th", { scope: "col" }, it));
  return h(
    "table.entries",
    { class: list },
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, entries.map(list === "runs" ? run : rejection)),
  );
}

/** @param {any} entry */
function run(entry) {
  const { verdict, assurance, custody, events, challenge } = entry;
  const badges = verdict
    ? [verdictBadge(verdict), assurance && assuranceBadge(assurance)]
    : h("span.badge.open", null, stroked(GLYPHS.clock), custody === "refereed" ? "live" : "open");
  const facts = [counted(events, "event"), challenge && `challenge ${printable(challenge)}`];
  return row(entry, `#run=${entry.run}`, entry.opened_at, badges, [
    h("span", null, result(entry)),
    h("small", null, facts.filter(Boolean).join(" · ")),
  ]);
}

/** @param {any} entry */
function result({ status, forfeit, players, scores }) {
  if (status === "open") return "Not ended";
  if (forfeit) {
    const words = FORFEITS[forfeit.reason] ?? `Forfeit: ${spaced(forfeit.reason)}`;
    const who = status === "forfeited" && players.length > 1 && players[forfeit.player];
    return h("span.forfeit", null, icon("warn"), ` ${words}`, who && [" (", name(who), ")"]);
  }
  if (!scores?.length) return "Ended";
  return scores.length === 1 ? `Score ${scores[0]}` : scores.join(" : ");
}

/** @param {any} entry */
function rejection(entry) {
  const { number, kept, at, code } = entry;
  const message = printable(entry.message ?? "");
  const facts = [at !== null && `event ${at}`, code, !kept && "not kept, so no replay"];
  return row(
    entry,
    kept && `#rejection=${number}`,
    entry.rejected_at,
    verdictBadge(entry.verdict),
    [
      h("span", { title: message }, message),
      h("small", null, printable(facts.filter(Boolean).join(" · "))),
    ],
  );
}

/** @param {string} player */
function name(player) {
  return h("bdi", null, printable(player));
}

/**
 * @param {{ number: number, run: string | null, ruleset: string | null, players: string[] }} entry
 * @param {string | false} href
 * @param {string} time
 * @param {Child} badges
 * @param {Child} detail
 */
function row({ number, run, ruleset, players }, href, time, badges, detail) {
  const names = players.map((it, seat) => [seat > 0 && h("span.muted", null, " v "), name(it)]);
  const date = new Date(time);
  return h(
    "tr",
    { key: number, "data-number": number },
    h(
      "td.who",
      null,
      h(href ? "a" : "span", { href }, players.length > 0 ? names : "Unreadable log"),
      h("small", null, `No. ${number}`, run && [" · ", h("code", null, run.slice(0, 12))]),
    ),
    h("td.game", null, printable(titled(ruleset ?? "unknown"))),
    h("td.verdict", null, h("div", null, badges)),
    h("td.detail", null, detail),
    h(
      "td.when",
      null,
      h("time", { datetime: time }, DAY.format(date), " ", h("small", null, HOUR.format(date))),
    ),
  );
}
