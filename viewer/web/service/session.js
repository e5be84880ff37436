// The signed-in token. It is stored until its tab closes. A pass is stored for longer, so that a
// player can come back to a run.

import { Stored } from "../play/storage.js";
import { Problem, request } from "./api.js";

/**
 * The answer of `GET /v1/me`.
 * @typedef {object} Me
 * @property {"backend" | "pass" | "player"} kind
 * @property {"admin" | "backend" | "moderator" | "viewer" | null} [role] Only a key has one
 * @property {{ id: string, name: string } | null} [key]
 * @property {string | null} player
 * @property {string | null} ruleset
 * @property {string | null} [challenge] The one that a pass enters
 * @property {string | null} run
 * @property {number | null} seat
 */
/** @typedef {{ token: string, me: Me }} Session */

/** A proxy may serve several services from one origin. */
const KEY = `reprise session ${location.pathname}`;
/** For how many seconds the page waits to hear whose token it has. */
const TIME_LIMIT = 15;

/**
 * A browser may refuse all storage. A session then ends with the page.
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * A session in storage. It has no `me` until the service has accepted its token.
 * @typedef {{ token: string, me?: Me, isMarked?: boolean }} StoredSession
 */

/**
 * Each tab has a copy of its session, which must not outlive a Sign out in another tab. So a player's
 * copy counts only while the browser has this mark, which signing out removes.
 * @param {Me} me
 * @returns {Stored<true>}
 */
function signedInMark({ player }) {
  return new Stored("localStorage", player, "signed in");
}

/** @returns {StoredSession | undefined} */
export function storedSession() {
  const text = ifAllowed(() => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  const session = ifAllowed(() => JSON.parse(text ?? ""));
  if (typeof session?.token !== "string") return undefined;
  return session.isMarked && !signedInMark(session.me).get() ? undefined : session;
}

/**
 * Makes a link's token this tab's own before the service is asked about it. A reload then tries that
 * token again, and never falls back to whoever used the browser before.
 * @param {string} token
 */
export function claimTab(token) {
  if (storedSession()?.token === token) return;
  ifAllowed(() => sessionStorage.setItem(KEY, JSON.stringify({ token })));
}

/**
 * Asks the service who owns the token.
 * @param {string} token
 * @returns {Promise<Session>}
 */
export async function identify(token) {
  if (!/^[!-~]+$/.test(token)) {
    throw new Problem(401, "bad_token", "a token is ASCII text without spaces");
  }
  const before = storedSession();
  const me = await request(token, "v1/me", { seconds: TIME_LIMIT }).catch((problem) => {
    // An expired pass stays signed in, because its open run can still be played with the run's
    // token.
    if (problem.code === "pass_expired" && before?.token === token && before.me) return before.me;
    throw problem;
  });
  // The token of the player's open run is left out. It is kept with the player's other things.
  return { token, me: { ...me, open: undefined, invitation: undefined } };
}

/**
 * @param {Session} session
 * @param {boolean} isNew False after a reload, which must not replace whoever has signed in since
 */
export function storeSession({ token, me }, isNew) {
  const mark = me.player === null ? undefined : signedInMark(me);
  mark?.set(true);
  const text = JSON.stringify({ token, me, isMarked: mark?.isKept });
  ifAllowed(() => sessionStorage.setItem(KEY, text));
  if (me.kind === "pass" && isNew) ifAllowed(() => localStorage.setItem(KEY, text));
}

export function clearSession() {
  ifAllowed(() => [sessionStorage, localStorage].forEach((it) => it.removeItem(KEY)));
}
