// The screens on which a refereed autobattler run is played against the service.

import { address } from "reprise/address.js";
import { h, render } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { masthead } from "reprise/masthead.js";
import { store, load } from "reprise/play/storage.js";
import { mountReplay } from "reprise/replay/index.js";
import { printable } from "reprise/words.js";
import { LiveScreen } from "./live-screen.js";
import { PlaySession } from "./session.js";
import { nameForm, setupScreen } from "./setup.js";

/** @import { Child } from "reprise/dom.js" */

export const ruleset = "autobattler";

const NO_STORAGE = "This browser keeps nothing for the page, so a reload would lose the run.";

/**
 * @param {HTMLElement} root
 * @param {{ token: string, me: any }} caller
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountPlay(root, { token, me }) {
  /** @type {LiveScreen | undefined} */
  let liveScreen;
  /** The setup that is being chosen. @type {any} */
  let wanted;
  /**
   * Closes the replay of an ended run. It is set while that replay is on show.
   * @type {(() => void) | undefined}
   */
  let closeReplay;
  let shown = "";
  const listening = new AbortController();
  const { signal } = listening;

  /** @param {string | undefined} player */
  function seat(player) {
    liveScreen?.stop();
    if (me.kind === "backend") store("name", player ?? null);
    liveScreen = player
      ? new LiveScreen(new PlaySession(token, player, me.run, draw), draw, watch)
      : undefined;
    wanted = undefined;
    if (liveScreen) liveScreen.session.resume();
    else draw();
  }

  function watch() {
    liveScreen?.session.replay((replay) => {
      if (!signal.aborted) closeReplay = mountReplay(root, replay, { back: "#play" });
    });
  }

  /** @returns {Child} */
  function screen() {
    if (!liveScreen) return nameForm(seat);
    const { session } = liveScreen;
    if (session.live) return liveScreen.draw(session.live);
    if (!session.content) return session.isBusy && h("p.empty", { role: "status" }, "Loading…");
    const want = (/** @type {any} */ next) => ((wanted = next), draw());
    return setupScreen(session.content, wanted ?? session.saved.setup, want, (it) =>
      session.open(it),
    );
  }

  function draw() {
    if (signal.aborted || closeReplay) return;
    liveScreen?.follow();
    const { player, live, warning, isBusy = false, isStored = true } = liveScreen?.session ?? {};
    const heading = [
      h("h1", null, "Autobattler"),
      player && h("bdi", null, printable(player)),
      live && h("code.muted", { title: live.run }, live.run.slice(0, 12)),
      player &&
        me.kind === "backend" &&
        h(
          "span.badges",
          null,
          h("button.quiet", { onclick: () => seat(undefined) }, "Change player"),
        ),
    ];
    const alert =
      warning &&
      h(
        "div.notice.warn.play-warning",
        { role: "alert" },
        icon("warn"),
        h("p", null, warning.words),
        warning.again && h("button", { onclick: warning.again }, "Try again"),
      );
    const props = { "aria-busy": isBusy, "data-run": live?.run, "data-at": live?.event.at };
    const noStorage = !isStored && h("p.notice.warn", null, NO_STORAGE);
    const main = h("main", props, alert, noStorage, screen());
    render(root, h("div.play", { key: "play" }, masthead("#", heading), main));
    document.title = "Play · Reprise";
    // Scroll to the top when the phase changes.
    const phase = root.querySelector("[data-phase]")?.getAttribute("data-phase") ?? "";
    if (phase !== shown) scrollTo(0, 0);
    shown = phase;
  }

  function onAddress() {
    if (!closeReplay || address().has("at")) return;
    closeReplay();
    closeReplay = undefined;
    draw();
  }

  addEventListener("hashchange", onAddress, { signal });
  addEventListener("keydown", (event) => liveScreen?.handleKey(event), { signal });
  seat(me.player ?? load("name"));
  return () => {
    listening.abort();
    liveScreen?.stop();
    closeReplay?.();
    render(root);
  };
}
