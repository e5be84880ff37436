// Sees a ticket through: saves each stretch, posts its head, and in the end submits the log.

import { deliver } from "./deliver.js";
import { RepriseError } from "./error.js";
import { appendLines, forget, markAnswered } from "./store.js";

/** @import { Session as PublicSession } from "../real-time.js" */
/** @import { Recorder } from "./recorder.js" */
/** @import { Entry } from "./store.js" */

/**
 * Sends a whole log. The time allows for a slow upload of 8 MiB, and for verifying it.
 * @param {Entry} entry @param {BodyInit} log @param {AbortSignal} closed
 */
export function deliverLog(entry, log, closed) {
  const timing = { timeoutSeconds: 600, longestWaitSeconds: 30 };
  return deliver(entry, { path: "/v1/submissions", body: () => log, ...timing }, closed);
}

/** The verdicts that say nothing of the play. The same log may pass once the service is mended. */
const LEAVE_TICKET_OPEN = ["engine_fault", "unsupported", "malformed", "tampered", "incomplete"];

/** @param {Record<string, any> | undefined} answer It is missing if the submission got an error. */
export function isSettled(answer) {
  return answer !== undefined && !LEAVE_TICKET_OPEN.includes(answer.verdict);
}

/**
 * A head is posted only after its stretch has been saved. So whenever the page is reloaded, the
 * saved log passes through every head that the service has.
 * @implements {PublicSession}
 */
export class Session {
  isSaved = true;
  #entry;
  #release;
  #closing = new AbortController();
  #savedLines;
  /** The newest save. Each waits for the one before it. */
  #saving = Promise.resolve();
  /** The newest point of the log that may be posted. */
  #safe = { events: 0, head: "", ended: false };
  #wake = () => {};

  /**
   * @param {Recorder} run
   * @param {Entry} entry
   * @param {number} savedLines How many lines of the run's log the store already has.
   * @param {() => void} release Gives up the run's lock.
   */
  constructor(run, entry, savedLines, release) {
    this.run = run;
    this.service = entry.service;
    this.token = entry.token;
    this.#entry = entry;
    this.#savedLines = savedLines;
    this.#release = release;
    run.onEvent = () => void (this.#saving = this.#saving.then(() => this.#save()));
    run.onEvent();
    const { signal } = this.#closing;
    /** @type {Promise<never>} */
    const closed = new Promise((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
    });
    this.verdict = Promise.race([this.#finish(), closed]);
    // A page that has closed its session need not wait for the verdict.
    this.verdict.catch(() => {});
  }

  /** Waits until the whole stretches so far have been saved. */
  saved() {
    return this.#saving;
  }

  async close() {
    await this.#saving;
    this.#stop(new RepriseError("closed", "the session was closed"));
  }

  async abandon() {
    await this.#forget();
    await this.close();
  }

  /** @param {Error} reason */
  #stop(reason) {
    this.run.onEvent = () => {};
    this.#closing.abort(reason);
    this.#wake();
    this.#release();
  }

  async #save() {
    if (this.#closing.signal.aborted) return;
    const { events, head, ended } = this.run.status();
    const lines = this.run.log.lines(this.run.claim, this.#savedLines);
    try {
      if (this.isSaved && lines.length > 0) await appendLines(this.#entry, this.#savedLines, lines);
    } catch (error) {
      if (error instanceof RepriseError) return this.#stop(error);
      // The disk is full, or there is no store. Play goes on from memory. What has been saved must
      // not be resumed, since it falls short of the heads that are about to be posted.
      this.isSaved = false;
      await forget(this.#entry.id).catch(() => {});
    }
    this.#savedLines += lines.length;
    this.#safe = { events, head, ended };
    this.#wake();
  }

  /** The log stays in the store until the service has said its last word on it. */
  async #finish() {
    const { signal } = this.#closing;
    let answer;
    try {
      await this.#postHeads();
      answer = await deliverLog(this.#entry, /** @type {BodyInit} */ (this.run.toRpl()), signal);
      return answer;
    } finally {
      const isKept = this.isSaved && this.run.claim !== null && !isSettled(answer);
      if (isKept && !signal.aborted) await markAnswered(this.#entry).catch(() => {});
      else await this.#forget();
      this.#release();
    }
  }

  /** Returns once the run has ended and its last head has been posted. */
  async #postHeads() {
    const { id, paced } = this.#entry;
    const { signal } = this.#closing;
    let posted = 0;
    // After an outage, only the newest head is posted.
    const body = () => {
      const { events, head } = this.#safe;
      posted = events;
      return JSON.stringify({ events, head });
    };
    const post = {
      path: `/v1/runs/${id}/progress`,
      body,
      timeoutSeconds: 4,
      longestWaitSeconds: 1,
    };
    for (;;) {
      signal.throwIfAborted();
      if (paced && posted < this.#safe.events) {
        await deliver(this.#entry, post, signal).catch((error) => {
          // For a whole log, the answer to its submission counts. It may have been accepted already.
          if (this.run.claim === null) throw error;
        });
      } else if (this.#safe.ended) {
        return;
      } else {
        await new Promise((resolve) => (this.#wake = () => resolve(null)));
      }
    }
  }

  async #forget() {
    if (this.#closing.signal.aborted) return;
    this.run.onEvent = () => {};
    await this.#saving;
    await forget(this.#entry.id).catch(() => {});
  }
}
