// The signed-in token. It is stored until its tab closes. A pass is stored for longer, so that a
// player can come back to a run.

import { call, Problem } from "./api.js";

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

/** @returns {Session | undefined} */
export function storedSession() {
  const text = ifAllowed(() => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  const session = ifAllowed(() => JSON.parse(text ?? ""));
  return typeof session?.token === "string" && session.me ? session : undefined;
}

/**
 * Asks the service who owns the token, and stores the session.
 * @param {string} token
 * @returns {Promise<Session>}
 */
export async function signIn(token) {
  if (!/^[!-~]+$/.test(token)) {
    throw new Problem(401, "bad_token", "a token is ASCII text without spaces");
  }
  const before = storedSession();
  const me = await call(token, "v1/me").catch((problem) => {
    // An expired pass stays signed in, because its open run can still be played with the run's
    // token.
    if (problem.code === "pass_expired" && before?.token === token) return before.me;
    throw problem;
  });
  const text = JSON.stringify({ token, me });
  ifAllowed(() => sessionStorage.setItem(KEY, text));
  if (me.kind === "pass") ifAllowed(() => localStorage.setItem(KEY, text));
  return { token, me };
}

export function clearSession() {
  ifAllowed(() => [sessionStorage, localStorage].forEach((it) => it.removeItem(KEY)));
}
