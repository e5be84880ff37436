// Draws a live run. It uses the replay's screens with controls added, and plays back each battle.

import { h } from "reprise/dom.js";
import { handleKey } from "reprise/replay/transport.js";
import { mark, price } from "../screens/catalogue.js";
import { runScreen } from "../screens/run.js";
import { battleOf, battleScreen } from "./battle.js";
import { resultScreen } from "./result.js";

/** @import { Playback } from "reprise/playback.js" */
/** @import { Live } from "./live.js" */
/** @import { PlaySession } from "./session.js" */

/**
 * How many milliseconds the draft stays on show after its last pick, so that the pick can be seen.
 */
const PICK_TIME = 650;

export class LiveScreen {
  /** @type {Live | undefined} */
  #live;
  /** @type {Playback | undefined} */
  #battle;
  /** @type {any} */
  #selected = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pick;
  #speed = 2;
  #isLeaving = false;

  /**
   * @param {PlaySession} session
   * @param {() => void} changed Called when the page must be drawn again
   * @param {() => void} watch Opens the replay
   */
  constructor(session, changed, watch) {
    this.session = session;
    this.changed = changed;
    this.watch = watch;
  }

  /** Catches up with the session's run if that has changed, and starts playing any new battle. */
  follow() {
    const { live, saved } = this.session;
    if (live === this.#live) return;
    const isSameRun = live?.run === this.#live?.run;
    this.stop();
    this.#live = live;
    this.#isLeaving = false;
    this.#selected = isSameRun ? { card: this.#selected?.card } : null;
    if (!live) return;
    if (isSameRun && live.event.action?.command?.pick) {
      this.#pick = setTimeout(() => ((this.#pick = undefined), this.changed()), PICK_TIME);
    }
    this.#battle = saved.seen === live.event.at ? undefined : battleOf(live, this.changed);
    if (this.#battle) {
      this.#selected = null;
      this.#battle.speed = this.#speed;
      this.#battle.toggle();
    }
  }

  /** Stops all timers. */
  stop() {
    clearTimeout(this.#pick);
    this.#battle?.stop();
    this.#speed = this.#battle?.speed ?? this.#speed;
    this.#battle = this.#pick = undefined;
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const leavesBattle = event.shiftKey && event.key.startsWith("Arrow");
    if (this.#battle && !leavesBattle) handleKey(this.#battle, event);
    else if (event.key === "Escape") this.#select(null);
  }

  /** @param {Live} live */
  draw(live) {
    const { session } = this;
    if (this.#battle) {
      const done = () => (session.watched(live.event.at), this.stop(), this.changed());
      return battleScreen(this.#battle, done);
    }
    const legal = new Set(live.legal.map((command) => JSON.stringify(command)));
    const controls = {
      legal: live.legal,
      can: (/** @type {any} */ command) => legal.has(JSON.stringify(command)),
      send: (/** @type {any} */ command) => session.send(command),
      showsPick: this.#pick !== undefined,
      resultScreen: resultScreen(session, live, this.watch),
    };
    const select = (/** @type {any} */ it) => this.#select(it);
    return [
      h(
        "div.stage.moving",
        null,
        runScreen({ ...live, selected: this.#selected, select }, controls),
      ),
      controls.can("abandon") && this.#orders(live, controls.can("fight")),
    ];
  }

  /** @param {any} selected */
  #select(selected) {
    this.#selected = selected;
    this.changed();
  }

  /**
   * @param {Live} live
   * @param {boolean} mayFight
   */
  #orders({ event: { state, overlay }, summary }, mayFight) {
    const ask = (/** @type {boolean} */ is) => () => ((this.#isLeaving = is), this.changed());
    const send = (/** @type {string} */ command) => () => this.session.send(command);
    if (this.#isLeaving) {
      return h(
        "footer.card.orders",
        null,
        h("button", { onclick: ask(false) }, "Keep playing"),
        h(
          "p",
          { role: "alert" },
          `Giving up ends the run, and costs ${overlay.leaving_costs} rating.`,
        ),
        h("button.danger", { onclick: send("abandon") }, "Give up the run"),
      );
    }
    const due = new Date(summary.due_at).toLocaleTimeString([], { timeStyle: "short" });
    const { win, loss } = overlay.pay;
    return h(
      "footer.card.orders",
      null,
      h("button", { onclick: ask(true) }, "Give up"),
      h(
        "p.muted",
        null,
        h("span.stakes", null, "A win pays ", price(win), " and a loss ", price(loss), ". "),
        summary.due_at && `Move by ${due}, or forfeit.`,
      ),
      state.phase !== "draft" &&
        h(
          "button.primary",
          { disabled: !mayFight, title: !mayFight && "Place a unit first", onclick: send("fight") },
          mark("attack"),
          "Fight",
        ),
    );
  }
}
