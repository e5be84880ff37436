// The screen behind an invitation link: who invites to what, and the ways to accept.

import { h, render } from "../dom.js";
import { pathOf } from "../service/api.js";
import { may } from "../service/roles.js";
import { printable, titled } from "../words.js";
import { borrowPass, nameField, tabName } from "./front-page.js";
import { guard } from "./guard.js";
import { mountPlay } from "./index.js";
import { dockRow, loading, lobbyCard, playPage } from "./layout.js";
import { ask, idempotencyKey, Requests } from "./requests.js";
import { savedFor } from "./session.js";
import { SetupChooser } from "./setup.js";
import { Stored } from "./storage.js";

/** @import { Problem } from "../service/api.js" */
/** @import { ActiveSession } from "../service/index.js" */
/** @import { Screen } from "./layout.js" */
/**
 * What a guest's browser keeps. The idempotency key comes first, so that a reload after a lost answer
 * gets the same seat.
 * @typedef {{ key: string, ruleset: string, seat?: import("./live-run.js").Seat }} Guest
 */

const SEATS = ["You take the first seat.", "You take the second seat."];

/**
 * @param {HTMLElement} root
 * @param {ActiveSession | undefined} session
 * @param {string} code
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountInvitation(root, session, code) {
  const requests = new Requests(draw);
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {Stored<Guest>} */
  const guest = new Stored("localStorage", null, "invitation", code);
  const playerKey = idempotencyKey();
  /** The service's answer, or null if it has no such invitation. @type {any} */
  let invitation;
  /** @type {SetupChooser | undefined} */
  let setup;
  /** @type {(() => void) | undefined} */
  let closeGame;

  async function load() {
    const known = guest.get();
    if (known) {
      await playAsGuest(known);
      return true;
    }
    invitation = await ask("", pathOf("invitations", code)).catch((problem) =>
      problem.status === 404 ? null : Promise.reject(problem),
    );
    return true;
  }

  /** @type {(token: string, key: string) => Promise<import("./live-run.js").Seat>} */
  const accept = (token, key) =>
    ask(token, pathOf("invitations", code, "accept"), {
      method: "POST",
      headers: { "Idempotency-Key": key },
    });

  /** @param {Guest} known */
  async function playAsGuest(known) {
    guest.set(known);
    const seat =
      known.seat ??
      (await accept("", known.key).catch((/** @type {Problem} */ problem) => {
        if (!problem.isTransient) guest.set(undefined);
        throw problem;
      }));
    guest.set({ ...known, seat });
    if (signal.aborted) return;
    const me = { player: null, ruleset: known.ruleset, run: seat.run, seat: seat.seat };
    /** @type {import("./session.js").Caller} */
    const caller = { token: seat.token, me: { kind: "player", ...me } };
    const signOut = () => {
      guest.set(undefined);
      savedFor(caller).set(undefined);
      location.hash = "";
    };
    setup?.close();
    closeGame = mountPlay(root, caller, { signOut });
  }

  /** @param {ActiveSession} session A pass for the game, or a key */
  async function playSignedIn(session) {
    const { ruleset } = invitation;
    const isKey = session.me.kind === "backend";
    const name = tabName.get()?.trim();
    if (isKey && !name) throw new Error("type your name first");
    const caller = name && isKey ? await borrowPass(session.token, name, ruleset) : session;
    const seat = await accept(caller.token, playerKey);
    if (signal.aborted) return;
    savedFor(caller).set({ seat });
    location.replace(`#${new URLSearchParams({ play: isKey ? ruleset : "" })}`);
  }

  /** @returns {Screen} */
  function screen() {
    if (invitation === undefined) return loading(requests);
    if (invitation?.status !== "open") {
      const why = invitation
        ? "It has already been accepted."
        : "It has expired, or was withdrawn.";
      const words = h("p.muted", { role: "alert" }, `${why} Ask for a new link.`);
      // The player may have accepted it themselves, and lost the answer.
      const game = `#${new URLSearchParams({ play: invitation?.ruleset ?? "" })}`;
      const own = session && h("a.button", { href: game }, "Go to your own game");
      return { body: lobbyCard("This invitation is not open", words, own) };
    }
    const { ruleset, host, seat, catalogue } = invitation;
    const terms = { ruleset, catalogue, setup: invitation.setup, isFixed: true };
    setup ??= new SetupChooser(terms, draw);
    const title = [
      h("bdi", null, printable(host)),
      ` invites you to ${printable(titled(ruleset))}`,
    ];
    const words = `${SEATS[seat] ?? "The seats are drawn at random."} The game is not rated.`;
    return {
      body: [
        lobbyCard(title, h("p.muted", null, words), may(session, "play") && nameField()),
        setup.draw(seat),
      ],
      dock: dockRow(null, buttons()),
      props: { "data-state": "invited" },
    };
  }

  function buttons() {
    const { ruleset, host } = invitation;
    const { kind, player, challenge, ruleset: ownGame } = session?.me ?? {};
    const hasPass = kind === "pass" && ownGame === ruleset && !challenge && player !== host;
    const signedIn = (hasPass || may(session, "play")) && session;
    /** @type {(label: import("../dom.js").Child, isMain: boolean, work: () => Promise<void>) => any} */
    const button = (label, isMain, work) => {
      const onclick = guard.once(() => requests.attempt(work));
      return h("button", { class: isMain && "main primary", onclick }, label);
    };
    const asGuest = () => playAsGuest(guest.get() ?? { key: idempotencyKey(), ruleset });
    const label = player ? `Accept as ${printable(player)}` : "Accept under this name";
    return [
      button("Accept as a guest", !signedIn, asGuest),
      signedIn && button(label, true, () => playSignedIn(signedIn)),
    ];
  }

  function draw() {
    if (signal.aborted || closeGame) return;
    const heading = { player: session?.me.player, signOut: session && (() => session.signOut()) };
    render(root, playPage(heading, requests, screen()));
    document.title = "Invitation · Reprise";
  }

  draw();
  requests.repeat(load, signal);
  return () => {
    listening.abort();
    setup?.close();
    closeGame?.();
  };
}
