// The screens before a run: the choice of an opponent and a setup, and the wait for that opponent.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { sentence } from "../service/screens.js";
import { counted, printable } from "../words.js";
import { guard } from "./guard.js";
import { dockRow, lobbyCard } from "./layout.js";
import { SetupChooser } from "./setup.js";

/** @import { Screen } from "./layout.js" */
/** @import { Choice, PlaySession } from "./session.js" */

const OPPONENTS = {
  bot: { name: "A bot", hint: "Starts at once. Not rated.", action: "Start the game" },
  friend: { name: "A friend", hint: "You send them a link. Not rated.", action: "Create the link" },
  queue: {
    name: "Anyone",
    hint: "A waiting player near your rating, with the usual setup. Rated.",
    action: "Find an opponent",
  },
};

export class Lobby {
  /** @type {Choice} */
  #choice;
  /** @type {SetupChooser | undefined} */
  #setup;
  /** The link that was last copied. */
  #copied = "";
  #session;
  #changed;

  /**
   * @param {PlaySession} session
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
    const last = session.saved.choice;
    const isForTwo = session.rules?.players.min === 2;
    this.#choice = isForTwo ? { opponent: "bot", difficulty: "normal", ...last } : {};
  }

  /** @returns {Screen} */
  draw() {
    const { waiting, challenge } = this.#session;
    if (challenge) return this.#challengeScreen(challenge);
    if (!waiting) return this.#choiceScreen();
    this.close();
    return waiting.code ? this.#invitationScreen(waiting.code) : this.#queueScreen();
  }

  close() {
    this.#setup?.close();
    this.#setup = undefined;
  }

  /** @returns {Screen} */
  #choiceScreen() {
    const { rules, saved } = this.#session;
    const { opponent, seat } = this.#choice;
    const { ruleset, catalogue, schemas } = rules;
    const terms = { ruleset, catalogue, schema: schemas?.setup, isFixed: false };
    const setup = (this.#setup ??= new SetupChooser(
      { ...terms, setup: saved.choice?.setup },
      this.#changed,
    ));
    const hasSetup = opponent !== "queue";
    const problem = hasSetup && setup.problem;
    const isReady = !problem && !(hasSetup && setup.isLoading);
    const { action, hint } = opponent ? OPPONENTS[opponent] : { action: "Start the run", hint: "" };
    const onclick = isReady && guard.once(() => this.#start(hasSetup ? setup : undefined));
    return {
      body: [
        opponent && this.#opponentCard(),
        h("div", { key: "setup", hidden: !hasSetup }, setup.draw(opponent ? (seat ?? null) : 0)),
      ],
      dock: dockRow(
        h("p", { role: "status", "data-problem": Boolean(problem) }, problem || hint),
        h("button.main.primary", { "aria-disabled": !isReady, onclick }, action),
      ),
      props: { "data-state": "lobby" },
    };
  }

  /** @param {SetupChooser | undefined} chooser */
  #start(chooser) {
    const session = this.#session;
    try {
      const setup = chooser ? chooser.read() : session.saved.choice?.setup;
      session.start({ ...this.#choice, setup });
    } catch (error) {
      session.requests.warning = { words: sentence(/** @type {Error} */ (error)) };
      this.#changed();
    }
  }

  #opponentCard() {
    const { opponent } = this.#choice;
    const opponents = Object.entries(OPPONENTS).map(([value, { name }]) => [name, value]);
    const difficulties = Object.entries({ Easy: "easy", Normal: "normal", Hard: "hard" });
    const seats = Object.entries({ First: 0, Second: 1, Random: undefined });
    const hasDifficulty = opponent === "bot" && this.#session.rules.has_difficulties;
    return h(
      "section.card.opponent",
      { key: "opponent" },
      this.#options("Play against", "opponent", opponents, true),
      this.#options("Difficulty", "difficulty", difficulties, hasDifficulty),
      this.#options("Your seat", "seat", seats, opponent !== "queue"),
    );
  }

  /**
   * A row of buttons of which one is chosen. One that does not apply keeps its place.
   * @param {string} title
   * @param {keyof Choice} field
   * @param {any[][]} options Each has its name and its value
   * @param {boolean} applies
   */
  #options(title, field, options, applies) {
    const button = (/** @type {any[]} */ [name, value]) => {
      const onclick = () => ((this.#choice = { ...this.#choice, [field]: value }), this.#changed());
      const isChosen = applies && this.#choice[field] === value;
      return h("button", { "aria-pressed": isChosen, disabled: !applies, onclick }, name);
    };
    const group = h("div.options", { role: "group", "aria-label": title }, options.map(button));
    return h("div", null, h("h3", null, title), group);
  }

  /** @param {string} code */
  #invitationScreen(code) {
    const link = new URL(`#${new URLSearchParams({ invitation: code })}`, location.href).href;
    const field = { readonly: true, value: link, "aria-label": "Invitation link" };
    const isCopied = this.#copied === link;
    const card = lobbyCard(
      "Send this link to your friend",
      h("input.mono", { ...field, onfocus: (/** @type {any} */ event) => event.target.select() }),
      h(
        "div.choices",
        null,
        h("button.primary", { onclick: () => this.#copy(link) }, [
          icon(isCopied ? "pass" : "link"),
          isCopied ? "Copied" : "Copy the link",
        ]),
        h("a.button", { href: link, target: "_blank" }, "Open it in a new tab"),
      ),
      h("p.muted", null, "The game starts here as soon as they accept. They need no account."),
    );
    return this.#waitingScreen("inviting", card, "Waiting for your friend…");
  }

  /** @param {string} link */
  async #copy(link) {
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // A page from plain HTTP has only the older way to copy.
      /** @type {HTMLInputElement} */ (document.querySelector(".lobby-card input")).select();
      if (!document.execCommand("copy")) return;
    }
    this.#copied = link;
    this.#changed();
  }

  #queueScreen() {
    const words =
      "Keep this page open. The game starts as soon as another player is found. It is void unless each of you gives a first command before the countdown ends.";
    const card = lobbyCard("You are in the queue", h("p.muted", null, words));
    return this.#waitingScreen("queued", card, "Looking for an opponent…");
  }

  /**
   * @param {string} state
   * @param {import("../dom.js").Child} body
   * @param {string} words
   * @returns {Screen}
   */
  #waitingScreen(state, body, words) {
    const onclick = guard.once(() => this.#session.stopWaiting());
    const dock = dockRow(
      h("p.pulse", { role: "status" }, words),
      h("button.main", { key: "cancel", onclick }, "Cancel"),
    );
    return { body, dock, props: { "data-state": state } };
  }

  /**
   * @param {any} challenge
   * @returns {Screen}
   */
  #challengeScreen({ id, custody, attempts }) {
    const onclick = guard.once(() => this.#session.start({}));
    const isPlayedHere = custody === "refereed";
    return {
      body: lobbyCard(
        `Challenge ${printable(id)}`,
        h("p.muted", null, `Each player has ${counted(attempts, "attempt")}.`),
        !isPlayedHere && h("p", null, "It is played in the game's own client."),
      ),
      dock:
        isPlayedHere && dockRow(null, h("button.main.primary", { onclick }, "Start an attempt")),
      props: { "data-state": "lobby" },
    };
  }
}
