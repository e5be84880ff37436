// Keeps unsent logs in the browser's IndexedDB, one record for each line, so that saving a stretch
// costs no more after an hour than after a second.

import { RepriseError } from "./error.js";

/**
 * What is needed to go on with a run and to submit it.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} ruleset
 * @property {string} content
 * @property {string[]} players
 * @property {string} service
 * @property {string} token
 * @property {boolean} paced
 * @property {number} startedAt In Unix milliseconds.
 * @property {boolean} [isAnswered] Its log has been sent, and the answer has left the ticket open.
 */

/** After a reload, the old page may hold its lock for a moment longer. */
const LOCK_WAIT_MS = 1000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs a transaction, and waits until it is on disk. Each one has a connection of its own, because
 * a browser may close one that is idle.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(runs: IDBObjectStore, lines: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const opening = indexedDB.open("reprise-game", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("runs", { keyPath: "id" });
    opening.result.createObjectStore("lines");
  };
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction(["runs", "lines"], mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore("runs"), transaction.objectStore("lines"));
    const [result] = await Promise.all([working, committed]);
    return result;
  } finally {
    database.close();
  }
}

/** @param {string} id @param {number} first */
const linesFrom = (id, first) => IDBKeyRange.bound([id, first], [id, Infinity]);

export const otherTab = () => new RepriseError("other_tab", "another tab is playing this run");

/** The runs that are kept, oldest first. @returns {Promise<Entry[]>} */
export async function listEntries() {
  const entries = await transact("readonly", (runs) => resultOf(runs.getAll()));
  return entries.sort((one, other) => one.startedAt - other.startedAt);
}

/** The lines of a run's text log, or none if it is not kept. @param {string} id @returns {Promise<string[]>} */
export function readLines(id) {
  return transact("readonly", (_, lines) => resultOf(lines.getAll(linesFrom(id, 0))));
}

/**
 * Adds lines to a log, all or none. Only one tab can write each line, so two cannot both go on
 * with a run, even where there are no locks.
 * @param {Entry} entry
 * @param {number} first The index of the first new line. The header's is 0.
 * @param {string[]} texts
 */
export function appendLines(entry, first, texts) {
  return transact("readwrite", async (runs, lines) => {
    const taken = await resultOf(lines.count(linesFrom(entry.id, first)));
    if (taken > 0) throw otherTab();
    if (first === 0) runs.put(entry);
    else if ((await resultOf(runs.count(entry.id))) === 0) throw new Error("the log is gone");
    texts.forEach((text, index) => lines.add(text, [entry.id, first + index]));
  });
}

/** @param {Entry} entry */
export function markAnswered(entry) {
  return transact("readwrite", async (runs) => void runs.put({ ...entry, isAnswered: true }));
}

/** @param {string} id */
export function forget(id) {
  return transact("readwrite", async (runs, lines) => {
    runs.delete(id);
    lines.delete(linesFrom(id, 0));
  });
}

/**
 * Takes a run for this tab, until the tab closes or the result is called.
 * @param {string} id
 * @returns {Promise<(() => void) | null>} `null` if another tab has it.
 */
export function lock(id) {
  return new Promise((resolve) => {
    const unlocked = () => {};
    // Node has no locks, and nor has a page that is served over plain HTTP.
    const locks = globalThis.navigator?.locks;
    if (!locks) return resolve(unlocked);
    const signal = AbortSignal.timeout(LOCK_WAIT_MS);
    const hold = () => new Promise((release) => resolve(() => release(null)));
    const held = locks.request(`reprise-game ${id}`, { signal }, hold);
    held.catch(() => resolve(signal.aborted ? null : unlocked));
  });
}
