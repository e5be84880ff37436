// The service's page: signs in, and shows the screen that the address names.

import { address, updateAddress } from "../address.js";
import { render } from "../dom.js";
import { mountPlay } from "../play/index.js";
import { playScreens } from "../renderers.js";
import { mountList } from "./list.js";
import { home, nothingToPlay, waiting } from "./screens.js";
import { clearSession, storedSession, signIn } from "./session.js";
import { mountSignIn } from "./sign-in.js";
import { mountWatch } from "./watch.js";

/** @import { Problem } from "./api.js" */
/** @import { Session } from "./session.js" */
/**
 * The session as a screen gets it. `signOut` takes the service's error, if that is the reason for
 * signing out, and shows it on the sign-in screen.
 * @typedef {Session & { signOut: (why?: Problem) => void }} ActiveSession
 */

/** @param {HTMLElement} root */
export function mountService(root) {
  /** @type {ActiveSession | undefined} */
  let session;
  /** @type {{ name: string, unmount: (() => void) | void } | undefined} */
  let screen;
  /** The address of the list as it was last seen. */
  let list = "";
  let attempts = 0;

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
    show("sign-in", () => mountSignIn(root, enter, why));
  }

  /** @param {Problem} [why] */
  function signOut(why) {
    clearSession();
    ask(why);
    if (!why) history.replaceState(null, "", location.pathname + location.search);
    list = "";
  }

  /**
   * @param {string} token
   * @param {boolean} [isNew] False if the token was stored before a reload
   */
  async function enter(token, isNew = true) {
    const attempt = ++attempts;
    const signedIn = await signIn(token).catch((why) => {
      if (attempt === attempts) throw why;
    });
    if (!signedIn || attempt !== attempts) return;
    session = { ...signedIn, signOut };
    const { kind, run } = signedIn.me;
    if (isNew && !["run", "rejection", "play"].some((name) => address().has(name))) {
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
    enter(token, isNew).catch((why) => (why.status === 401 && !isNew ? signOut(why) : ask(why)));
  }

  /** @param {ActiveSession} session */
  function route(session) {
    const { token, me } = session;
    const [run, rejection, seat] = ["run", "rejection", "as"].map((it) => address().get(it));
    if (run) {
      show(`run ${run} ${seat}`, () => mountWatch(root, session, { run, seat }, list || "#"));
    } else if (rejection) {
      const back = list || "#list=rejections";
      show(`rejection ${rejection}`, () => mountWatch(root, session, { rejection }, back));
    } else if (address().has("play")) {
      // The backend's key is for no one game, so it plays the first that has its own screens.
      const own = playScreens.find(({ ruleset }) => ruleset === (me.ruleset ?? ruleset));
      show("play", () => {
        if (own) return own.mountPlay(root, { token, me });
        return me.ruleset ? mountPlay(root, session) : render(root, nothingToPlay(session));
      });
    } else if (me.kind === "backend") {
      list = location.hash || "#";
      show("list", () => mountList(root, session));
    } else {
      show("home", () => render(root, home(session)));
    }
  }

  /** Removes a token from the address, so that a copied link cannot contain it, and returns it. */
  function takeToken() {
    // URLSearchParams decodes `+` as a space, but a token has no spaces and may have a `+`.
    const token = address().get("token")?.replaceAll(" ", "+");
    if (token !== undefined) updateAddress({ token: null });
    return token;
  }

  addEventListener("hashchange", () => {
    const token = takeToken();
    if (token) resume(token, true);
    else if (session) route(session);
  });
  const linked = takeToken();
  const token = linked || storedSession()?.token;
  if (token) resume(token, Boolean(linked));
  else ask();
}
