// The screen on which any turn-based game is played: its picture, and its legal commands.

import { address } from "../address.js";
import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { assuranceBadge, masthead, verdictBadge } from "../masthead.js";
import { Playback } from "../playback.js";
import { rendererOf } from "../renderers.js";
import { stage } from "../replay/stage.js";
import { eventWords } from "../replay/timeline.js";
import { handleKey, transport } from "../replay/transport.js";
import { mountWatch } from "../service/watch.js";
import { counted, plain, printable, spaced, titled } from "../words.js";
import { commandButtons, jsonForm } from "./forms.js";
import { PlaySession } from "./session.js";

/** @import { Live } from "./session.js" */

/** How many of the newest events are listed beside the picture. */
const RECENT_EVENTS = 3;

/**
 * @param {HTMLElement} root
 * @param {import("../service/index.js").ActiveSession} caller A pass, or a player's token
 * @returns {() => void} Removes the screen and its listeners
 */
export function mountPlay(root, caller) {
  const { ruleset, player } = caller.me;
  const session = new PlaySession(caller, draw);
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {Playback | undefined} */
  let playback;
  /** It is set while the replay of an ended run is on show. @type {(() => void) | undefined} */
  let closeReplay;
  let filter = "";
  const renderer = rendererOf(ruleset, draw, onKey);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!playback || closeReplay) return;
    if (event.key === "Escape" || hasFrames(playback)) handleKey(playback, event);
  }

  /**
   * The playback of the run's newest events, which begins at their end.
   * @param {Live} live
   */
  function playbackOf({ states }) {
    if (playback?.states === states) return playback;
    const previous = playback;
    previous?.stop();
    playback = new Playback(states, renderer, draw);
    playback.moment = states.stops.at(-1) ?? playback.moment;
    playback.isMoving = previous !== undefined;
    playback.selected = previous?.selected ?? null;
    filter = "";
    renderer.annotate?.(states);
    return playback;
  }

  /** @param {Live} live */
  function runScreen(live) {
    const shown = playbackOf(live);
    const recent = live.states.events.slice(1).slice(-RECENT_EVENTS);
    const rows = recent.map((event) => h("li", { key: event.at }, eventWords(shown, event)));
    return h(
      "div.table-and-commands",
      null,
      h("div.table", null, stage(shown), hasFrames(shown) && transport(shown)),
      h(
        "aside.card.commands",
        null,
        live.summary.status === "open" ? commands(live) : result(live),
        rows.length > 0 &&
          h("section", null, h("h3", null, "Just now"), h("ul.recent", null, rows)),
      ),
    );
  }

  /** @param {Live} live */
  function commands({ turn, summary }) {
    const isAwaited = turn.waiting_for.includes(turn.player);
    const others = turn.waiting_for.map((/** @type {number} */ seat) => summary.players[seat]);
    const legal = turn.legal.map((/** @type {any} */ it) => it.command);
    const send = (/** @type {unknown} */ command) => session.send(command);
    const due = new Date(summary.due_at).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const waiting = ["Waiting for ", h("bdi", null, printable(others.join(", ")) || "the referee")];
    return [
      h("h2", { role: "status" }, isAwaited ? "Your turn" : waiting),
      isAwaited && summary.due_at && h("p.muted", null, `Move by ${due}, or forfeit.`),
      warning(),
      commandButtons(legal, { text: filter, set: (text) => ((filter = text), draw()) }, send),
      h(
        "details",
        { open: isAwaited && legal.length === 0 },
        h("summary", null, "Type a command"),
        jsonForm({ label: "Command, as JSON", action: "Send", isRequired: true }, send),
      ),
    ];
  }

  /** @param {Live} live */
  function result({ seat, summary }) {
    const { status, forfeit, outcome, scores, players, verdict, assurance } = summary;
    const name = (/** @type {number} */ it) => h("bdi", null, printable(players[it]));
    const score = (/** @type {unknown} */ value, /** @type {number} */ it) => [
      h("dt", null, name(it)),
      h("dd", { "data-score": it }, plain(value)),
    ];
    const watch = () => {
      const owner = { ...caller, token: seat.token };
      playback?.stop();
      closeReplay = mountWatch(root, owner, { run: seat.run }, "#play");
    };
    return [
      h("h2", { role: "status" }, status === "voided" ? "The run is void" : "The run is over"),
      warning(),
      status === "forfeited" &&
        forfeit &&
        h("p", null, name(forfeit.player), ` forfeits: ${printable(spaced(forfeit.reason))}.`),
      status !== "voided" && [
        h("p", { "data-outcome": true }, titled(plain(outcome))),
        scores &&
          h("section", null, h("h3", null, "Scores"), h("dl.facts", null, scores.map(score))),
        verdict && h("div.choices", null, verdictBadge(verdict), assuranceBadge(assurance)),
      ],
      h(
        "div.choices",
        null,
        session.mayOpen && h("button.primary", { onclick: () => session.leave() }, "Play again"),
        h("button", { onclick: watch }, "Watch the replay"),
      ),
    ];
  }

  /** @param {any} rules */
  function setupScreen({ schemas }) {
    const field = {
      label: "Setup, as JSON",
      action: "Start the run",
      initial: session.saved.setup,
    };
    return h(
      "section.card.commands.new-run",
      null,
      h("h2", null, "A new run"),
      h("p.muted", null, "Leave the setup empty if the game needs none."),
      warning(),
      jsonForm(field, (setup) => session.open(setup)),
      schemas?.setup &&
        h(
          "details",
          null,
          h("summary", null, "What a setup may hold"),
          h("pre.mono", null, JSON.stringify(schemas.setup, null, 2)),
        ),
    );
  }

  /** @param {any} challenge */
  function challengeScreen({ id, custody, attempts }) {
    const start = h(
      "button.primary",
      { onclick: () => session.open(undefined) },
      "Start an attempt",
    );
    return h(
      "section.card.commands.new-run",
      null,
      h("h2", null, `Challenge ${printable(id)}`),
      h("p.muted", null, `Each player has ${counted(attempts, "attempt")}.`),
      warning(),
      custody === "refereed" ? start : h("p", null, "It is played in the game's own client."),
    );
  }

  function warning() {
    const offline = session.isOffline && "The service does not answer. The page keeps trying.";
    const { words = offline, again } = session.warning ?? {};
    const retry = again && h("button", { onclick: again }, "Try again");
    return (
      words && h("div.notice.warn", { role: "alert" }, icon("warn"), h("p", null, words), retry)
    );
  }

  function screen() {
    if (session.live) return runScreen(session.live);
    if (session.challenge) return challengeScreen(session.challenge);
    if (session.rules) return setupScreen(session.rules);
    return warning() || h("p.empty", { role: "status" }, "Loading…");
  }

  function draw() {
    if (signal.aborted || closeReplay) return;
    const { live, isBusy } = session;
    const run = live?.seat.run;
    const heading = [
      h("h1", null, printable(titled(ruleset))),
      h("bdi", null, printable(player ?? "")),
      run && h("code.muted", { title: run }, run.slice(0, 12)),
    ];
    const props = { "aria-busy": isBusy, "data-run": run, "data-at": live?.turn.at };
    render(
      root,
      h("div.any-game", { key: "play" }, masthead("#", heading), h("main", props, screen())),
    );
    document.title = "Play · Reprise";
  }

  function onAddress() {
    if (!closeReplay || address().has("at")) return;
    closeReplay();
    closeReplay = undefined;
    draw();
  }

  addEventListener("hashchange", onAddress, { signal });
  addEventListener("keydown", onKey, { signal });
  session.resume();
  return () => {
    listening.abort();
    session.close();
    playback?.stop();
    renderer.close?.();
    closeReplay?.();
    render(root);
  };
}

/**
 * Whether the run's last event has steps of its own to play back, as a battle has.
 * @param {Playback} playback
 */
function hasFrames({ states }) {
  return states.events.at(-1)?.effects.some((effect) => effect.frame) ?? false;
}
