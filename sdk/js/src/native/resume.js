// Continues a run from its text log.

import { RepriseError, checked } from "./error.js";

/**
 * @template {{toJsonl(): string}} Run
 * @param {string} log
 * @param {(header: unknown) => Run} record
 * @param {(run: Run, event: any) => void} play
 */
export function resumeLog(log, record, play) {
  const [header, ...records] = readLines(log);
  if (!header?.seed) throw new RepriseError("bad_log", "the log does not begin with a header");
  const run = record(header);
  const events = records.filter(
    (line, index) => index < records.length - 1 || !("claim" in Object(line)),
  );
  for (const event of events) play(run, event);
  const [, ...replayed] = readLines(run.toJsonl());
  const wrong = events.findIndex(
    ({ state }, index) => state && state.toLowerCase() !== replayed[index].state,
  );
  if (wrong >= 0) {
    throw new RepriseError(
      "state_mismatch",
      `event ${wrong + 1} of the log does not lead to its state hash`,
    );
  }
  return run;
}

/** @param {string} log @returns {any[]} */
function readLines(log) {
  if (typeof log !== "string")
    throw new RepriseError("bad_argument", "resume needs the text from toJsonl");
  const lines = log.split("\n").map((line) => line.trim());
  return checked("bad_log", () => lines.filter(Boolean).map((line) => JSON.parse(line)));
}
