// The page's side of the sandboxed frame in which a game's drawing code runs. The other side is
// `main.js`. Drawing code can forge any message from the frame, so each one is checked here, and
// none can do more than change what is on show.

import { printable } from "../words.js";

/**
 * What the page holds of a game's drawing code. `viewer/src/drawings.rs` makes it.
 * @typedef {object} Drawing
 * @property {string[]} rulesets The games that it draws
 * @property {string} html The frame's document
 * @property {boolean} hasPlayback Whether `playback.js` runs in the frame
 * @property {string | null} problem Why the code could not be put in the page
 */
/**
 * @typedef {object} Listeners
 * @property {() => void} changed Called when `problem` has changed
 * @property {(effect: number) => void} [seek] Called for `scene.seek`
 * @property {(event: KeyboardEvent) => void} [key] Called for a playback key pressed in the frame
 */

/** The greatest height of a frame, in pixels. */
const TALLEST = 20_000;

/** @type {Drawing[] | undefined} */
let drawings;

/**
 * A game's drawing code, if it has any.
 * @param {string | null} ruleset
 */
export function drawingOf(ruleset) {
  drawings ??= JSON.parse(document.getElementById("drawings")?.textContent ?? "[]");
  return drawings?.find((drawing) => drawing.rulesets.includes(ruleset ?? ""));
}

export class Frame {
  /** Put this in the page, and do not move it: a browser reloads a frame that is moved. */
  element = document.createElement("iframe");
  /** Why the last view has no picture. The frame is hidden meanwhile. @type {string | undefined} */
  problem;
  /** @type {MessagePort | undefined} */
  #port;
  /** Requests that the frame has not answered, by their number. */
  #requests = new Map();
  #requestCount = 0;
  /** The fields of the scene that the frame has. @type {Record<string, unknown>} */
  #sent = {};
  /** The newest scene, and whether it has yet to be sent. @type {Record<string, unknown> | undefined} */
  #scene;
  #isStale = false;
  #isDrawing = false;
  #isBroken = false;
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
    if (drawing.problem !== null) {
      this.problem = drawing.problem;
      this.#isBroken = element.hidden = true;
      return;
    }
    element.srcdoc = drawing.html;
    const { signal } = this.#listening;
    element.addEventListener("load", () => this.#connect(), { signal });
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
    if (this.#isBroken) return;
    this.#scene = { ...scene, state: view };
    this.#isStale = true;
    this.element.ariaBusy = "true";
    this.#drawNewest();
  }

  /**
   * Calls one of the `REQUESTS` of `main.js`. Drawing code can forge the answer.
   * @param {string} name
   * @param {unknown[]} values
   * @returns {Promise<any>}
   */
  request(name, ...values) {
    return new Promise((resolve, reject) => {
      if (this.#isBroken) return reject(new Error(this.problem));
      const message = { id: ++this.#requestCount, name, values };
      this.#requests.set(message.id, { message, resolve, reject });
      this.#port?.postMessage(message);
    });
  }

  close() {
    this.#listening.abort();
    this.#theme.disconnect();
    this.#port?.close();
    this.#listeners = { changed() {} };
  }

  /** The page listens only to a port of its own, and never to messages that are sent to its window. */
  #connect() {
    const { port1, port2 } = new MessageChannel();
    this.#port?.close();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.#receive(Object(data));
    this.element.contentWindow?.postMessage(null, "*", [port2]);
    this.#sendLayout();
    for (const { message } of this.#requests.values()) port1.postMessage(message);
    this.#sent = {};
    this.#isStale = this.#scene !== undefined;
    this.#drawNewest();
  }

  async #drawNewest() {
    if (this.#isDrawing || !this.#isStale || !this.#port || !this.#scene) return;
    const fields = Object.entries(this.#scene);
    const changes = fields.filter(([name, value]) => this.#sent[name] !== value);
    this.#sent = this.#scene;
    this.#isStale = false;
    this.#isDrawing = true;
    await this.request("show", Object.fromEntries(changes)).catch(() => {});
    this.#isDrawing = false;
    if (this.#isStale && !this.#isBroken) this.#drawNewest();
    else this.element.ariaBusy = "false";
  }

  /** @param {any} message */
  #receive(message) {
    const { kind, value } = message;
    const text = typeof value === "string" ? printable(value.slice(0, 300)) : undefined;
    if (kind === "answer" || kind === "error") {
      const request = this.#requests.get(message.id);
      this.#requests.delete(message.id);
      if (kind === "answer") request?.resolve(value);
      else request?.reject(new Error(text));
    } else if (kind === "height" && Number.isFinite(value)) {
      this.element.style.height = `${Math.min(Math.ceil(value), TALLEST)}px`;
      this.#sendLayout();
    } else if (kind === "problem") {
      this.#setProblem(text);
    } else if (kind === "broken" && this.element.isConnected) {
      this.#break(text ?? "it stopped");
    } else if (kind === "seek" && Number.isInteger(value) && value >= 0) {
      this.#listeners.seek?.(value);
    } else if (kind === "key" && text && document.activeElement === this.element) {
      const event = new KeyboardEvent("keydown", { key: text, shiftKey: message.shiftKey === true });
      // This gives the event a target. It does not bubble, so only the listener acts on it.
      this.element.dispatchEvent(event);
      this.#listeners.key?.(event);
    }
  }

  /** @param {string | undefined} problem */
  #setProblem(problem) {
    if (problem === this.problem) return;
    this.problem = problem;
    this.element.hidden = problem !== undefined;
    this.#listeners.changed();
  }

  /** @param {string} problem */
  #break(problem) {
    this.#isBroken = true;
    this.element.ariaBusy = "false";
    for (const { reject } of this.#requests.values()) reject(new Error(problem));
    this.#requests.clear();
    this.#setProblem(problem);
    this.close();
  }

  /** The frame is as tall as its picture, so it must be told about the screen around it. */
  #sendLayout() {
    const controls = document.querySelector(".transport")?.getBoundingClientRect();
    const lowestInSight = Math.min(innerHeight, controls?.top ?? Infinity);
    const layout = {
      "color-scheme": document.documentElement.style.colorScheme,
      "--stage-height": getComputedStyle(this.element).getPropertyValue("--stage-height"),
      "--hidden-below": `${Math.max(this.element.getBoundingClientRect().bottom - lowestInSight, 0)}px`,
    };
    this.#port?.postMessage({ name: "layout", values: [layout] });
  }
}
