// Playing with a key: the choice of a name and a game. The key then issues a pass, and plays with that.

import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { pathOf } from "../service/api.js";
import { printable, titled } from "../words.js";
import { mountPlay } from "./index.js";
import { loading, playPage } from "./layout.js";
import { ask, Requests } from "./requests.js";
import { Stored } from "./storage.js";

/** @import { ActiveSession } from "../service/index.js" */
/** @import { Caller } from "./session.js" */

/** Each tab has a name of its own, so that two tabs can play each other. @type {Stored<string>} */
export const tabName = new Stored("sessionStorage", null, "name");

/**
 * @param {string} key
 * @param {string} player
 * @param {string} ruleset
 * @returns {Promise<Caller>}
 */
export async function borrowPass(key, player, ruleset) {
  const { pass } = await ask(key, "v1/passes", { body: { player, ruleset } });
  const me = { player, ruleset, run: null, seat: null };
  return { token: pass, me: { kind: "pass", ...me }, isBorrowed: true };
}

/** The field for this tab's name. */
export function nameField() {
  const field = {
    name: "player",
    required: true,
    pattern: ".*\\S.*",
    autocomplete: "off",
    value: tabName.get() ?? "",
    oninput: (/** @type {any} */ event) => tabName.set(event.target.value),
  };
  return h("label", null, "Your name", h("input", field));
}

/**
 * @param {HTMLElement} root
 * @param {ActiveSession} session
 * @param {string} ruleset The game that the address names, or empty
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountFrontPage(root, session, ruleset) {
  const requests = new Requests(draw);
  const listening = new AbortController();
  const signOut = () => session.signOut();
  /** The rules of each game that can be played here. @type {any[] | undefined} */
  let games;
  /** @type {(() => void) | undefined} */
  let closeGame;

  async function load() {
    const player = tabName.get()?.trim();
    if (ruleset && player) {
      try {
        const caller = await borrowPass(session.token, player, ruleset);
        const links = h("a.button.quiet", { href: "#play" }, "All games");
        const tools = { home: "#play", links, signOut };
        if (!listening.signal.aborted) closeGame = mountPlay(root, caller, tools);
        return true;
      } catch (error) {
        const problem = /** @type {import("../service/api.js").Problem} */ (error);
        if (problem.isTransient) throw problem;
        requests.warning = { words: `You cannot play ${printable(ruleset)}: ${problem.message}.` };
      }
    }
    const { rulesets } = await ask(session.token, "v1/rules");
    const rulesOf = (/** @type {string} */ name) => ask(session.token, pathOf("rules", name));
    const all = await Promise.allSettled(rulesets.map(rulesOf));
    const known = all.flatMap((it) => (it.status === "fulfilled" ? [it.value] : []));
    games = known.filter((rules) => rules.tick_rate === null && rules.players.min <= 2);
    return true;
  }

  /** @param {SubmitEvent} event */
  function choose(event) {
    event.preventDefault();
    const chosen = /** @type {HTMLButtonElement} */ (event.submitter).value;
    if (chosen === ruleset) requests.attempt(async () => void (await load()));
    else location.hash = `#${new URLSearchParams({ play: chosen })}`;
  }

  /** Enter in the name's field would choose the first game. @param {KeyboardEvent} event */
  function leaveName(event) {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (root.querySelector(".games button"))?.focus();
  }

  /** @param {any[]} games */
  function welcome(games) {
    const secondTab = h("a", { href: "#play", target: "_blank" }, "open a second tab");
    return h(
      "form.welcome",
      { onsubmit: choose, onkeydown: leaveName },
      h("h1", null, "Play a game"),
      h("p.muted", null, "The service referees every move, and each run ends with a replay."),
      nameField(),
      h("p.muted", null, "Runs are rated under this name, and it stays in their logs."),
      h("div.games", null, games.map(gameCard)),
      h(
        "p.muted",
        null,
        ["To play both sides of a game for two, ", secondTab, " and take another name there. "],
        ["The ", h("a", { href: "#" }, "console"), " lists every run, with ladders and replays."],
      ),
    );
  }

  function draw() {
    if (listening.signal.aborted || closeGame) return;
    const links = h("a.button.quiet", { href: "#" }, "Console");
    const screen = games ? { body: welcome(games) } : loading(requests);
    render(root, playPage({ home: "#play", links, signOut }, requests, screen));
    document.title = "Play · Reprise";
  }

  draw();
  requests.repeat(load, listening.signal);
  return () => {
    listening.abort();
    closeGame?.();
  };
}

/** @param {any} rules */
function gameCard({ ruleset, players }) {
  const kind = players.min === 2 ? "For two, or against a bot" : "For one player";
  return h(
    "button.card",
    { key: ruleset, value: ruleset, "data-game": ruleset },
    h("span.mark", null, icon("play")),
    h("b", null, printable(titled(ruleset))),
    h("span.muted", null, kind),
  );
}
