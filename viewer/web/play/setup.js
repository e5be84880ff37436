// A new run's setup: the game's own picture of it, or else a field for JSON.

import { h } from "../dom.js";
import { drawingOf, Frame } from "../frame/host.js";
import { plain } from "../words.js";
import { parseTyped } from "./forms.js";
import { guard } from "./guard.js";

/**
 * @typedef {object} SetupTerms
 * @property {string} ruleset
 * @property {any} catalogue
 * @property {any} setup The one that was chosen last, or the one to show
 * @property {boolean} isFixed
 * @property {any} [schema] The setup's JSON Schema
 */

export class SetupChooser {
  /** @type {Frame | undefined} */
  #frame;
  #typed;
  #terms;

  /**
   * @param {SetupTerms} terms
   * @param {() => void} changed Called when the page must be drawn again
   */
  constructor(terms, changed) {
    this.#terms = terms;
    this.#typed = JSON.stringify(terms.setup) ?? "";
    const drawing = drawingOf(terms.ruleset);
    this.#frame = drawing && new Frame(drawing, { changed, press: (it) => void guard.note(it) });
  }

  /** Whether the game's code has yet to say if it draws the setup. */
  get isLoading() {
    const frame = this.#frame;
    return frame !== undefined && frame.problem === undefined && frame.controls === undefined;
  }

  /** Why no run can start with the setup on show. */
  get problem() {
    return this.#drawn?.setupProblem;
  }

  /**
   * The setup, or undefined for the game's default.
   * @throws {Error} If what was typed is not JSON
   */
  read() {
    return this.#drawn ? this.#drawn.setup : parseTyped(this.#typed);
  }

  /** @param {number | null} player The viewer's seat, if it is known */
  draw(player) {
    const { ruleset, catalogue: content, setup = null, isFixed } = this.#terms;
    const frame = this.isLoading || this.#drawn ? this.#frame : undefined;
    frame?.show(setup, { isSetup: true, ruleset, content, player, isFixed });
    return h("div.stage", { key: "setup" }, frame?.element ?? this.#asText());
  }

  close() {
    this.#frame?.close();
  }

  get #drawn() {
    const controls = this.#frame?.problem === undefined ? this.#frame?.controls : undefined;
    return controls?.setup === undefined ? undefined : controls;
  }

  #asText() {
    const { setup, isFixed, schema } = this.#terms;
    if (isFixed)
      return plain(setup ?? {}) && h("p.card.lobby-card", null, `Setup: ${plain(setup)}`);
    const takesNothing = schema?.additionalProperties === false && !schema.properties;
    if (takesNothing) return null;
    const field = {
      rows: 3,
      spellcheck: "false",
      autocapitalize: "off",
      value: this.#typed,
      oninput: (/** @type {any} */ event) => (this.#typed = event.target.value),
    };
    return h(
      "section.card.lobby-card",
      null,
      h("label", null, "Setup, as JSON", h("textarea.mono", field)),
      h("p.muted", null, "Leave it empty for the game's default."),
      schema &&
        h(
          "details",
          null,
          h("summary", null, "What a setup may hold"),
          h("pre.mono", null, JSON.stringify(schema, null, 2)),
        ),
    );
  }
}
