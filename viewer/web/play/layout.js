// What all the play screens share: the masthead, and the dock, which stays at the bottom of the window.

import { h } from "../dom.js";
import { stroked } from "../icons.js";
import { masthead } from "../masthead.js";
import { GLYPHS } from "../service/screens.js";
import { printable, titled } from "../words.js";

/** @import { Child, Children, Props } from "../dom.js" */
/**
 * @typedef {object} Screen
 * @property {Child} [body]
 * @property {Child} [dock] Its rows, which come below any warning
 * @property {Props} [props] Those of the `main` element
 */
/**
 * @typedef {object} Heading
 * @property {string} [home] The address that the brand links to
 * @property {string | null} [ruleset]
 * @property {string | null} [player]
 * @property {string} [run]
 * @property {Child} [links]
 * @property {() => void} [signOut]
 */

/**
 * @param {Heading} heading
 * @param {import("./requests.js").Requests} requests
 * @param {Screen} screen
 */
export function playPage({ home, ruleset, player, run, links, signOut }, requests, screen) {
  const notice = requests.notice();
  const leave = { onclick: signOut, "aria-label": "Sign out", title: "Sign out" };
  return h(
    "div.play",
    { key: "play" },
    masthead(
      home,
      ruleset && h("h1", null, printable(titled(ruleset))),
      player && h("bdi", null, printable(player)),
      run && h("code.muted.wide-only", { title: run }, run.slice(0, 12)),
      h(
        "span.badges",
        null,
        links,
        signOut &&
          h("button.quiet", leave, stroked(GLYPHS.signOut), h("span.wide-only", null, "Sign out")),
      ),
    ),
    h("main", { "aria-busy": requests.isBusy, ...screen.props }, screen.body),
    h("footer.dock", { hidden: !notice && !screen.dock }, notice, screen.dock),
  );
}

/**
 * A row of the dock, with words and then buttons.
 * @param {Child} words
 * @param {Children} buttons
 */
export function dockRow(words, ...buttons) {
  return h("div.dock-row", { key: "row" }, h("div.said", null, words), h("div.bar", null, buttons));
}

/**
 * A card in the middle of the screen.
 * @param {Child} title
 * @param {Children} children
 */
export function lobbyCard(title, ...children) {
  return h("section.card.lobby-card", { key: "card" }, h("h2", null, title), children);
}

/** @param {import("./requests.js").Requests} requests */
export function loading({ warning }) {
  return { body: !warning && h("p.empty", { role: "status" }, "Loading…") };
}
