// What the page can ask of a real-time game's rules, which run in the sandboxed frame's worker.

import { ParkedRuns } from "./parked-runs.js";
import { RustModule } from "./rust-module.js";

/** @import { Run } from "./parked-runs.js" */

/** @type {ParkedRuns | undefined} */
let runs;

/**
 * @param {{ header: any, wasm: string | null }} rules Without `wasm`, `playback.js` has been loaded
 * @param {string[]} commands
 */
export function loadLog({ header, wasm }, commands) {
  const rust = wasm === null ? undefined : new RustModule(wasm, header);
  runs = new ParkedRuns(() => rust?.open() ?? openScriptRun(header), commands);
}

/**
 * @param {number} event
 * @param {number} seat
 */
export function stretchViews(event, seat) {
  if (!runs) throw new Error("the rules could not be loaded");
  return runs.views(event, seat);
}

/**
 * @param {any} header
 * @returns {Run}
 */
function openScriptRun(header) {
  const run = /** @type {any} */ (globalThis).openRun(header);
  return {
    play: (command) => run.play(command),
    watch(command, seat) {
      /** @type {unknown[]} */
      const views = [];
      run.play(command, () => views.push(run.view(seat)));
      return views;
    },
    view: (seat) => run.view(seat),
    close() {},
  };
}
