// The exports of a real-time game's `game.js`, which `../real-time.d.ts` describes.

import { Rules } from "../runtime/rules.js";
import { RepriseError } from "./error.js";
import { completeHeader } from "./header.js";
import { libm } from "./libm.js";
import { loop } from "./loop.js";
import { Recorder } from "./recorder.js";
import { resumeLog } from "./resume.js";
import { resumeSession, startSession } from "./sessions.js";

/** @import { SessionOptions } from "../real-time.js" */
/** @import { Bundle } from "../runtime/rules.js" */
/** @import { Description } from "./client.js" */

/**
 * @param {Bundle} bundle
 * @param {Description & {content: string}} game
 */
export function exportClient(bundle, game) {
  /** @param {unknown} header */
  const record = (header) =>
    new Recorder(completeHeader(header, game), () => new Rules(bundle, libm));
  /** @param {string} log */
  const resume = (log) => resumeLog(log, record, (run, event) => run.restore(event));

  const { name, version, content } = game;
  const client = { name, version, content, record, resume, RepriseError };
  return {
    ...client,
    loop,
    startSession: (/** @type {SessionOptions} */ options) => startSession(client, options),
    resumeSession: (/** @type {{player?: string}} */ options) => resumeSession(client, options),
  };
}
