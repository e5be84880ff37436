// The service's page: signs in, and shows the screen that the address names.

import { address, updateAddress } from "../address.js";
import { publicLeaderboard } from "../console/challenge.js";
import { mountConsole } from "../console/index.js";
import { mountScreens } from "../console/shell.js";
import { render } from "../dom.js";
import { mountFrontPage } from "../play/front-page.js";
import { guard } from "../play/guard.js";
import { mountPlay } from "../play/index.js";
import { mountInvitation } from "../play/invitation.js";
import { forget } from "../play/storage.js";
import { watchPresses } from "../press.js";
import { may } from "./roles.js";
import { home, nothingToPlay, waiting } from "./screens.js";
import { claimTab, clearSession, identify, storedSession, storeSession } from "./session.js";
import { mountSignIn } from "./sign-in.js";
import { connectTabs } from "./tabs.js";
import { mountWatch } from "./watch.js";

/** @import { Problem } from "./api.js" */
/** @import { Session } from "./session.js" */
/**
 * The session as a screen gets it. `signOut` takes the service's error, if that is the reason for
 * signing out, and shows it on the sign-in screen.
 * @typedef {Session & { signOut: (why?: Problem) => void }} ActiveSession
 */

/** For how many milliseconds a new tab waits for another's token, before it shows the sign-in form. */
const TOKEN_WAIT = 300;
/** How many milliseconds pass before a service that did not answer is asked again. */
const RETRY_DELAY = 2000;

/** @param {HTMLElement} root */
export function mountService(root) {
  /** @type {ActiveSession | undefined} */
  let session;
  /** @type {{ name: string, unmount: (() => void) | void } | undefined} */
  let screen;
  /** The address of the console's screen that was last on show. */
  let back = "";
  let attempts = 0;
  const tabs = connectTabs(() => session, signOutHere);

  /**
   * Switches to a screen, unless it is already on show. A screen follows other changes of the
   * address by itself.
   * @param {string} name
   * @param {() => (() => void) | void} mount
   */
  function show(name, mount) {
    if (screen?.name === name) return;
    screen?.unmount?.();
    render(root);
    scrollTo(0, 0);
    document.title = "Reprise";
    screen = { name, unmount: mount() };
  }

  /** @param {Problem} [why] */
  function ask(why) {
    session = undefined;
    if (address().has("invitation")) showInvitation();
    else show("sign-in", () => mountSignIn(root, enter, why));
  }

  /** @param {Problem} [why] */
  function signOut(why) {
    if (!why) tabs.announceSignOut();
    signOutHere(why);
  }

  /** @param {Problem} [why] */
  function signOutHere(why) {
    const player = session?.me.player ?? null;
    attempts++;
    clearSession();
    if (!why) history.replaceState(null, "", location.pathname + location.search);
    ask(why);
    // A refused token leaves the player's run, which a new link for the same player can go on with.
    if (!why) forget(player);
    back = "";
  }

  /**
   * @param {string} token
   * @param {boolean} [isNew] False if the token was stored before a reload
   */
  async function enter(token, isNew = true) {
    const attempt = ++attempts;
    const signedIn = await identify(token).catch((why) => {
      if (attempt === attempts) throw why;
    });
    if (!signedIn || attempt !== attempts) return;
    storeSession(signedIn, isNew);
    session = { ...signedIn, signOut };
    const { kind, run } = signedIn.me;
    if (isNew && !["run", "rejection", "play", "invitation"].some((name) => address().has(name))) {
      if (kind === "pass") updateAddress({ play: "" });
      if (kind === "player") updateAddress({ run });
    }
    route(session);
  }

  /**
   * @param {string} token
   * @param {boolean} isNew
   */
  function resume(token, isNew) {
    session = undefined;
    show("waiting", () => render(root, waiting("Signing in")));
    enter(token, isNew).catch((why) => {
      if (!why.isTransient) return signOutHere(why);
      const attempt = attempts;
      render(root, waiting("The service does not answer. The page keeps trying"));
      setTimeout(() => attempt === attempts && resume(token, isNew), RETRY_DELAY);
    });
  }

  /** @param {ActiveSession} session */
  function route(session) {
    const { me } = session;
    const [run, rejection, seat] = ["run", "rejection", "as"].map((it) => address().get(it));
    if (address().has("leaderboard")) {
      showLeaderboard();
    } else if (address().has("invitation")) {
      showInvitation();
    } else if (run && !address().has("screen")) {
      show(`run ${run} ${seat}`, () => mountWatch(root, session, { run, seat }, back || "#"));
    } else if (rejection) {
      const list = back || "#list=rejections";
      show(`rejection ${rejection}`, () => mountWatch(root, session, { rejection }, list));
    } else if (address().has("play")) {
      showPlay(session);
    } else if (me.kind === "backend") {
      back = location.hash || "#";
      show("console", () => mountConsole(root, session));
    } else {
      show("home", () => render(root, home(session)));
    }
  }

  /** @param {ActiveSession} session */
  function showPlay(session) {
    const game = address().get("play") ?? "";
    if (session.me.ruleset) {
      show("play", () => mountPlay(root, session, { home: "#", signOut: () => signOut() }));
    } else if (may(session, "play")) {
      show(`play ${game}`, () => mountFrontPage(root, session, game));
    } else {
      show("play", () => render(root, nothingToPlay(session)));
    }
  }

  function showInvitation() {
    const code = address().get("invitation") ?? "";
    show(`invitation ${code} ${Boolean(session)}`, () => mountInvitation(root, session, code));
  }

  function showLeaderboard() {
    show("leaderboard", () => mountScreens(root, undefined, () => publicLeaderboard));
  }

  /** Finds a token for a page that has none yet, unless it needs none. */
  function start() {
    if (address().has("leaderboard")) return showLeaderboard();
    const stored = storedSession();
    if (stored) return resume(stored.token, stored.me === undefined);
    // A link that was opened from another tab always has a fragment.
    if (!location.href.includes("#")) return ask();
    const attempt = attempts;
    show("waiting", () => render(root, waiting("Signing in")));
    tabs.requestToken((token) => attempt === attempts && resume(token, false));
    setTimeout(() => attempt === attempts && screen?.name === "waiting" && ask(), TOKEN_WAIT);
  }

  /** Removes a token from the address, so that a copied link cannot contain it, and returns it. */
  function takeToken() {
    // URLSearchParams decodes `+` as a space, but a token has no spaces and may have a `+`.
    const token = address().get("token")?.replaceAll(" ", "+");
    if (token !== undefined) updateAddress({ token: null });
    if (token) claimTab(token);
    return token;
  }

  watchPresses((press) => guard.note(press));
  addEventListener("hashchange", () => {
    const token = takeToken();
    if (token) resume(token, true);
    else if (session) route(session);
    else if (address().has("leaderboard") || screen?.name === "leaderboard") start();
    else if (screen?.name !== "waiting") ask();
  });
  const linked = takeToken();
  if (linked) resume(linked, true);
  else start();
}
