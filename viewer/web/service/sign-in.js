// The sign-in screen, which asks for a token.

import { h, render } from "../dom.js";
import { stroked } from "../icons.js";
import { alert, card, frame, GLYPHS } from "./screens.js";

const KINDS = [
  ["A key", "opens the console, as far as its role allows"],
  ["A pass", "plays new runs"],
  ["A player's token", "replays that player's run"],
];

/**
 * @param {HTMLElement} root
 * @param {(token: string) => Promise<void>} enter
 * @param {Error} [problem] Why the last token was refused
 */
export function mountSignIn(root, enter, problem) {
  const field = () => /** @type {HTMLInputElement | null} */ (root.querySelector("#token"));

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    draw(undefined, true);
    enter(field()?.value.trim() ?? "").catch((why) => field() && draw(why));
  }

  /**
   * @param {Error} [problem]
   * @param {boolean} [isBusy]
   */
  function draw(problem, isBusy) {
    const input = { id: "token", type: "password", required: true, autocomplete: "off" };
    const form = h(
      "form",
      { onsubmit: submit },
      h("label", { for: "token" }, "Token"),
      h("input.mono", { ...input, "aria-invalid": Boolean(problem) }),
      problem && alert(problem),
      h("button.primary", { disabled: isBusy }, "Sign in"),
    );
    const kinds = KINDS.map(([kind, use]) => h("li", null, h("b", null, kind), ` ${use}.`));
    const help = h("ul.kinds", null, kinds);
    render(root, frame(undefined, card(stroked(GLYPHS.key), "Sign in", form, help)));
    if (!isBusy) field()?.select();
  }

  document.title = "Sign in · Reprise";
  draw(problem);
  field()?.focus();
}
