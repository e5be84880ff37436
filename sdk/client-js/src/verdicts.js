// Turns a bad verdict, which the service answers with HTTP 200, into an error.

import { LogNotJudged, LogRejected, Unavailable } from "./errors.js";

/** @import { Assurance, Report } from "./schema.js" */

/**
 * The weakest comes first.
 * @type {Assurance[]}
 */
const ASSURANCES = ["replayed", "ticketed", "refereed"];

// An honest player gets these from a cut upload, an outage, a restore or a bug of the rules.
const UNJUDGED_VERDICTS = ["unsupported", "engine_fault", "malformed", "incomplete"];
const UNJUDGED_CODES = ["ticket_lapsed", "ticket_void", "unknown_custody"];

/**
 * The assurances that meet a requirement.
 * @param {Assurance} require
 */
export function atLeast(require) {
  if (!ASSURANCES.includes(require)) {
    throw new TypeError(`\`require\` is one of ${ASSURANCES.join(", ")}, and not ${require}`);
  }
  return ASSURANCES.slice(ASSURANCES.indexOf(require));
}

/**
 * Throws unless the log is verified, with one of the accepted assurances.
 * @param {Report} report
 */
export function checkReport(report, accepted = ASSURANCES) {
  const { verdict, assurance } = report;
  if (!verdict) {
    throw new Unavailable("bad_response", "the answer has no verdict; check the service's URL");
  }
  if (verdict !== "verified") {
    const isUnjudged =
      UNJUDGED_VERDICTS.includes(verdict) || UNJUDGED_CODES.includes(report.code ?? "");
    const Kind = isUnjudged ? LogNotJudged : LogRejected;
    throw new Kind(report.code ?? verdict, `the verdict is ${verdict}: ${report.message}`, report);
  }
  if (!accepted.includes(assurance)) {
    const message = `the log is ${assurance}, and ${accepted[0]} is required`;
    throw new LogRejected("low_assurance", message, report);
  }
}
