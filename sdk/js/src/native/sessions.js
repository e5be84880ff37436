// Starts a session from a ticket, or from a log that an earlier page has left unsent.

import { RepriseError, checked } from "./error.js";
import { Session, deliverLog, isSettled } from "./session.js";
import { forget, listEntries, lock, otherTab, readLines } from "./store.js";

/** @import { SessionOptions } from "../real-time.js" */
/** @import { Recorder } from "./recorder.js" */
/** @import { Entry } from "./store.js" */

/**
 * @typedef {object} Client
 * @property {string} name
 * @property {string} content
 * @property {(header: unknown) => Recorder} record
 * @property {(log: string) => Recorder} resume
 */

/** For how long a run is kept that cannot be resumed here, in case it can be settled later. */
const KEPT_MS = 7 * 24 * 3600 * 1000;

/** @param {Client} client @param {SessionOptions} options */
export async function startSession(client, { service, ticket, token = ticket?.tokens?.[0] }) {
  if (!ticket?.header) {
    throw new RepriseError("bad_argument", "ticket must be the whole answer of POST /v1/runs");
  }
  if (typeof token !== "string" || !/^[ -~]+$/.test(token)) {
    const advice = "For a ticket of several players, give the backend's key as token";
    throw new RepriseError("bad_argument", `the session has no valid token. ${advice}`);
  }
  const url = checked("bad_argument", () => new URL(service, globalThis.location?.href));
  if (!service || !/^https?:$/.test(url.protocol)) {
    throw new RepriseError("bad_argument", `service must be an HTTP address, not ${service}`);
  }
  const run = client.record(ticket.header);
  /** @type {Entry} */
  const entry = {
    id: run.id,
    ruleset: client.name,
    content: client.content,
    players: run.header.players,
    service: url.href.replace(/\/+$/, ""),
    token,
    paced: ticket.paced === true,
    startedAt: Date.now(),
  };
  const release = await lock(entry.id);
  if (release === null) throw otherTab();
  // A backend may give out the same ticket again, and some of its heads may have been posted.
  const lines = await readLines(entry.id).catch(() => []);
  if (lines.length > 0) return continueSession(client, entry, lines, release);
  const session = new Session(run, entry, 0, release);
  await session.saved();
  return session;
}

/** @param {Client} client @param {{player?: string}} options */
export async function resumeSession(client, { player } = {}) {
  const kept = await listEntries().catch(() => []);
  const entries = kept.filter(({ ruleset }) => ruleset === client.name);
  const canResume = (/** @type {Entry} */ entry) =>
    entry.content === client.content && !entry.isAnswered;
  for (const entry of entries) {
    if (!canResume(entry)) settle(entry).catch(() => {});
  }
  for (const entry of entries.filter(canResume)) {
    if (player !== undefined && !entry.players.includes(player)) continue;
    const release = await lock(entry.id);
    if (release === null) continue;
    // The tab that had the lock may have submitted the log meanwhile.
    const lines = await readLines(entry.id).catch(() => []);
    if (lines.length > 0) return continueSession(client, entry, lines, release);
    release();
  }
  return null;
}

/** @param {Client} client @param {Entry} entry @param {string[]} lines @param {() => void} release */
async function continueSession(client, entry, lines, release) {
  try {
    return new Session(client.resume(lines.join("")), entry, lines.length, release);
  } catch (error) {
    // A log that cannot be played would otherwise fail every later visit.
    if (error instanceof RepriseError) await forget(entry.id);
    release();
    throw error;
  }
}

/**
 * Submits a whole log in the background: another build's, or one whose answer left its ticket open.
 * @param {Entry} entry
 */
async function settle(entry) {
  const release = await lock(entry.id);
  if (release === null) return;
  try {
    const lines = await readLines(entry.id);
    const isWhole = lines.at(-1)?.startsWith('{"claim"');
    const { signal } = new AbortController();
    const answer = isWhole
      ? await deliverLog(entry, lines.join(""), signal).catch(() => undefined)
      : undefined;
    if (isSettled(answer) || Date.now() - entry.startedAt > KEPT_MS) await forget(entry.id);
  } finally {
    release();
  }
}
