// The verdict, its reason, and the hashes behind it.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isStorable, toneOf } from "../masthead.js";
import { plain, printable, titled } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Playback } from "../playback.js" */

/** @type {Record<string, string>} */
const ASSURANCES = {
  replayed: "Nothing shows who chose the seed, or how many tries it took.",
  ticketed: "A service issued the seed, and took one continuation.",
  refereed: "A service took each command live, and withheld the seed.",
};

/**
 * A notice that says why the log is not verified, or null if it is.
 * @param {Playback} playback
 */
export function reason(playback) {
  const { report } = playback.states.replay;
  const tone = report && toneOf(report.verdict);
  if (!report || tone === "pass") return null;
  const fault = playback.states.find(String(report.at));
  const where = report.at === null ? "" : ` at event ${report.at}`;
  return h(
    "div.notice.reason",
    { class: tone, role: "status" },
    icon(tone),
    h(
      "p",
      null,
      h("b", null, titled(report.verdict), where, ": "),
      printable(report.message ?? ""),
    ),
    fault && h("button", { onclick: () => playback.seek(fault) }, "Go there"),
  );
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
  return given.length > 0 && [h("h3", null, title), h("dl.facts", null, given.map(row))];
}
