// The replay screen: the picture, the timeline and the verdict.

import { address, updateAddress } from "../address.js";
import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { assuranceBadge, isStorable, masthead, openBadge, verdictBadge } from "../masthead.js";
import { Playback } from "../playback.js";
import { TickPlayback } from "../real-time/playback.js";
import { tickStage } from "../real-time/stage.js";
import { rendererOf } from "../renderers.js";
import { sceneOf } from "../scene.js";
import { nameOf, ReplayStates } from "../states.js";
import { tree } from "../tree.js";
import { printable, titled } from "../words.js";
import { annulledNotice, isHeaderSuspect, openNotice, proof, reason } from "./proof.js";
import { keepInPlace, rowOf, scrollToCurrentRow } from "./scrolling.js";
import { stage } from "./stage.js";
import { stepWords } from "./step.js";
import { timeline } from "./timeline.js";
import { handleKey, transport } from "./transport.js";

/** @import { Replay } from "../states.js" */
/** @import { ClickedRow } from "./scrolling.js" */
/**
 * What a service adds to a replay.
 * @typedef {object} Surroundings
 * @property {string} [back] The address of the screen that led here
 * @property {string} [details] The address of the run's screen in the console
 * @property {{ status: string, custody: string | null, annulled: boolean, rated: boolean }} [stored]
 *   The run's summary
 */

/**
 * Browsers ignore a page that changes its address too often, so the address is updated only once
 * the moment has stayed the same for this many milliseconds.
 */
const ADDRESS_DELAY = 150;

/**
 * @param {HTMLElement} root
 * @param {Replay} replay
 * @param {Surroundings} [surroundings]
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountReplay(root, replay, surroundings = {}) {
  const shownLog = () => ["run", "rejection", "screen"].map((it) => address().get(it)).join();
  const ownLog = shownLog();
  const { back, stored } = surroundings;
  // The log of an open run is incomplete, but that is no verdict on the run.
  const isOpen = stored?.status === "open" && replay.report?.verdict === "incomplete";
  const playback = playbackOf(replay, draw, (event) => handleKey(playback, event));
  const { states, renderer } = playback;
  playback.run.isRated = stored?.rated === true;
  let tab = "Timeline";
  let scrolledTo = "";
  /** The timeline's row that is being clicked, and where it was. @type {ClickedRow | undefined} */
  let clickedRow;
  let copied = "";
  /** A moment that the address named, and the replay lacks. @type {{ at: string, shownAt: string } | undefined} */
  let badLink;
  /** @type {Record<string, boolean>} */
  let open = {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @type {Record<string, () => import("../dom.js").Child>} */
  const tabs = {
    Timeline: () => timeline(playback),
    State() {
      const { state = null, previous } = sceneOf(playback) ?? {};
      return tree(state, previous ?? state, { open, set: (next) => ((open = next), draw()) });
    },
    Proof: () => proof(playback, isOpen),
  };

  function draw() {
    const here = nameOf(playback.moment);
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
        masthead(back, heading(states, surroundings, isOpen)),
        isOpen ? openNotice() : stored?.annulled ? annulledNotice() : reason(playback, showHeader),
        h(
          "main.replay-picture",
          null,
          playback instanceof TickPlayback ? tickStage(playback) : stage(playback),
        ),
        h(
          "div.replay-controls",
          { key: "controls" },
          addressNotice(),
          states.stops.length > 1 && [step(), transport(playback, share)],
        ),
        h(
          "aside.replay-side",
          null,
          h("nav.tabs", null, Object.keys(tabs).map(tabButton)),
          h("div.replay-panel", { key: tab }, tabs[tab]()),
        ),
      ),
    );
    if (clickedRow) keepInPlace(root, clickedRow);
    else if (scrolledTo !== `${tab} ${here}`) scrollToCurrentRow(root);
    clickedRow = undefined;
    scrolledTo = `${tab} ${here}`;
    clearTimeout(timer);
    timer = setTimeout(writeAddress, ADDRESS_DELAY);
  }

  function showHeader() {
    tab = "Proof";
    draw();
    root.querySelector("[data-facts=Run]")?.scrollIntoView({ block: "center" });
  }

  /** It stays until the reader goes to another moment. */
  function addressNotice() {
    if (badLink?.shownAt !== nameOf(playback.moment)) return (badLink = undefined);
    const range = `Its events go from ${states.events[0]?.at} to ${states.events.at(-1)?.at}`;
    const words = `This replay has no moment “${printable(badLink.at.slice(0, 40))}”. ${range}.`;
    return h("p.notice.warn", { role: "alert" }, icon("warn"), words);
  }

  /**
   * Goes to the moment that an address names, or else to `otherwise`.
   * @param {string} url
   * @param {import("../states.js").Moment | undefined} otherwise
   */
  function follow(url, otherwise) {
    const at = address(url).get("at");
    const linked = states.find(at);
    playback.seek(linked ?? otherwise);
    const isBad = at !== null && !linked && states.events.length > 0;
    badLink = isBad ? { at, shownAt: nameOf(playback.moment) } : undefined;
    draw();
  }

  /** A tick has no words. */
  function step() {
    return !(playback instanceof TickPlayback) && stepWords(playback);
  }

  /** Back changes the address a moment before this screen goes, and the next screen's must stay as it is. */
  function writeAddress() {
    if (states.events.length === 0 || shownLog() !== ownLog) return;
    updateAddress({ at: nameOf(playback.moment) });
  }

  async function copy() {
    writeAddress();
    try {
      await navigator.clipboard.writeText(location.href);
      copied = nameOf(playback.moment);
      draw();
    } catch {
      // A page from plain HTTP has no clipboard.
      prompt("The link to this moment:", location.href);
    }
  }

  const listening = new AbortController();
  const { signal } = listening;
  // This reads the event's URL, because `writeAddress` may already have overwritten the location.
  const moved = (/** @type {HashChangeEvent} */ { newURL }) =>
    address(newURL).has("at") && follow(newURL, undefined);
  addEventListener("keydown", (event) => handleKey(playback, event), { signal });
  addEventListener("click", (event) => (clickedRow = rowOf(event)), { signal, capture: true });
  addEventListener("hashchange", moved, { signal });
  document.title = `${printable(replay.ruleset ?? "log")} ${replay.run?.slice(0, 8) ?? ""} · Reprise`;
  if (states.events.length === 0) tab = "Proof";
  renderer.annotate?.(states);
  follow(location.href, firstMoment(states));
  return () => {
    listening.abort();
    playback.stop();
    renderer.close?.();
    clearTimeout(timer);
    render(root);
  };
}

/**
 * A real-time run is played by the clock, unless the rules refuse to start it.
 * @param {Replay} replay
 * @param {() => void} changed
 * @param {(event: KeyboardEvent) => void} key
 * @returns {Playback}
 */
function playbackOf(replay, changed, key) {
  if (replay.real_time && replay.events[0]?.refusal === null) {
    return new TickPlayback(replay, replay.real_time, changed, key);
  }
  const renderer = rendererOf(replay.ruleset, { changed, key });
  return new Playback(new ReplayStates(replay), renderer, changed);
}

/**
 * A failing log opens at the failing event, or else at its header or its end.
 * @param {ReplayStates} states
 */
function firstMoment(states) {
  const { report } = states.replay;
  if (!report || isStorable(report.verdict) || isHeaderSuspect(report)) return states.stops[0];
  return states.find(String(report.at)) ?? states.stops.at(-1);
}

/**
 * @param {ReplayStates} states
 * @param {Surroundings} surroundings
 * @param {boolean} isOpen
 */
function heading({ replay, isVoid }, { back, details, stored }, isOpen) {
  const { ruleset, players, player, run, report } = replay;
  const names = players.map((name) => h("bdi", null, printable(name)));
  return [
    back && details && h("a.button.quiet", { href: back }, icon("back"), "Back"),
    h("h1", null, printable(titled(ruleset ?? "unreadable log"))),
    h(
      "span.players",
      null,
      names.map((name, seat) => [seat > 0 && h("span.muted", null, " v "), name]),
    ),
    run && h("code.muted", { title: run }, run.slice(0, 12)),
    details && h("a", { href: details }, "Details"),
    h(
      "span.badges",
      null,
      isVoid && h("span.badge.warn", null, "void"),
      stored?.annulled && h("span.badge.warn", null, "annulled"),
      isOpen && openBadge(stored?.custody ?? null),
      report && !isOpen && [verdictBadge(report.verdict), assuranceBadge(report.assurance)],
      player !== null && h("span.badge", null, `as ${printable(players[player])} sees it`),
    ),
  ];
}
