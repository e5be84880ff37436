// Finds every command that a board game's picture can give, by pressing everything in it. A picture
// is plain data with handlers, so this runs the drawing code in Node, which is far quicker than a page.

import assert from "node:assert/strict";
import { register } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, stateAt } from "./harness.js";

const SHARED = pathToFileURL(join(ROOT, "viewer/web/")).href;
const RESOLVER = `export const resolve = (name, context, next) =>
  next(name.replace(/^reprise\\//, ${JSON.stringify(SHARED)}), context);`;
register(`data:text/javascript,${encodeURIComponent(RESOLVER)}`);

/** What a game's `index.js` exports. */
export function drawingOf(game) {
  return import(pathToFileURL(join(ROOT, "games", game, "web/index.js")));
}

function controlsIn(node) {
  if (typeof node === "string") return [];
  const isControl = node.props.onclick && !node.props.disabled;
  return [...(isControl ? [node.props] : []), ...node.children.flatMap(controlsIn)];
}

/** The commands that any sequence of presses gives, on the controls that `mayPress` accepts. */
function commandsOf(drawing, scene, mayPress) {
  const given = new Set();
  const selections = new Map([["null", null]]);
  for (const selected of selections.values()) {
    let pressed;
    const select = (next) => selections.set(JSON.stringify(next), next);
    const play = (command) => {
      assert.ok(!pressed["data-point"] || pressed["data-offer"], "a target has no mark");
      given.add(JSON.stringify(command));
    };
    const controls = controlsIn(drawing.draw(scene.state, { ...scene, selected, select, play }));
    for (pressed of controls.filter(mayPress)) pressed.onclick();
  }
  return given;
}

/**
 * Asserts that the picture and the page's buttons give exactly the legal commands after an event,
 * by pointing and by Tab alone. Returns those commands.
 */
export function assertOffersLegal(drawing, log, at, content) {
  const { state, legal: listed } = stateAt(log, at);
  if (listed.length === 0) return [];
  const player = listed[0].by;
  const legal = listed.filter((it) => it.by === player).map((it) => it.command);
  const event = { at, action: null, refusal: null, effects: [], state, overlay: null };
  const scene = {
    content,
    players: ["ann", "bob"],
    player,
    state,
    event,
    effect: 0,
    isLive: true,
    legal,
  };
  const wanted = legal.map((it) => JSON.stringify(it)).sort();
  const inBar = drawing.buttons(state, scene).map((it) => JSON.stringify(it.command));
  for (const mayPress of [() => true, (control) => control.tabindex !== -1]) {
    const given = [
      ...commandsOf(drawing, scene, mayPress),
      ...inBar.filter((it) => wanted.includes(it)),
    ];
    assert.deepEqual(given.sort(), wanted, `after event ${at} of ${log}`);
  }
  return legal;
}
