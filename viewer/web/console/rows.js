// A page of runs or of rejected logs, as a table whose rows lead to replays.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { assuranceBadge, openBadge, verdictBadge } from "../masthead.js";
import { counted, printable, spaced, titled } from "../words.js";
import { linkTo, playerName } from "./links.js";
import { badge, time } from "./parts.js";

/** @import { Child } from "../dom.js" */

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
export function entriesTable(list, entries) {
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
  const { events, challenge, removed } = entry;
  const facts = [counted(events, "event"), challenge && `challenge ${printable(challenge)}`];
  const details = linkTo("run", { id: entry.run });
  return row(entry, {
    href: removed ? details : `#run=${entry.run}`,
    details,
    when: entry.opened_at,
    badges: runBadges(entry),
    detail: [h("span", null, result(entry)), h("small", null, facts.filter(Boolean).join(" · "))],
  });
}

/** @param {any} entry A run, as the service lists it */
export function runBadges({ status, verdict, assurance, custody, annulled, removed }) {
  return [
    status === "open" && openBadge(custody),
    verdict && verdictBadge(verdict),
    assurance && assuranceBadge(assurance),
    annulled && badge("annulled", "warn"),
    removed && badge(removed.cause === "erasure" ? "log erased" : "log pruned"),
  ];
}

/** @param {any} entry A run, as the service lists it */
export function result({ status, custody, forfeit, rejection, players, scores, annulled }) {
  if (status === "open") return custody === "ticketed" ? "Waiting for its log" : "Being played";
  if (forfeit) {
    const words = FORFEITS[forfeit.reason] ?? `Forfeit: ${spaced(forfeit.reason)}`;
    const who = forfeit.reason !== "void" && players.length > 1 && players[forfeit.player];
    const text = rejection ? h("a", { href: `#rejection=${rejection}` }, words) : words;
    return h("span.forfeit", null, icon("warn"), " ", text, who && [" (", playerName(who), ")"]);
  }
  if (!scores?.length) return titled(status);
  const score = scores.length === 1 ? `Score ${scores[0]}` : scores.join(" : ");
  return annulled ? [h("s", null, score), " does not count"] : score;
}

/** @param {any} entry */
function rejection(entry) {
  const { number, kept, erased, at, code } = entry;
  const message = printable(entry.message ?? "");
  const missing = erased ? "erased, so no replay" : !kept && "not kept, so no replay";
  const facts = [at !== null && `event ${at}`, code, missing];
  return row(entry, {
    href: !missing && `#rejection=${number}`,
    when: entry.rejected_at,
    badges: verdictBadge(entry.verdict),
    detail: [
      h("span", { title: message }, message),
      h("small", null, printable(facts.filter(Boolean).join(" · "))),
    ],
  });
}

/**
 * @param {string[]} players
 * @param {(player: string) => Child} show
 */
export function versus(players, show) {
  return players.map((it, seat) => [seat > 0 && h("span.muted", null, " v "), show(it)]);
}

/**
 * @param {{ number: number, run: string | null, ruleset: string | null, players: string[], erased?: boolean }} entry
 * @param {{ href: string | false, details?: string, when: string, badges: Child, detail: Child }} parts
 */
function row({ number, run, ruleset, players, erased }, { href, details, when, badges, detail }) {
  const unnamed = erased ? "Erased log" : "Unreadable log";
  const link = { href: details, "aria-label": `Details of run ${number}` };
  return h(
    "tr",
    { key: number, "data-number": number },
    h(
      "td.who",
      null,
      h(href ? "a" : "span", { href }, players.length > 0 ? versus(players, playerName) : unnamed),
      h(
        "small",
        null,
        `No. ${number}`,
        run && [" · ", h("code", null, run.slice(0, 12))],
        details && [" · ", h("a", link, "Details")],
      ),
    ),
    h("td.game", null, printable(titled(ruleset ?? "unknown"))),
    h("td.verdict", null, h("div", null, badges)),
    h("td.detail", null, detail),
    h("td.when", null, time(when)),
  );
}
