// The replay screen: the picture, the timeline and the verdict.

import { address, amend } from "../address.js";
import { h, render } from "../dom.js";
import { nameOf, Reel } from "../film.js";
import { painterOf } from "../games/index.js";
import { tree } from "../games/tree.js";
import { icon } from "../icons.js";
import { assuranceBadge, isStorable, masthead, verdictBadge } from "../masthead.js";
import { Projector } from "../projector.js";
import { sceneOf } from "../scene.js";
import { printable, titled } from "../words.js";
import { proof, reason } from "./proof.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";
import { press, transport } from "./transport.js";

/** @import { Film } from "../film.js" */

/** Browsers ignore a page that changes its address too often, so it waits for this long a rest. */
const ADDRESS_DELAY = 150;

/**
 * @param {HTMLElement} root
 * @param {Film} film
 * @param {{ back?: string }} [options] `back` is the address of the list that led here
 * @returns {() => void} Takes it down
 */
export function mountReplay(root, film, { back } = {}) {
  const reel = new Reel(film);
  const projector = new Projector(reel, painterOf(film.ruleset), draw);
  let [tab, followed, copied] = ["Timeline", "", ""];
  /** @type {Record<string, boolean>} */
  let open = {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @type {Record<string, () => import("../dom.js").Child>} */
  const tabs = {
    Timeline: () => timeline(projector),
    State() {
      const { state = null, previous } = sceneOf(projector) ?? {};
      return tree(state, previous ?? state, { open, set: (next) => ((open = next), draw()) });
    },
    Proof: () => proof(projector),
  };

  function draw() {
    const here = nameOf(projector.moment);
    const tabButton = (/** @type {string} */ name) =>
      h("button", { "aria-pressed": name === tab, onclick: () => ((tab = name), draw()) }, name);
    const link = {
      "aria-label": "Copy a link to this moment",
      title: "Copy a link to this moment",
    };
    const share = h(
      "button.square",
      { ...link, onclick: copy },
      icon(copied === here ? "pass" : "link"),
    );
    render(
      root,
      h(
        "div.replay",
        { key: "replay" },
        masthead(back, heading(film)),
        reason(projector),
        h("main.replay-picture", null, stage(projector)),
        reel.stops.length > 1 && transport(projector, share),
        h(
          "aside.replay-side",
          null,
          h("nav.tabs", null, Object.keys(tabs).map(tabButton)),
          h("div.replay-panel", { key: tab }, tabs[tab]()),
        ),
      ),
    );
    if (followed !== `${tab} ${here}`) follow(root);
    followed = `${tab} ${here}`;
    clearTimeout(timer);
    timer = setTimeout(note, ADDRESS_DELAY);
  }

  function note() {
    if (reel.events.length > 0) amend({ at: nameOf(projector.moment) });
  }

  async function copy() {
    note();
    try {
      await navigator.clipboard.writeText(location.href);
      copied = nameOf(projector.moment);
      draw();
    } catch {
      // A page from plain HTTP has no clipboard.
      prompt("The link to this moment:", location.href);
    }
  }

  const listening = new AbortController();
  const { signal } = listening;
  const linked = (url = location.href) => reel.find(address(url).get("at"));
  // By the time that this fires, `note` may have written the old moment over the new one.
  const moved = (/** @type {HashChangeEvent} */ { newURL }) =>
    linked(newURL) && projector.seek(linked(newURL));
  addEventListener("keydown", (event) => press(projector, event), { signal });
  addEventListener("hashchange", moved, { signal });
  document.title = `${printable(film.ruleset ?? "log")} ${film.run?.slice(0, 8) ?? ""} · Reprise`;
  if (reel.events.length === 0) tab = "Proof";
  projector.seek(linked() ?? opening(reel));
  return () => {
    listening.abort();
    projector.stop();
    clearTimeout(timer);
    render(root);
  };
}

/**
 * A failing log opens where it fails, which is at its end if no event is to blame.
 * @param {Reel} reel
 */
function opening(reel) {
  const { report } = reel.film;
  if (!report || isStorable(report.verdict)) return reel.stops[0];
  return reel.find(String(report.at)) ?? reel.stops.at(-1);
}

/** @param {Film} film */
function heading({ ruleset, players, player, run, report }) {
  const names = players.map((name) => h("bdi", null, printable(name)));
  return [
    h("h1", null, printable(titled(ruleset ?? "unreadable log"))),
    h(
      "span.players",
      null,
      names.map((name, seat) => [seat > 0 && h("span.muted", null, " v "), name]),
    ),
    run && h("code.muted", { title: run }, run.slice(0, 12)),
    h(
      "span.badges",
      null,
      report && [verdictBadge(report.verdict), assuranceBadge(report.assurance)],
      player !== null && h("span.badge", null, `as ${printable(players[player])} sees it`),
    ),
  ];
}

/**
 * Keeps the timeline's current row in sight, and leaves the page itself where it is.
 * @param {HTMLElement} root
 */
function follow(root) {
  const panel = root.querySelector(".replay-panel");
  const row = panel?.querySelector("[aria-current=true]");
  if (!panel || !row) return;
  const [outer, inner] = [panel.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 5) {
    panel.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
