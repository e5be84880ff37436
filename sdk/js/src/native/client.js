// The exports of a built `game.js`, which `../client.d.ts` describes.

import { Rules } from "../runtime/rules.js";
import { RepriseError, callRules } from "./error.js";
import { completeHeader } from "./header.js";
import { libm as pinnedLibm } from "./libm.js";
import { resumeLog } from "./resume.js";
import { Run } from "./run.js";

/** @import { Bundle } from "../runtime/rules.js" */
/** @import { Libm } from "../runtime/math.js" */
/** @typedef {Rules["description"]} Description */

/**
 * Evaluates the rules once. It throws if they fail to load or have the wrong shape.
 * @param {Bundle} bundle
 */
export function describeBundle(bundle) {
  return callRules(() => new Rules(bundle, pinnedLibm).description);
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
  const resume = (log) => resumeLog(log, record, (run, event) => run.play(event));

  const { name, version, content } = game;
  return { name, version, content, record, resume, RepriseError };
}
