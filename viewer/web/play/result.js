// The end of a run: who has won, the player's rating, and the signed receipt.

import { h } from "../dom.js";
import { assuranceBadge, verdictBadge } from "../masthead.js";
import { counted, plain, printable, spaced, titled } from "../words.js";

/** @import { LiveRun } from "./live-run.js" */

/** @param {LiveRun} live */
export function headline({ summary: { status, scores }, seat: { seat } }) {
  if (status === "voided") return "The run is void";
  if (scores?.length !== 2) return "The run is over";
  const lead = Number(scores[seat]) - Number(scores[1 - seat]);
  if (lead === 0) return "A draw";
  return lead > 0 ? "You win" : "You lose";
}

/**
 * What the run has meant for the player's rating, and why it was forfeited or is void.
 * @param {LiveRun} live
 */
export function consequences({
  summary: { status, forfeit, players, rated },
  result,
  seatsYetToBegin,
}) {
  const { ladder } = result ?? {};
  return h(
    "p.consequences",
    null,
    status === "forfeited" &&
      forfeit && [
        h("bdi", null, printable(players[forfeit.player])),
        ` forfeits: ${printable(spaced(forfeit.reason))}. `,
      ],
    status === "voided" &&
      seatsYetToBegin.length > 0 &&
      "A player's first command did not come in time. ",
    !rated && "This run changes no rating.",
    ladder && [
      "Your rating is now ",
      h("b", { "data-rating": true }, ladder.rating),
      ` (${titled(ladder.league)}), after ${counted(ladder.finished + ladder.abandoned, "run")}.`,
    ],
  );
}

/** @param {LiveRun} live */
export function resultCard({ summary, result }) {
  const { run, status, outcome, scores, players, verdict, assurance, rated } = summary;
  if (status === "voided") return null;
  const score = (/** @type {unknown} */ value, /** @type {number} */ seat) => [
    h("dt", null, h("bdi", null, printable(players[seat]))),
    h("dd", { "data-score": seat }, plain(value)),
  ];
  return h(
    "section.card.result",
    { key: "result" },
    h("h2", null, "Result"),
    h("p", { "data-outcome": true }, titled(plain(rated ? outcome : withoutRating(outcome)))),
    scores && h("section", null, h("h3", null, "Scores"), h("dl.facts", null, scores.map(score))),
    verdict && h("div.choices", null, verdictBadge(verdict), assuranceBadge(assurance)),
    result?.receipt && receipt(run, result.receipt),
  );
}

/**
 * The rules work out a change of rating even for a run to which the service applies none.
 * @param {any} outcome
 */
function withoutRating(outcome) {
  if (outcome?.rating_change === undefined) return outcome;
  return Object.fromEntries(Object.entries(outcome).filter(([name]) => name !== "rating_change"));
}

/**
 * @param {string} run
 * @param {string} text
 */
function receipt(run, text) {
  const href = `data:application/jose,${encodeURIComponent(`${text}\n`)}`;
  return h(
    "section.receipt",
    null,
    h("h3", null, "Signed receipt"),
    h("code", { "data-receipt": true, tabindex: 0 }, text),
    h("p.muted", null, "Check it with ", h("code", null, "reprise receipt check"), "."),
    h("a.button", { href, download: `${run.slice(0, 12)}.receipt` }, "Save"),
  );
}
