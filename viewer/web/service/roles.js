// What each role may do. This only decides what the page offers: the service enforces it.

/** @typedef {keyof typeof ROLES_WITH} Right */

const ROLES_WITH = {
  /** Opening runs, issuing tokens and passes, and making challenges. */
  play: ["admin", "backend"],
  /** Annulling and banning, and undoing those. */
  moderate: ["admin", "moderator"],
  /** Revoking a pass or a token. */
  revoke: ["admin", "backend", "moderator"],
  /** Keys, webhooks, seasons, exports, erasure and pruning. */
  administer: ["admin"],
};

/**
 * @param {import("./session.js").Session | undefined} session
 * @param {Right} right
 */
export function may(session, right) {
  return ROLES_WITH[right].includes(session?.me.role ?? "");
}
