// Shows the screen that the address names: loads it, reports its errors, and loads it again after a change.

import { address } from "../address.js";
import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { call, withQuery } from "../service/api.js";
import { may } from "../service/roles.js";
import { alert, frame } from "../service/screens.js";
import { openDialog } from "./dialog.js";
import { trackPlace } from "./place.js";

/** @import { Child } from "../dom.js" */
/** @import { Fields, Problem } from "../service/api.js" */
/** @import { ActiveSession } from "../service/index.js" */
/** @import { Right } from "../service/roles.js" */
/** @import { Change } from "./dialog.js" */
/**
 * @typedef {object} Screen
 * @property {string} title For the menu and the browser's tab
 * @property {string} [under] For a screen that is not in the menu, the name of the one that leads to it
 * @property {Right} [needs] What the key's role must allow
 * @property {(context: Context) => Child} [controls] The heading and filters, which show at once
 * @property {(context: Context) => Promise<Child>} content Fetches and draws the rest
 */
/**
 * @typedef {object} Context
 * @property {string} token Empty if nobody is signed in
 * @property {string | undefined} keyId The id of the key that is signed in
 * @property {string[]} rulesets The service's games
 * @property {(name: string) => string} field A field of the address, or else an empty string
 * @property {(path: string, query?: Fields) => Promise<any>} get
 * @property {(right: Right) => boolean} may
 * @property {(change: Change) => void} ask Opens a change's dialog, and reloads once it is made
 * @property {() => void} reload
 * @property {(problem: Error) => void} report Shows an error above the screen
 */

/**
 * @param {HTMLElement} root
 * @param {ActiveSession | undefined} session
 * @param {() => Screen} currentScreen
 * @param {() => Child} [menu]
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountScreens(root, session, currentScreen, menu) {
  const mounted = new AbortController();
  const token = session?.token ?? "";
  const place = trackPlace(mounted.signal);
  let loading = new AbortController();
  let closeDialog = () => {};
  let title = "";
  let isBusy = true;
  /** @type {string[] | undefined} */
  let rulesets = session ? undefined : [];
  /** @type {Child} */
  let notice;
  /** @type {Child} */
  let controls;
  /**
   * A screen's previous content stays on show until the next arrives.
   * @type {Child}
   */
  let content;

  /** @param {AbortSignal} signal */
  function contextOf(signal) {
    const fields = address();
    /** @type {Context} */
    const context = {
      token,
      keyId: session?.me.key?.id,
      rulesets: rulesets ?? [],
      field: (name) => fields.get(name) ?? "",
      get: (path, query) => call(token, withQuery(path, query), undefined, undefined, signal),
      may: (right) => may(session, right),
      ask: (change) => (closeDialog = openDialog(change, changed)),
      reload: () => ((notice = null), load()),
      report: (problem) => ((notice = alert(problem)), draw()),
    };
    return context;
  }

  /** @param {string} words */
  function changed(words) {
    notice = h("p.notice.pass", null, icon("pass"), words);
    load().then(place.keepFocus);
  }

  /** @returns {Promise<boolean>} False if a later load has replaced this one */
  async function load() {
    loading.abort();
    loading = new AbortController();
    const { signal } = loading;
    const screen = currentScreen();
    if (screen.title !== title) content = h("p.empty", null, "Loading…");
    title = screen.title;
    document.title = `${title} · Reprise`;
    isBusy = true;
    try {
      if (!rulesets) {
        draw();
        rulesets = (await contextOf(signal).get("v1/rules")).rulesets;
      }
      const context = contextOf(signal);
      controls = screen.controls?.(context);
      draw();
      const loaded = await screen.content(context);
      if (signal.aborted) return false;
      content = loaded;
    } catch (error) {
      const problem = /** @type {Problem} */ (error);
      if (signal.aborted) return false;
      if (problem.status === 401 && session) return (session.signOut(problem), false);
      content = alert(problem);
    }
    isBusy = false;
    draw();
    return true;
  }

  function draw() {
    if (mounted.signal.aborted) return;
    const main = h(
      "main.listing",
      { key: title, tabindex: -1 },
      h("div.notices", { role: "status" }, notice),
      controls,
      h("section.results", { key: "results", "aria-busy": isBusy, "aria-label": title }, content),
    );
    render(root, frame(session, menu?.(), main));
  }

  async function visit() {
    closeDialog();
    notice = null;
    const arrive = place.leave();
    if (await load()) arrive();
  }

  addEventListener("hashchange", visit, { signal: mounted.signal });
  visit();
  return () => {
    mounted.abort();
    loading.abort();
    closeDialog();
  };
}
