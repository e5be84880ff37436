// The screen on which every turn-based game is played: its lobby, and then its run.

import { address } from "../address.js";
import { h, render } from "../dom.js";
import { mountWatch } from "../service/watch.js";
import { loading, playPage } from "./layout.js";
import { Lobby } from "./lobby.js";
import { PlaySession } from "./session.js";
import { Table } from "./table.js";

/** @import { Heading } from "./layout.js" */
/** @import { Caller } from "./session.js" */

const NO_STORAGE = "This browser keeps nothing for the page. After a reload, open your link again.";

/**
 * @param {HTMLElement} root
 * @param {Caller} caller
 * @param {Pick<Heading, "home" | "links" | "signOut">} tools What the masthead offers
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountPlay(root, caller, tools) {
  const session = new PlaySession(caller, draw);
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {Lobby | undefined} */
  let lobby;
  /** @type {Table | undefined} */
  let table;
  /** It is set while the run's replay is on show. @type {(() => void) | undefined} */
  let closeReplay;

  /** @returns {import("./layout.js").Screen} */
  function screen() {
    const { live, isInLobby, requests } = session;
    if (live) {
      if (table?.live !== live) closeScreens();
      table ??= new Table(live, session, draw);
      return table.draw(addressWith({ replay: "" }));
    }
    if (!isInLobby) return loading(requests);
    if (!lobby) closeScreens();
    lobby ??= new Lobby(session, draw);
    return lobby.draw();
  }

  function closeScreens() {
    lobby?.close();
    table?.close();
    lobby = undefined;
    table = undefined;
    scrollTo(0, 0);
  }

  function draw() {
    if (signal.aborted) return;
    const { live } = session;
    if (live && address().has("replay")) return showReplay(live.seat);
    closeReplay?.();
    closeReplay = undefined;
    const { ruleset } = caller.me;
    const player = caller.me.player ?? live?.summary.players[live.seat.seat];
    const shown = screen();
    const unkept = !session.isKept && h("p.notice.warn", { key: "storage" }, NO_STORAGE);
    // A guest who signed out of an open run could never get back to it.
    const signOut = caller.me.player === null && live?.isOpen ? undefined : tools.signOut;
    const heading = { ...tools, ruleset, player, run: live?.seat.run, signOut };
    render(root, playPage(heading, session.requests, { ...shown, body: [unkept, shown.body] }));
    // The title tells a player in another tab that the opponent has moved.
    const isAwaited = shown.props?.["data-state"] === "turn" && live?.summary.players.length > 1;
    document.title = `${isAwaited ? "Your turn" : "Play"} · Reprise`;
  }

  /** @param {import("./live-run.js").Seat} seat */
  function showReplay({ run, token }) {
    if (closeReplay) return;
    closeScreens();
    const owner = { token, me: caller.me, signOut: tools.signOut ?? (() => {}) };
    closeReplay = mountWatch(root, owner, { run }, addressWith({}));
  }

  addEventListener("hashchange", draw, { signal });
  addEventListener("pagehide", () => session.leaveQueue(), { signal });
  addEventListener("keydown", (event) => table?.handleKey(event), { signal });
  draw();
  session.resume();
  return () => {
    listening.abort();
    session.close();
    closeScreens();
    closeReplay?.();
    render(root);
  };
}

/**
 * The address of this screen, with other fields in place of those of a replay.
 * @param {Record<string, string>} fields
 */
function addressWith(fields) {
  const own = [...address()].filter(([name]) => name !== "replay" && name !== "at");
  return `#${new URLSearchParams([...own, ...Object.entries(fields)])}`;
}
