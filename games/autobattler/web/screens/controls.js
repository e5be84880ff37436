// The controls of a live run. What may be pressed comes only from `scene.legal`.

import { h } from "reprise/dom.js";

/** @import { Child, Props } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */

/**
 * The first legal command of this kind that has these fields.
 * @param {Scene} scene
 * @param {string} kind
 * @param {Record<string, unknown>} fields
 */
export function legalCommand({ legal }, kind, fields) {
  const wanted = Object.entries(fields);
  return legal.find((it) => it[kind] && wanted.every(([name, value]) => it[kind][name] === value));
}

/**
 * The props of a button. Without `act` it is marked as disabled, but it can keep the focus.
 * @param {(() => void) | false | undefined} act
 * @returns {Props}
 */
export function pressing(act) {
  return { "aria-disabled": !act, onclick: act };
}

/**
 * A handler that gives a command, or undefined if that command is not legal.
 * @param {Scene} scene
 * @param {string} kind
 * @param {Record<string, unknown>} fields
 * @returns {(() => void) | undefined}
 */
export function playing(scene, kind, fields) {
  const command = legalCommand(scene, kind, fields);
  return command && (() => scene.play(command));
}

/**
 * Says what to do next. Its height is fixed, so that other words move nothing.
 * @param {Child} news
 * @param {Child} words
 */
export function prompt(news, words) {
  return h("div.prompt", { role: "status" }, h("p.news", null, news), h("p.next", null, words));
}
