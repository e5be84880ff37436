// Plays a run at its tick rate, whatever the rate of the screen.

/** @import { Loop, LoopOptions, Run } from "../real-time.js" */

/**
 * The most game time that one frame makes up for. The rest of a longer wait counts as a pause, so
 * a device that falls behind does not get ever more ticks to play.
 */
const LONGEST_FRAME_MS = 250;

/**
 * @param {Run} run
 * @param {LoopOptions} options
 * @returns {Loop}
 */
export function loop(run, { inputs, draw }) {
  /** @type {number | null} The request for the next frame, unless the loop is paused or over. */
  let request = null;
  /** @type {number | null} */
  let previousFrame = null;
  // Where the screen has the game's rate, starting halfway keeps jitter from giving 0 or 2 ticks.
  let ticksDue = 0.5;

  /** @param {number} now */
  function frame(now) {
    request = requestAnimationFrame(frame);
    try {
      const elapsed = Math.min(Math.max(now - (previousFrame ?? now), 0), LONGEST_FRAME_MS);
      previousFrame = now;
      if (!document.hidden) ticksDue += (elapsed * run.tickRate) / 1000;
      const effects = [];
      for (; ticksDue >= 1 && request !== null && !run.status().ended; ticksDue--) {
        effects.push(...run.tick(inputs()));
      }
      if (run.status().ended) pause();
      draw({ effects, fraction: Math.min(ticksDue, 1) });
    } catch (error) {
      pause();
      throw error;
    }
  }

  /** A hidden tab gets no frames, and that time is not made up for. */
  function forgetTime() {
    previousFrame = null;
  }

  function pause() {
    if (request !== null) cancelAnimationFrame(request);
    request = null;
    document.removeEventListener("visibilitychange", forgetTime);
  }

  function resume() {
    if (request !== null) return;
    forgetTime();
    document.addEventListener("visibilitychange", forgetTime);
    request = requestAnimationFrame(frame);
  }

  resume();
  return {
    pause,
    resume,
    get isPaused() {
      return request === null;
    },
  };
}
