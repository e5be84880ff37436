// The result screen: the player's rating, the receipt, and buttons to play again.

import { h } from "reprise/dom.js";
import { assuranceBadge, verdictBadge } from "reprise/masthead.js";
import { counted, spaced, titled } from "reprise/words.js";

/** @import { Live } from "./live.js" */
/** @import { PlaySession } from "./session.js" */

/**
 * @param {PlaySession} session
 * @param {Live} live
 * @param {() => void} watch Opens the replay
 */
export function resultScreen(session, { run, summary }, watch) {
  const { ladder, receipt } = session.result ?? {};
  const { setup } = session.saved;
  return h(
    "div.result-screen",
    null,
    summary.status === "forfeited" &&
      h("p.notice.warn", null, `The referee's reason: ${spaced(summary.forfeit.reason)}.`),
    ladder &&
      h(
        "p",
        null,
        "Your rating is now ",
        h("b", { "data-rating": true }, ladder.rating),
        ` (${titled(ladder.league)}), after ${counted(ladder.finished + ladder.abandoned, "run")}.`,
      ),
    h(
      "div.chips",
      null,
      session.mayOpen && [
        h("button.primary", { onclick: () => session.open(setup) }, "Play again"),
        h("button", { onclick: () => session.leave() }, "Change faction"),
      ],
      h("button", { onclick: watch }, "Watch the replay"),
    ),
    receipt &&
      h(
        "section.receipt",
        null,
        h(
          "header.heading",
          null,
          h("h3", null, "Signed receipt"),
          h("span.chips", null, verdictBadge(summary.verdict), assuranceBadge(summary.assurance)),
        ),
        h("code", { "data-receipt": true, tabindex: 0 }, receipt),
        h(
          "div.heading",
          null,
          h("p.small.muted", null, "Check it with ", h("code", null, "reprise receipt check"), "."),
          h("button", { onclick: () => save(`${run.slice(0, 12)}.receipt`, receipt) }, "Save"),
        ),
      ),
  );
}

/**
 * @param {string} name
 * @param {string} text
 */
function save(name, text) {
  const href = `data:application/jose,${encodeURIComponent(`${text}\n`)}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
