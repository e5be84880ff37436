// The layout that the service's screens share, and the screens that are a single card.

import { h } from "../dom.js";
import { icon, stroked } from "../icons.js";
import { masthead } from "../masthead.js";
import { printable, titled } from "../words.js";
import { may } from "./roles.js";

/** @import { Child, Children } from "../dom.js" */
/** @import { ActiveSession } from "./index.js" */

export const GLYPHS = {
  key: "M11 13l9-9M16.5 7.5l3 3M12 16a4 4 0 11-8 0 4 4 0 018 0z",
  player: "M16 8a4 4 0 11-8 0 4 4 0 018 0zM4.5 20a7.5 5 0 0115 0",
  hidden: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  search: "M16 10.5a5.5 5.5 0 11-11 0 5.5 5.5 0 0111 0zM15 15l5 5",
  refresh: "M19 12a7 7 0 11-2.5-5.4L19 9M19 4v5h-5",
  signOut: "M10 5H5v14h5M10 12h10M16 8l4 4-4 4",
};

/**
 * @param {ActiveSession | undefined} session
 * @param {Children} children
 */
export function frame(session, ...children) {
  const { key, role } = session?.me ?? {};
  const tools = session && [
    key && h("span.signed-in", null, h("bdi", null, printable(key.name)), ` · ${role}`),
    may(session, "play") && h("a.button.quiet", { href: "#play" }, icon("play"), "Play"),
    h("button.quiet", { onclick: () => session.signOut() }, stroked(GLYPHS.signOut), "Sign out"),
  ];
  return h("div.service", null, masthead(session && "#", h("span.badges", null, tools)), children);
}

/**
 * A card in the middle of the page.
 * @param {Child} glyph
 * @param {Child} title
 * @param {Children} children
 */
export function card(glyph, title, ...children) {
  const head = [h("span.emblem", null, glyph), h("h1", null, title)];
  return h("main.lone", null, h("div.card", null, head, children));
}

/** @param {string} words */
export function waiting(words) {
  return frame(undefined, h("main.lone", null, h("p.muted", { role: "status" }, `${words}…`)));
}

/**
 * An error's message, with a capital letter and a full stop.
 * @param {Error} problem
 */
export function sentence({ message }) {
  return printable(message.replace(/^./u, (it) => it.toUpperCase()).replace(/\.?$/, "."));
}

/** @param {Error} problem */
export function alert(problem) {
  return h("p.notice.fail", { role: "alert" }, icon("warn"), sentence(problem));
}

/**
 * The home screen for a pass or a player's token, which says what it can be used for.
 * @param {ActiveSession} session
 */
export function home(session) {
  const { kind, player, ruleset, run } = session.me;
  const game = printable(titled(ruleset));
  const words =
    kind === "pass"
      ? `Your pass opens refereed runs of ${game}.`
      : `Your token is for one run of ${game}.`;
  return frame(
    session,
    card(
      stroked(GLYPHS.player),
      h("bdi", null, printable(player ?? "")),
      h("p.muted", null, words),
      h("a.button.primary", { href: "#play" }, icon("play"), "Play"),
      run && h("a.button", { href: `#run=${run}` }, "Watch the run"),
    ),
  );
}

/** @param {ActiveSession} session */
export function nothingToPlay(session) {
  const words = "To play a game of this service, sign in with a pass for it.";
  return frame(session, card(icon("warn"), "Nothing to play", h("p.muted", null, words)));
}
