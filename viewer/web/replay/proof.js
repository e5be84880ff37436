// The verdict, its reason, and the hashes behind it.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isStorable, toneOf } from "../masthead.js";
import { plain, printable, titled } from "../words.js";
import { eventWords } from "./timeline.js";

/** @import { Child } from "../dom.js" */
/** @import { Playback } from "../playback.js" */

/** @type {Record<string, string>} */
const ASSURANCES = {
  replayed: "Nothing shows who chose the seed, or how many tries it took.",
  ticketed: "A service issued the seed, and took one continuation.",
  refereed: "A service took each command live, and withheld the seed.",
};

/** Where a log was changed, if its chain is broken although every event fits. */
const NO_EVENT_FAILS =
  "No event fails, so look first at the header: the players, seed, setup and labels. " +
  "Otherwise the seal was edited, or events were replaced together with their states.";

/**
 * A notice that says why the log is not verified, or null if it is.
 * @param {Playback} playback
 * @param {() => void} showHeader
 */
export function reason(playback, showHeader) {
  const { states } = playback;
  const { report, players } = states.replay;
  const tone = report && toneOf(report.verdict);
  if (!report || tone === "pass") return null;
  const fault = states.find(String(report.at));
  const event = fault && states.event(fault.at);
  const where = report.at === null ? "" : ` at event ${report.at}`;
  const suspectsHeader = isHeaderSuspect(report);
  return h(
    "div.notice.reason",
    { class: tone, role: "status" },
    icon(tone),
    h(
      "p",
      null,
      h("b", null, titled(report.verdict), where, ": "),
      withNames(report.message ?? "", players),
      event?.action && h("span.detail", null, "The event: ", eventWords(playback, event)),
      suspectsHeader && h("span.detail", null, NO_EVENT_FAILS),
    ),
    fault && h("button", { onclick: () => playback.seek(fault) }, "Go there"),
    suspectsHeader && h("button", { onclick: showHeader }, "Show the header"),
  );
}

/** @param {any} report */
export function isHeaderSuspect(report) {
  return report?.code === "head_mismatch" && report.at === null;
}

/**
 * The verifier calls a player by their seat, and the page by their name.
 * @param {string} message
 * @param {string[]} players
 */
function withNames(message, players) {
  return message.split(/\b(player \d+)\b/).map((part, index) => {
    const name = index % 2 === 1 ? players[Number(part.slice("player ".length))] : undefined;
    return name === undefined ? printable(part) : h("bdi", null, printable(name));
  });
}

export function openNotice() {
  const words = "the player has the ticket, and has not submitted a log yet.";
  const text = h("p", null, h("b", null, "Open: "), words);
  return h("div.notice.reason.open", { role: "status" }, icon("clock"), text);
}

export function annulledNotice() {
  const words = "an operator has ruled that this run counts for nobody.";
  const text = h("p", null, h("b", null, "Annulled: "), words);
  return h("div.notice.reason.warn", { role: "status" }, icon("warn"), text);
}

/**
 * @param {Playback} playback
 * @param {boolean} isOpen Whether the run is still waiting for its log
 */
export function proof({ states, moment }, isOpen) {
  const { report, ...replay } = states.replay;
  const event = states.event(moment.at);
  // A failing log keeps its claim on show, because the claim may be what is wrong with it.
  const isVoid = states.isVoid && report && isStorable(report.verdict);
  return h(
    "div.proof",
    null,
    report
      ? facts("Verdict", {
          Verdict: isOpen ? "None yet" : report.verdict,
          Cause: !isOpen && report.code,
          Assurance: `${report.assurance}. ${ASSURANCES[report.assurance] ?? ""}`,
          Unproved: report.unproved.join(", "),
          Outcome: isVoid ? "Void" : report.outcome && plain(report.outcome),
          Claim: !isVoid && replay.claim !== null && plain(replay.claim),
          "False fields": printable(report.fields.join(", ")),
          Scores: report.scores?.join(", "),
        })
      : h("p.muted", null, "A player's view has no seed, state hashes or verdict."),
    event &&
      facts(`After event ${event.at}`, {
        State: hash(event.hash, "state"),
        "The log's state": hash(event.recorded, "recorded"),
        Head: hash(event.head, "head"),
      }),
    facts("Run", {
      Id: hash(replay.run, "run"),
      Players: replay.players.map(printable).join(", "),
      "Last head": hash(report?.head, "last"),
      Seed: hash(replay.seed, "seed"),
      Rules: replay.ruleset && printable(`${replay.ruleset} ${report?.rules_version ?? ""}`),
      Content: hash(replay.content, "content"),
      Setup: report?.setup && plain(report.setup),
      Challenge: report?.challenge && printable(report.challenge),
    }),
    report && facts("Labels", report.labels, printable),
  );
}

/**
 * @param {string | null | undefined} hex
 * @param {string} kind
 */
function hash(hex, kind) {
  return hex && h("code", { "data-hash": kind }, hex);
}

/**
 * @param {string} title
 * @param {Record<string, any>} rows
 * @param {(value: any) => Child} show
 */
function facts(title, rows, show = (value) => value) {
  const given = Object.entries(rows).filter(([, value]) => value);
  const row = (/** @type {[string, any]} */ [name, value]) => [
    h("dt", null, printable(name)),
    h("dd", null, show(value)),
  ];
  return (
    given.length > 0 && [
      h("h3", { "data-facts": title }, title),
      h("dl.facts", null, given.map(row)),
    ]
  );
}
