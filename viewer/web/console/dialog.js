// The dialog in which every change is made. It asks for a reason, and shows a preview first if there is one.

import { h, render } from "../dom.js";
import { alert } from "../service/screens.js";
import { input } from "./fields.js";

/** @import { Child } from "../dom.js" */
/**
 * What was entered, by the fields' names. `reason` is always among them.
 * @typedef {Record<string, string>} Values
 */
/**
 * @typedef {object} Change
 * @property {Child} title
 * @property {Child} words What the change does
 * @property {Child} [fields] Those before the reason
 * @property {string} verb The label of the button that makes the change
 * @property {boolean} [isDestructive]
 * @property {(values: Values) => Promise<Child>} [preview] Says what would change, and changes nothing
 * @property {(values: Values, form: HTMLFormElement) => Promise<Outcome>} act
 */
/**
 * @typedef {object} Outcome
 * @property {string} done A sentence for the screen
 * @property {Child} [shown] What the dialog shows before it closes, such as a new secret
 */

/**
 * @param {Change} change
 * @param {(done: string) => void} changed Called once the change is made
 * @returns {() => void} Closes the dialog
 */
export function openDialog(change, changed) {
  const dialog = document.createElement("dialog");
  dialog.className = "service change";
  dialog.setAttribute("aria-labelledby", "change-title");
  const fields = [
    change.fields,
    input("Reason", { name: "reason", required: true, pattern: ".*\\S.*" }, "For the audit trail."),
  ];
  let isBusy = false;
  /** @type {Child} */
  let preview;
  /** @type {Child} */
  let problem;

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (isBusy) return;
    const form = /** @type {HTMLFormElement} */ (event.target);
    const values = /** @type {Values} */ (Object.fromEntries(new FormData(form)));
    values.reason = values.reason.trim();
    isBusy = true;
    problem = null;
    draw();
    try {
      if (change.preview && !preview) preview = await change.preview(values);
      else return finish(await change.act(values, form));
    } catch (error) {
      problem = alert(/** @type {Error} */ (error));
    }
    isBusy = false;
    draw();
    // The focus leaves the form's controls, so that a second Enter cannot confirm an unread preview.
    /** @type {HTMLElement | null} */ (dialog.querySelector(".answer"))?.focus();
  }

  /** @param {Outcome} outcome */
  function finish({ done, shown }) {
    isBusy = false;
    changed(done);
    if (!shown) return dialog.close();
    const close = h("button.primary", { onclick: () => dialog.close() }, "Done");
    render(dialog, h("div", null, heading(), shown, h("footer", null, close)));
    dialog.querySelector("input")?.select();
  }

  function heading() {
    return h("h2", { id: "change-title" }, change.title);
  }

  function draw() {
    const needsPreview = change.preview && !preview;
    // A preview holds only for the values that it was made with.
    const oninput = () => ((preview = problem = null), draw());
    const tone = change.isDestructive && !needsPreview ? "destructive" : "primary";
    const form = h(
      "form",
      { onsubmit: submit, oninput, autocomplete: "off" },
      heading(),
      h("p.muted", null, change.words),
      h("fieldset", { disabled: isBusy }, fields),
      (preview || problem) && h("div.answer", { tabindex: -1 }, preview, problem),
      h(
        "footer",
        null,
        h("button", { type: "button", disabled: isBusy, onclick: () => dialog.close() }, "Cancel"),
        h("button", { class: tone, disabled: isBusy }, needsPreview ? "Preview" : change.verb),
      ),
    );
    render(dialog, form);
  }

  dialog.oncancel = (event) => isBusy && event.preventDefault();
  dialog.onclose = () => dialog.remove();
  draw();
  document.body.append(dialog);
  dialog.showModal();
  return () => dialog.close();
}
