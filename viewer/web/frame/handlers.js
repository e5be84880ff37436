// A function cannot leave the worker, so each event handler of a picture is sent as a number.

/** @import { VNode } from "../dom.js" */

/** An event can be for an earlier picture, which was on show while later ones were on their way. */
const PICTURES_KEPT = 16;

export class Handlers {
  /** The handlers of the latest pictures, newest first. @type {Map<number, Function>[]} */
  #pictures = [];
  #count = 0;

  /**
   * A new picture's nodes, with numbers in place of their handlers.
   * @param {VNode["children"]} nodes
   */
  numbered(nodes) {
    this.#pictures = [new Map(), ...this.#pictures.slice(0, PICTURES_KEPT - 1)];
    return nodes.map((node) => this.#copy(node));
  }

  /**
   * @param {number} number
   * @param {object} event
   */
  call(number, event) {
    const handler = this.#pictures.find((handlers) => handlers.has(number))?.get(number);
    handler?.({ ...event, preventDefault() {} });
  }

  /**
   * @param {any} node
   * @returns {VNode | string}
   */
  #copy(node) {
    if (typeof node === "string") return node;
    if (typeof node.tag !== "string") {
      throw new TypeError("`draw` must return elements that `h` has made, SVG text, or nothing");
    }
    const props = { ...node.props };
    for (const name in props) {
      if (typeof props[name] !== "function") continue;
      this.#pictures[0].set(++this.#count, props[name]);
      props[name] = this.#count;
    }
    const children = node.children.map((/** @type {unknown} */ child) => this.#copy(child));
    return { tag: node.tag, props, children };
  }
}
