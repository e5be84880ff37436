// The exports of a built `game.js`, which `../client.d.ts` describes.

import { Rules } from "../runtime/rules.js";
import { RepriseError, checked, fromRules } from "./error.js";
import { completeHeader } from "./header.js";
import { libm as pinnedLibm } from "./libm.js";
import { Run } from "./run.js";

/** @import { Bundle } from "../runtime/rules.js" */
/** @import { Libm } from "../runtime/math.js" */
/** @typedef {Rules["description"]} Description */

/**
 * Evaluates the rules once. It throws if they fail to load or have the wrong shape.
 * @param {Bundle} bundle
 */
export function describeBundle(bundle) {
  try {
    return new Rules(bundle, pinnedLibm).description;
  } catch (error) {
    throw fromRules(error);
  }
}

/**
 * @param {Bundle} bundle
 * @param {Description & {content: string}} game
 * @param {Libm} libm Only the test that shows why `Math` is pinned passes another.
 */
export function exportClient(bundle, game, libm = pinnedLibm) {
  /** @param {unknown} header */
  function record(header) {
    return new Run(completeHeader(header, game), () => new Rules(bundle, libm), game.features);
  }

  /** @param {string} log */
  function resume(log) {
    const [header, ...records] = readLines(log);
    if (!header?.seed) throw new RepriseError("bad_log", "the log does not begin with a header");
    const run = record(header);
    const events = records.filter(
      (line, index) => index < records.length - 1 || !("claim" in Object(line)),
    );
    for (const event of events) run.play(event);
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

  const { name, version, content } = game;
  return { name, version, content, record, resume, RepriseError };
}

/** @param {string} log @returns {any[]} */
function readLines(log) {
  if (typeof log !== "string")
    throw new RepriseError("bad_argument", "resume needs the text from toJsonl");
  const lines = log.split("\n").map((line) => line.trim());
  return checked("bad_log", () => lines.filter(Boolean).map((line) => JSON.parse(line)));
}
