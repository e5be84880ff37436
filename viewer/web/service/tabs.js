// Hands the token to a tab that is opened from a link of this one. It goes over a BroadcastChannel, and so
// is never in an address, the history or lasting storage.
//
// Any page of the same origin can use that channel. So a tab answers only just after its user has opened a
// link elsewhere, only to a request for that link's address, and only once.

/** @import { ActiveSession } from "./index.js" */

/** For how many milliseconds a link's new tab may ask. A context menu can stay open for a while. */
const OFFER_LIFE = 60_000;

/**
 * @param {() => ActiveSession | undefined} currentSession
 * @param {() => void} signOut Signs out this tab alone
 */
export function connectTabs(currentSession, signOut) {
  // A proxy may serve several services from one origin.
  const channel = new BroadcastChannel(`reprise tabs ${location.pathname}`);
  /**
   * When each link was opened.
   * @type {Map<string, number>}
   */
  const offers = new Map();
  /** @type {{ address: string, take: (token: string) => void } | undefined} */
  let request;

  /** @param {MouseEvent} event */
  function offer({ target }) {
    const link = target instanceof Element && target.closest("a");
    if (link && currentSession()) offers.set(link.href, Date.now());
  }
  addEventListener("auxclick", offer);
  addEventListener("contextmenu", offer);
  addEventListener("click", (event) => {
    const { ctrlKey, metaKey, shiftKey, target } = event;
    const isForNewTab = target instanceof Element && target.closest("a[target=_blank]");
    if (ctrlKey || metaKey || shiftKey || isForNewTab) offer(event);
  });

  channel.onmessage = ({ data }) => {
    const session = currentSession();
    if (data.kind === "request" && session) {
      const isOffered = Date.now() - (offers.get(data.address) ?? 0) < OFFER_LIFE;
      offers.delete(data.address);
      if (isOffered) channel.postMessage({ ...data, kind: "token", token: session.token });
    } else if (data.kind === "token" && request && data.address === request.address) {
      request.take(data.token);
      request = undefined;
    } else if (data.kind === "signed_out" && session && data.owner === ownerOf(session)) {
      signOut();
    }
  };

  return {
    /** @param {(token: string) => void} take Called if the tab that opened this one answers */
    requestToken(take) {
      request = { address: location.href, take };
      channel.postMessage({ kind: "request", address: request.address });
    },

    /** Signs out the other tabs that have the same key, or a token of the same player. */
    announceSignOut() {
      const session = currentSession();
      if (session) channel.postMessage({ kind: "signed_out", owner: ownerOf(session) });
    },
  };
}

/** @param {ActiveSession} session */
function ownerOf({ me: { key, player } }) {
  return key ? `key ${key.id}` : `player ${player}`;
}
