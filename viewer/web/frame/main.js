// The script of the worker in which a game's drawing code runs. It calls the game's `draw` when the
// page asks for a picture, and sends the result to `display.js`.

import { h } from "../dom.js";
import { fallback } from "../fallback.js";
import { loadLog, stretchViews } from "../real-time/requests.js";
import * as tree from "../tree.js";
import { Handlers } from "./handlers.js";
import { Surface } from "./surface.js";

/** @import { Renderer } from "../scene.js" */
/** @import { DecodedEvent } from "../states.js" */

const surface = new Surface();
const handlers = new Handlers();
/** The exports of the game's `index.js`. @type {Renderer} */
let game = tree;
/** Why the game's `index.js` could not be loaded. @type {string | null} */
let loadProblem = null;
/** The scene's data, as the page has sent it. @type {any} */
const scene = {};
/** @type {any} */
let selected = null;
/** The branches that the reader has opened or shut, in the tree that replaces a failed picture. */
let folds = {};
/** The setup that is being chosen. @type {any} */
let setup;

/** What the page and the frame can ask for. @type {Record<string, (...values: any[]) => unknown>} */
const REQUESTS = {
  show(changes) {
    Object.assign(scene, changes);
    draw();
  },
  loadLog,
  stretchViews,
  deselect: () => select(null),
  resize(width, height) {
    surface.room = { width, height };
    if (surface.isPainted) draw();
  },
  handle(handler, event) {
    optional(() => handlers.call(handler, event));
    postMessage({ kind: "handled" });
  },
  /** The label of each event, and the duration of each of its effects. */
  annotate: (/** @type {DecodedEvent[]} */ events, earlier, content) =>
    events.map((event, index) => ({
      // The game is not asked about a refused command, which may name things that do not exist.
      label:
        event.refusal === null &&
        event.action?.command !== undefined &&
        optional(() => game.label?.(event, events[index - 1] ?? earlier, content)),
      durations: event.effects.map(
        ({ effect, frame }) => frame && optional(() => game.effectDuration?.(effect)),
      ),
    })),
};

/**
 * Calls a part of the game's code that the page can do without.
 * @param {() => unknown} call
 */
function optional(call) {
  try {
    return call();
  } catch (error) {
    console.error(error);
  }
}

/** @param {any} value */
function select(value) {
  selected = value;
  if ("state" in scene) draw();
}

function draw() {
  if (scene.isSetup) return drawSetup();
  if (loadProblem !== null) return drawFallback(loadProblem);
  const seek = (/** @type {number} */ effect) => postMessage({ kind: "seek", value: effect });
  const play = (/** @type {unknown} */ command) => postMessage({ kind: "play", value: command });
  const whole = { ...scene, selected, select, seek, play };
  try {
    send((canvas) => game.draw(scene.state, { ...whole, canvas }));
    if (scene.isLive) sendControls({ buttons: buttonsOf(whole) });
  } catch (error) {
    // The drawing code may not fit this state, such as one from another version of the rules.
    console.error(error);
    drawFallback(String(error));
  }
}

/**
 * The page has controls of its own inside an event, so the game is not asked about a frame's state.
 * @param {import("../scene.js").Scene} whole
 */
function buttonsOf(whole) {
  const isFrame = whole.event.effects[whole.effect - 1]?.frame !== undefined;
  return game.buttons && (isFrame ? [] : game.buttons(whole.state, whole));
}

/** `scene.state` is the setup that was chosen last time, or the one to show. */
function drawSetup() {
  const { ruleset, content, player, isFixed, state } = scene;
  const choose = (/** @type {unknown} */ next) => isFixed || ((setup = next), draw());
  const { drawSetup, firstSetup, setupProblem } = game;
  if (!drawSetup) return sendControls({});
  try {
    setup ??= (isFixed || !firstSetup ? state : firstSetup(content, state)) ?? {};
    send(() => drawSetup(setup, { ruleset, content, player, isFixed, choose, selected, select }));
    sendControls({ setup, setupProblem: setupProblem?.(setup, content) });
  } catch (error) {
    console.error(error);
    sendControls({});
  }
}

/** @param {import("./controls.js").Controls} controls */
function sendControls(controls) {
  postMessage({ kind: "controls", value: JSON.stringify(controls) });
}

/** @param {string} problem */
function drawFallback(problem) {
  const fold = (/** @type {object} */ open) => ((folds = open), draw());
  send(() => fallback(problem, scene.state, { ...scene, selected: folds, select: fold }));
  sendControls({});
}

/** @param {Parameters<Surface["pictureOf"]>[0]} drawPicture */
function send(drawPicture) {
  const { elements, bitmap } = surface.pictureOf(drawPicture);
  const nodes = handlers.numbered(h("div", null, elements).children);
  const { isMoving, speed = 1 } = scene;
  const transfer = bitmap ? [bitmap] : [];
  postMessage({ kind: "picture", nodes, bitmap, isMoving, speed }, { transfer });
}

/** @param {MessageEvent} message */
async function answer({ data: { id, name, values } }) {
  try {
    const value = await REQUESTS[name](...values);
    if (id) postMessage({ kind: "answer", id, value });
  } catch (error) {
    postMessage({ kind: "error", id, value: String(error) });
  }
}

/**
 * The game's script ends with a call to this.
 * @param {Renderer | null} exports Null if there is no `index.js`, or it could not be loaded
 * @param {string | null} [problem] Why it could not be loaded
 */
function startDrawing(exports, problem = null) {
  game = exports ?? tree;
  loadProblem = typeof game.draw === "function" ? problem : "index.js exports no function `draw`";
  addEventListener("message", answer);
  postMessage({ kind: "ready" });
}

/** The bundled script ends with a call to this. The game's script follows it. */
export function start() {
  Object.assign(globalThis, { startDrawing });
}
