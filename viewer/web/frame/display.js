// The script of the sandboxed frame. It starts a worker for the game's code, and shows the pictures
// that the worker sends.
//
// The game's code gets no document of its own, because a Content Security Policy does not keep a
// document off the network. It has no say over WebRTC or `<link rel=preconnect>`, and Chromium
// connects to a host even for a navigation that the policy then blocks. A worker has none of those.

import { render } from "../dom.js";
import { isPlaybackKey, trackFocus } from "../keys.js";
import { watchPresses } from "../press.js";
import { moveFocus } from "./arrow-keys.js";
import { safeNodes } from "./safe-nodes.js";

/** @import { Drawing } from "./host.js" */

/** The kinds of message that go from the worker to the page. */
const RELAYED = ["answer", "error", "seek", "controls"];

class Display {
  #stage = /** @type {HTMLElement} */ (document.querySelector(".stage"));
  #canvas = Object.assign(document.createElement("canvas"), { className: "painted" });
  /** It is set once the game's code has loaded. @type {Worker | undefined} */
  #worker;
  /** Messages that wait for the worker. @type {unknown[]} */
  #queue = [];
  #stageHeight = 0;
  #sentSize = "";
  #sentHeight = 0;
  #pressCount = 0;
  /**
   * For each event that the worker has yet to handle, the number of its press, or 0 if it is no press.
   * @type {number[]}
   */
  #unhandled = [];
  #port;

  /**
   * @param {MessagePort} port
   * @param {string} runtime The bundle of `main.js`
   * @param {Drawing} drawing
   */
  constructor(port, runtime, { script, style, playback, problem }) {
    this.#port = port;
    document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
    port.onmessage = ({ data }) => (data.layout ? this.#layOut(data.layout) : this.#send(data));
    new ResizeObserver(() => this.#measure()).observe(document.body);
    trackFocus();
    watchPresses((value) => port.postMessage({ kind: "press", id: ++this.#pressCount, value }));
    addEventListener("keydown", (event) => this.#forwardKey(event));

    const shared = `${runtime}\n${playback ?? ""}\n;\n`;
    const stop = (/** @type {string} */ value) => port.postMessage({ kind: "stopped", value });
    const startTree = (/** @type {string | null} */ why) =>
      this.#startWorker(`${shared}startDrawing(null, ${JSON.stringify(why)});`, stop);
    if (script === null) startTree(problem);
    else this.#startWorker(shared + script, startTree);
  }

  /**
   * @param {string} source
   * @param {(why: string) => void} failed Called if the source cannot be parsed, or throws
   */
  #startWorker(source, failed) {
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    worker.onerror = (event) => {
      if (this.#worker === worker) return;
      worker.terminate();
      failed(event.message || "the browser refused to run it");
    };
    worker.onmessage = ({ data }) => {
      const message = Object(data);
      if (message.kind !== "ready") return this.#receive(message);
      this.#worker = worker;
      for (const waiting of this.#queue.splice(0)) worker.postMessage(waiting);
    };
  }

  /** @param {unknown} message */
  #send(message) {
    if (this.#worker) this.#worker.postMessage(message);
    else this.#queue.push(message);
  }

  /** @param {any} message */
  #receive(message) {
    const { kind, id, value } = message;
    if (kind === "picture") this.#show(message);
    else if (kind === "handled") this.#handled();
    else if (kind === "play") this.#port.postMessage({ kind, id: this.#unhandled[0], value });
    else if (RELAYED.includes(kind)) this.#port.postMessage({ kind, id, value });
  }

  #handled() {
    this.#unhandled.shift();
    this.#stage.ariaBusy = String(this.#unhandled.length > 0);
  }

  /** @param {any} picture */
  #show({ nodes, bitmap, isMoving, speed }) {
    const isPainted = bitmap instanceof ImageBitmap;
    if (isPainted) {
      const { width, height } = bitmap;
      if (this.#canvas.width !== width || this.#canvas.height !== height) {
        Object.assign(this.#canvas, { width, height });
        this.#canvas.style.setProperty("--ratio", String(width / height));
      }
      this.#canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    }
    this.#stage.classList.toggle("moving", isMoving === true);
    this.#stage.style.setProperty("--speed", speed);
    const children = safeNodes(nodes, (handler, event) => this.#forwardEvent(handler, event));
    render(this.#stage, isPainted && this.#canvas, children);
    this.#measure();
  }

  /** @param {{ colorScheme: string, stageHeight: number, hiddenBelow: number }} layout */
  #layOut({ colorScheme, stageHeight, hiddenBelow }) {
    const { style } = document.documentElement;
    style.colorScheme = colorScheme;
    style.setProperty("--stage-height", `${stageHeight}px`);
    style.setProperty("--hidden-below", `${hiddenBelow}px`);
    this.#stageHeight = stageHeight;
    this.#measure();
  }

  /** Tells the page how tall the picture is, and the worker how many pixels a canvas can fill. */
  #measure() {
    const height = document.body.offsetHeight;
    if (height !== this.#sentHeight) this.#port.postMessage({ kind: "height", value: height });
    this.#sentHeight = height;
    const size = [this.#stage.clientWidth, this.#stageHeight].map((it) => it * devicePixelRatio);
    if (String(size) !== this.#sentSize) this.#send({ name: "resize", values: size });
    this.#sentSize = String(size);
  }

  /**
   * @param {number} handler
   * @param {any} event
   */
  #forwardEvent(handler, event) {
    const { type, key, shiftKey, target, currentTarget } = event;
    if (key === " " && isPlaybackKey(event)) return;
    // The worker answers too late to keep these keys from also scrolling or starting playback.
    if (type === "keydown" && (key === "Enter" || key === " ") && currentTarget.role === "button") {
      event.preventDefault();
    }
    const data = { type, key, shiftKey, target: { value: target.value, checked: target.checked } };
    const isPress = event.isTrusted && (type === "click" || type === "keydown");
    this.#unhandled.push(isPress ? this.#pressCount : 0);
    this.#stage.ariaBusy = "true";
    this.#send({ name: "handle", values: [handler, data] });
  }

  /**
   * The page cannot hear the keys of playback while the frame has the focus.
   * @param {KeyboardEvent} event
   */
  #forwardKey(event) {
    const { key, shiftKey } = event;
    if (moveFocus(event)) return event.preventDefault();
    if (event.defaultPrevented || !isPlaybackKey(event)) return;
    event.preventDefault();
    this.#port.postMessage({ kind: "key", value: key, shiftKey });
  }
}

/** The bundled script ends with a call to this. */
export function start() {
  addEventListener("message", ({ source, data, ports }) => {
    if (source === parent) new Display(ports[0], data.worker, data.drawing);
  });
}
