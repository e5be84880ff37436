// The script inside a game's sandboxed frame. It calls the game's `draw` when the page, through
// `host.js`, asks for a picture. The game's code runs after this script, in the same window.

import { render } from "../dom.js";
import * as tree from "../tree.js";
import { Surface } from "./surface.js";

/** @import { DecodedEvent } from "../states.js" */

/** The keys that control playback, which the page cannot hear while the frame has the focus. */
const KEYS = [" ", "k", "ArrowLeft", "ArrowRight", "Home", "End", "+", "=", "-", "Escape"];

const stage = /** @type {HTMLElement} */ (document.querySelector(".stage"));
const surface = new Surface();
/** The exports of the game's `index.js`. @type {import("../scene.js").Renderer} */
let game = tree;
/** @type {MessagePort | undefined} */
let port;
/** The scene's data, as the page has sent it. @type {any} */
const scene = {};
/** @type {any} */
let selected = null;
let height = 0;
/** @type {string | undefined} */
let problem;

/** What the page can ask for. @type {Record<string, (...values: any[]) => unknown>} */
const REQUESTS = {
  show(changes) {
    Object.assign(scene, changes);
    draw();
  },
  deselect: () => select(null),
  layout(/** @type {Record<string, string>} */ properties) {
    const { style } = document.documentElement;
    for (const [name, value] of Object.entries(properties)) style.setProperty(name, value);
  },
  /** The label of each event, and the duration of each of its effects. */
  annotate: (/** @type {DecodedEvent[]} */ events, content) =>
    events.map((event, index) => ({
      // The game is not asked about a refused command, which may name things that do not exist.
      label:
        event.refusal === null &&
        event.action?.command !== undefined &&
        optional(() => game.label?.(event, events[index - 1], content)),
      durations: event.effects.map(({ effect }) => optional(() => game.effectDuration?.(effect))),
    })),
};

/**
 * The page has a default for what the game cannot give.
 * @param {() => unknown} ask
 */
function optional(ask) {
  try {
    return ask();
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
  const previousProblem = problem;
  const seek = (/** @type {number} */ effect) => port?.postMessage({ kind: "seek", value: effect });
  try {
    const picture = surface.pictureOf((canvas) =>
      game.draw(scene.state, { ...scene, selected, select, seek, canvas }),
    );
    stage.classList.toggle("moving", Boolean(scene.isMoving));
    stage.style.setProperty("--speed", scene.speed ?? 1);
    render(stage, picture);
    problem = undefined;
  } catch (error) {
    // The drawing code may not fit this state, such as one from another version of the rules.
    console.error(error);
    problem = String(error);
  }
  if (problem !== previousProblem) port?.postMessage({ kind: "problem", value: problem });
  sendHeight();
}

function sendHeight() {
  const previous = height;
  height = document.body.offsetHeight;
  if (height !== previous) port?.postMessage({ kind: "height", value: height });
}

/** @param {MessageEvent} message */
async function answer({ data: { id, name, values } }) {
  try {
    const value = await REQUESTS[name](...values);
    if (id) port?.postMessage({ kind: "answer", id, value });
  } catch (error) {
    port?.postMessage({ kind: "error", id, value: String(error) });
  }
}

/** @param {KeyboardEvent} event */
function forwardKey(event) {
  const { key, shiftKey } = event;
  const target = /** @type {Element} */ (event.target);
  const isTaken =
    target.matches("select, textarea, input") || (key === " " && target.matches("button, summary"));
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!KEYS.includes(key)) return;
  event.preventDefault();
  port?.postMessage({ kind: "key", value: key, shiftKey });
}

/** The bundled script ends with a call to this. */
export function start() {
  /** @type {string | undefined} */
  let loadError;
  const fail = (/** @type {string} */ value) => port?.postMessage({ kind: "broken", value });
  addEventListener("error", ({ message }) => (loadError ??= message));
  // The game's script ends with a call to this.
  Object.assign(globalThis, { registerDrawing: (/** @type {any} */ exports) => (game = exports) });
  addEventListener("message", ({ source, ports }) => {
    if (source !== parent || port) return;
    port = ports[0];
    if (loadError) return fail(loadError);
    if (typeof game.draw !== "function") return fail("index.js exports no function `draw`");
    port.onmessage = answer;
    new ResizeObserver(sendHeight).observe(document.body);
  });
  addEventListener("keydown", forwardKey);
  addEventListener("pagehide", () => fail("it tried to leave its frame"));
}
