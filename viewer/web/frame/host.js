// The page's side of the sandboxed frame that shows a game's picture.
//
//     the page (host.js) ── the frame (display.js) ── its worker (main.js and the game's code)
//
// Drawing code can forge any message from the worker, so each one is checked, and none can do more
// than change what is on show, or answer a real press with a command. Presses are reported by the frame's
// own script, which passes on no such message from the worker.

import { printable } from "../words.js";
import { parseControls } from "./controls.js";

/** @import { Box, Press } from "../press.js" */
/**
 * What the page holds of a game's drawing code. `viewer/src/drawings.rs` makes it.
 * @typedef {object} Drawing
 * @property {string[]} rulesets The games that it draws
 * @property {string | null} script `index.js` and all that it imports
 * @property {string} style
 * @property {string | null} [playback] A real-time run's `playback.js`, which runs before `script`
 * @property {string | null} problem Why `index.js` could not be bundled
 */
/**
 * @typedef {object} Listeners
 * @property {() => void} changed Called when `problem` or `controls` has changed
 * @property {(effect: number) => void} [seek] Called for `scene.seek`
 * @property {(event: KeyboardEvent) => void} [key] Called for a playback key pressed in the frame
 * @property {(press: Press, shown: Record<string, unknown>) => ((command: unknown) => void) | void} [press]
 *   Called for each press in the frame, with its place in the page and the scene that was on show. What
 *   it returns is called if the drawing code answers that press with `scene.play`
 */

/** The greatest height of a frame, in pixels. */
const TALLEST = 20_000;
/** For how many seconds the page waits for a picture, before it stops the drawing code. */
const PATIENCE = 15;
/** How many presses can be waiting for the drawing code to handle them. */
const PRESSES_KEPT = 4;

/** @type {{ frame: string, worker: string, games: Drawing[] } | undefined} */
let embedded;

/** @returns {NonNullable<typeof embedded>} */
function drawings() {
  return (embedded ??= JSON.parse(document.getElementById("drawings")?.textContent ?? ""));
}

/**
 * A game's drawing code, if it has any.
 * @param {string | null} ruleset
 */
export function drawingOf(ruleset) {
  return drawings().games.find((game) => game.rulesets.includes(ruleset ?? ""));
}

export class Frame {
  /** Put this in the page, and do not move it: a browser reloads a frame that is moved. */
  element = document.createElement("iframe");
  /**
   * Why the frame has stopped for good, and is hidden. If only `index.js` fails, the frame goes on,
   * and shows a warning and the JSON tree by itself.
   * @type {string | undefined}
   */
  problem;
  /** Those of the latest picture. @type {import("./controls.js").Controls | undefined} */
  controls;
  #controlsText = "";
  /** The scene whose picture is on show. @type {Record<string, unknown>} */
  #shown = {};
  /** What to call with the command of each recent press. @type {Map<number, Function | void>} */
  #presses = new Map();
  /** @type {MessagePort | undefined} */
  #port;
  /** Requests that the frame has not answered, by their number. */
  #requests = new Map();
  #requestCount = 0;
  /** The fields of the scene that the frame has. @type {Record<string, unknown>} */
  #sent = {};
  /** The newest scene. @type {Record<string, unknown>} */
  #scene = {};
  #sentLayout = "";
  #isStale = false;
  #isDrawing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;
  #listening = new AbortController();
  #theme = new MutationObserver(() => this.#sendLayout());
  #listeners;

  /**
   * @param {Drawing} drawing
   * @param {Listeners} listeners
   */
  constructor(drawing, listeners) {
    this.#listeners = listeners;
    const { element } = this;
    element.className = "picture-frame";
    element.title = "The game's picture";
    // Without `allow-same-origin`, the frame has an origin of its own that matches no other.
    element.sandbox.add("allow-scripts");
    element.srcdoc = drawings().frame;
    const { signal } = this.#listening;
    element.addEventListener("load", () => this.#connect(drawing), { signal });
    addEventListener("resize", () => this.#sendLayout(), { signal });
    addEventListener("scroll", () => this.#sendLayout(), { signal, capture: true });
    this.#theme.observe(document.documentElement, { attributeFilter: ["style"] });
  }

  /**
   * Has the frame call `draw(view, scene)`. A field is copied to the frame only if it is not the
   * same object as last time, so replace what changes. A frame that lags skips to the newest view.
   * @param {unknown} view
   * @param {Record<string, unknown>} scene Plain data. The frame adds the scene's functions
   */
  show(view, scene) {
    if (this.problem !== undefined) return;
    this.#scene = { ...scene, state: view };
    this.#isStale = true;
    this.element.ariaBusy = "true";
    this.#drawNewest();
    // The controls below the picture may be about to change their height.
    queueMicrotask(() => this.#sendLayout());
  }

  /**
   * Calls one of the `REQUESTS` of `main.js`. Drawing code can forge the answer.
   * @param {string} name
   * @param {unknown[]} values
   * @returns {Promise<any>}
   */
  request(name, ...values) {
    return new Promise((resolve, reject) => {
      if (this.problem !== undefined) return reject(new Error(this.problem));
      const message = { id: ++this.#requestCount, name, values };
      this.#requests.set(message.id, { message, resolve, reject });
      this.#port?.postMessage(message);
    });
  }

  close() {
    clearTimeout(this.#deadline);
    this.#listening.abort();
    this.#theme.disconnect();
    this.#port?.close();
    this.#port = undefined;
  }

  /**
   * The page listens only to a port of its own, and never to messages that are sent to its window.
   * @param {Drawing} drawing
   */
  #connect(drawing) {
    const { port1, port2 } = new MessageChannel();
    this.#port?.close();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.#receive(data);
    this.element.contentWindow?.postMessage({ drawing, worker: drawings().worker }, "*", [port2]);
    this.#sentLayout = "";
    this.#sendLayout();
    // A frame that has loaded again has lost its scene, so changes to that are of no use.
    this.#sent = {};
    for (const { message, resolve } of this.#requests.values()) {
      if (message.name === "show") resolve();
      else port1.postMessage(message);
    }
    this.#isStale = "state" in this.#scene;
    this.#drawNewest();
  }

  async #drawNewest() {
    if (this.#isDrawing || !this.#isStale || !this.#port) return;
    const fields = Object.entries(this.#scene);
    const changes = fields.filter(([name, value]) => this.#sent[name] !== value);
    this.#sent = this.#scene;
    this.#isStale = false;
    this.#isDrawing = true;
    const giveUp = () =>
      this.element.isConnected && this.#stop(`no picture in ${PATIENCE} seconds`);
    this.#deadline = setTimeout(giveUp, PATIENCE * 1000);
    await this.request("show", Object.fromEntries(changes)).catch(() => {});
    clearTimeout(this.#deadline);
    this.#shown = this.#sent;
    this.#isDrawing = false;
    if (this.#isStale && this.#port) this.#drawNewest();
    else this.element.ariaBusy = "false";
  }

  /** @param {any} message */
  #receive({ kind, id, value, shiftKey }) {
    const text = typeof value === "string" ? printable(value.slice(0, 300)) : "";
    if (kind === "answer" || kind === "error") {
      const request = this.#requests.get(id);
      this.#requests.delete(id);
      if (kind === "answer") request?.resolve(value);
      else request?.reject(new Error(text));
    } else if (kind === "height" && Number.isFinite(value)) {
      this.element.style.height = `${Math.min(Math.ceil(value), TALLEST)}px`;
      this.#sendLayout();
    } else if (kind === "stopped") {
      this.#stop(text);
    } else if (kind === "seek" && Number.isInteger(value) && value >= 0) {
      this.#listeners.seek?.(value);
    } else if (kind === "controls" && typeof value === "string" && value !== this.#controlsText) {
      this.#controlsText = value;
      this.controls = parseControls(value);
      this.#listeners.changed();
    } else if (kind === "press") {
      this.#presses.delete(id - PRESSES_KEPT);
      this.#presses.set(id, this.#listeners.press?.(this.#inPage(value), this.#shown));
    } else if (kind === "play") {
      this.#presses.get(id)?.(value);
    } else if (kind === "key") {
      const event = new KeyboardEvent("keydown", { key: text, shiftKey });
      // This gives the event a target. It does not bubble, so only the listener acts on it.
      this.element.dispatchEvent(event);
      this.#listeners.key?.(event);
    }
  }

  /** @param {Press} press Its place is in the frame's window */
  #inPage(press) {
    const { x, y } = this.element.getBoundingClientRect();
    const moved = (/** @type {Box | undefined} */ box) =>
      box && { left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y };
    return { ...press, point: moved(press.point), control: moved(press.control) };
  }

  /** @param {string} problem */
  #stop(problem) {
    this.problem = problem;
    this.close();
    for (const { reject } of this.#requests.values()) reject(new Error(problem));
    this.#requests.clear();
    // Unloading the frame ends its worker.
    Object.assign(this.element, { hidden: true, ariaBusy: "false", srcdoc: "" });
    this.#listeners.changed();
  }

  /** The frame is as tall as its picture, so it must be told about the screen around it. */
  #sendLayout() {
    if (!this.element.isConnected) return;
    const controls = document.querySelector(".dock, .replay-controls")?.getBoundingClientRect();
    const lowestInSight = Math.min(innerHeight, controls?.top ?? Infinity);
    const layout = {
      colorScheme: document.documentElement.style.colorScheme,
      stageHeight: parseFloat(getComputedStyle(this.element).getPropertyValue("--stage-height")),
      hiddenBelow: Math.max(this.element.getBoundingClientRect().bottom - lowestInSight, 0),
    };
    const text = JSON.stringify(layout);
    if (text !== this.#sentLayout) this.#port?.postMessage({ layout });
    this.#sentLayout = text;
  }
}
