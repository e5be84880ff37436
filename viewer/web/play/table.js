// The screen of a live run: the picture, and the dock with each step's words and the player's buttons.

import { h } from "../dom.js";
import { rendererOf } from "../renderers.js";
import { stage } from "../replay/stage.js";
import { eventStory, stepWords } from "../replay/step.js";
import { handleKey, transport } from "../replay/transport.js";
import { hasFrames, nameOf } from "../states.js";
import { printable } from "../words.js";
import { findCommand } from "./commands.js";
import { Countdown } from "./countdown.js";
import { commandButtons, jsonForm } from "./forms.js";
import { guard } from "./guard.js";
import { dockRow } from "./layout.js";
import { LivePlayback } from "./live-playback.js";
import { consequences, headline, resultCard } from "./result.js";

/** @import { CommandButton } from "../scene.js" */
/** @import { LiveRun } from "./live-run.js" */
/** @import { PlaySession } from "./session.js" */

/** How many of the newest events are listed with the picture. */
const RECENT_EVENTS = 5;

export class Table {
  /** The button whose question is on show. @type {CommandButton | undefined} */
  #asking;
  #filter = "";
  /** How many events the renderer has been asked to label. */
  #annotated = 0;
  #wasInFrames = false;
  #countdown = new Countdown();
  #session;
  #changed;
  #playback;

  /**
   * @param {LiveRun} live
   * @param {PlaySession} session
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(live, session, changed) {
    this.live = live;
    this.#session = session;
    this.#changed = changed;
    const renderer = rendererOf(live.summary.ruleset, {
      changed,
      key: (event) => this.handleKey(event),
      press: (press, shown) => {
        const noted = guard.note(press);
        return (command) => {
          const legal = shown.legal === this.#legal ? findCommand(this.#legal, command) : undefined;
          if (legal !== undefined && guard.spend(noted)) this.#send(legal);
        };
      },
    });
    const seen = {
      at: session.saved.seen,
      mark: (/** @type {number} */ at) => session.markSeen(at),
    };
    this.#playback = new LivePlayback(live.states, renderer, changed, seen);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.key === "Escape" && this.#asking) this.#ask(undefined);
    else if (event.key === "Escape" || this.#playback.isInFrames) handleKey(this.#playback, event);
  }

  close() {
    this.#playback.close();
    this.#playback.renderer.close?.();
    this.#countdown.close();
  }

  /**
   * @param {string} replayLink The address of the run's replay
   * @returns {import("./layout.js").Screen}
   */
  draw(replayLink) {
    const { live } = this;
    const playback = this.#playback;
    this.#update();
    const isOver = !live.isOpen && playback.isCaughtUp;
    const isPointed = playback.renderer.isPointed ?? false;
    const table = h(
      "div.table",
      { key: live.seat.run, class: !isPointed && "with-list" },
      stage(playback),
      h(
        "aside",
        null,
        isOver ? resultCard(live) : this.#commandList(isPointed),
        this.#recentEvents(),
      ),
    );
    const said = [
      h("div.standing-line", null, this.#standing(isOver)),
      isOver ? consequences(live) : this.#question() || stepWords(playback),
    ];
    return {
      body: table,
      dock: [
        playback.isInFrames && transport(playback),
        dockRow(said, isOver ? this.#afterwards(replayLink) : this.#buttons()),
      ],
      props: {
        "data-run": live.seat.run,
        "data-at": live.turn.at,
        "data-shown": nameOf(playback.moment),
        "data-state": this.#state(isOver),
      },
    };
  }

  /** The commands that may be given now. There are none while earlier steps are on show. */
  get #legal() {
    return this.live.isOpen && this.#playback.isCaughtUp ? this.live.legal : [];
  }

  get #isAwaited() {
    return this.live.turn.waiting_for.includes(this.live.seat.seat);
  }

  /** @param {boolean} isOver */
  #state(isOver) {
    if (isOver) return "over";
    if (this.#playback.isInFrames) return "frames";
    if (!this.#playback.isCaughtUp) return "steps";
    return this.#isAwaited ? "turn" : "waiting";
  }

  /** Takes in whatever the run has gained since the last drawing. */
  #update() {
    const { states, summary } = this.live;
    const playback = this.#playback;
    if (this.#annotated < states.events.length) {
      playback.renderer.annotate?.(states, this.#annotated);
      this.#annotated = states.events.length;
    }
    playback.catchUp();
    // The rules do not know of a forfeit, so a live picture would go on asking for a command.
    const isCutShort = playback.isCaughtUp && ["forfeited", "voided"].includes(summary.status);
    playback.run = { isLive: !isCutShort, isRated: summary.rated === true, legal: this.#legal };
    if (findCommand(this.#legal, this.#asking?.command) === undefined) this.#asking = undefined;
    if (playback.isInFrames !== this.#wasInFrames) scrollTo(0, 0);
    this.#wasInFrames = playback.isInFrames;
  }

  /** @param {unknown} command */
  #send(command) {
    if (this.#session.requests.isBusy) return;
    this.#asking = undefined;
    this.#filter = "";
    this.live.send(command);
  }

  /** @param {CommandButton | undefined} button */
  #ask(button) {
    this.#asking = button;
    this.#changed();
    const first = /** @type {HTMLElement | null} */ (document.querySelector(".dock .bar button"));
    first?.focus({ preventScroll: true });
  }

  /** @param {boolean} isOver */
  #standing(isOver) {
    const { live } = this;
    const playback = this.#playback;
    const others = live.turn.waiting_for.map(
      (/** @type {number} */ it) => live.summary.players[it],
    );
    const words = {
      over: () => headline(live),
      frames: () => "Playing back",
      steps: () => "Playing back",
      turn: () => "Your turn",
      waiting: () => [
        "Waiting for ",
        h("bdi", null, printable(others.join(", ")) || "the referee"),
      ],
    }[this.#state(isOver)]();
    // This is not in the bar, because it goes away by itself, and a late press would land on a command.
    const skip = h("button.skip", { onclick: () => playback.skipSteps() }, "Skip");
    return [
      h("h2", { role: "status" }, words),
      this.#countdown.until(live.deadline, live.isVoidAtDeadline),
      !playback.isInFrames && playback.eventsBehind > 1 && skip,
    ];
  }

  #question() {
    return this.#asking && h("p.question", { role: "alert" }, this.#asking.question);
  }

  #buttons() {
    const playback = this.#playback;
    const asking = this.#asking;
    if (playback.isInFrames) {
      const label = playback.isAtEnd ? "Continue" : "Skip";
      return this.#button(label, ["main", playback.isAtEnd && "primary"], () =>
        playback.leaveFrames(),
      );
    }
    if (asking) {
      return [
        this.#button("Keep playing", [], () => this.#ask(undefined)),
        this.#button(asking.label, ["main", "danger"], () => this.#send(asking.command)),
      ];
    }
    const buttons = playback.renderer.buttons ?? [];
    const inOrder = buttons.toSorted((one, other) => Number(one.isMain) - Number(other.isMain));
    return inOrder.map((button) => {
      const command = findCommand(this.#legal, button.command);
      const act = button.question ? () => this.#ask(button) : () => this.#send(command);
      const classes = button.isMain ? ["main", "primary"] : [];
      return this.#button(button.label, classes, command === undefined ? undefined : act);
    });
  }

  /**
   * A button of the bar. One that cannot be used now can still have the focus.
   * @param {string} label
   * @param {(string | false)[]} classes
   * @param {(() => unknown) | undefined} act
   */
  #button(label, classes, act) {
    const onclick = act && guard.once(act);
    return h("button", { key: label, class: classes, "aria-disabled": !act, onclick }, label);
  }

  /** @param {string} replayLink */
  #afterwards(replayLink) {
    const session = this.#session;
    return [
      this.#button("Watch the replay", [], () => (location.hash = replayLink)),
      session.mayOpen && this.#button("New game", [], () => session.leave()),
      session.mayRepeat && this.#button("Play again", ["main", "primary"], () => session.repeat()),
    ];
  }

  /** @param {boolean} isPointed Whether the picture offers the commands, so that these are folded away */
  #commandList(isPointed) {
    const legal = this.#legal;
    const mayGive = this.live.isOpen && this.#playback.isCaughtUp;
    const send = (/** @type {unknown} */ command) =>
      mayGive && guard.spend() && this.#send(command);
    const setFilter = (/** @type {string} */ text) => ((this.#filter = text), this.#changed());
    const parts = [
      commandButtons(legal, { text: this.#filter, set: setFilter }, send),
      h(
        "details",
        { key: "typed", open: this.#isAwaited && this.live.legal.length === 0 },
        h("summary", null, "Type a command"),
        jsonForm({ label: "Command, as JSON", action: "Send" }, send),
      ),
    ];
    const title = h(isPointed ? "summary" : "h3", null, "All commands");
    return h(isPointed ? "details.card" : "section.card", { key: "commands" }, [
      title,
      h("div.commands", null, parts),
    ]);
  }

  #recentEvents() {
    const playback = this.#playback;
    const { states, moment, isInFrames, isCaughtUp } = playback;
    const last = isInFrames ? moment.at - 1 : moment.at;
    const recent = states.events.filter(({ at }) => at > 0 && at <= last).slice(-RECENT_EVENTS);
    const rows = recent.map((event) => h("li", { key: event.at }, eventStory(playback, event)));
    const again = h("button", { onclick: () => playback.watchFramesAgain() }, "Watch it again");
    return (
      rows.length > 0 &&
      h(
        "section.card",
        { key: "recent" },
        h("h3", null, "Just now"),
        h("ul.recent", null, rows),
        isCaughtUp && hasFrames(states.event(moment.at)) && again,
      )
    );
  }
}
