// Turns what `draw` returns, and what it paints, into a picture that can be sent to the frame.

import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */

export class Surface {
  /** The pixels of the screen that a canvas can fill. */
  room = { width: 0, height: 0 };
  /** Whether the last picture has a canvas. */
  isPainted = false;
  /** @type {OffscreenCanvas | undefined} */
  #canvas;

  /**
   * @param {(canvas: import("../scene.js").Canvas) => Child | void} draw
   * @returns {{ elements: Child, bitmap: ImageBitmap | undefined }}
   */
  pictureOf(draw) {
    this.isPainted = false;
    const returned = draw((width, height) => this.#blankContext(width, height)) ?? null;
    const isSvg = typeof returned === "string" && /^\s*<(svg|\?xml)/.test(returned);
    const bitmap = this.isPainted ? this.#canvas?.transferToImageBitmap() : undefined;
    return { elements: isSvg ? image(returned) : returned, bitmap };
  }

  /**
   * The canvas has as many pixels as the screen shows it with, and its context is scaled to match.
   * @param {number} width
   * @param {number} height
   */
  #blankContext(width, height) {
    if (!(width > 0 && height > 0)) {
      throw new RangeError(`a canvas cannot be ${width} by ${height}`);
    }
    const scale = Math.min(this.room.width / width, this.room.height / height) || 1;
    const pixelsAcross = Math.ceil(width * scale);
    const pixelsDown = Math.ceil(height * scale);
    if (this.#canvas?.width !== pixelsAcross || this.#canvas.height !== pixelsDown) {
      this.#canvas = new OffscreenCanvas(pixelsAcross, pixelsDown);
    }
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      this.#canvas.getContext("2d")
    );
    context.reset();
    context.scale(pixelsAcross / width, pixelsDown / height);
    this.isPainted = true;
    return context;
  }
}

/**
 * SVG text is shown as an image, in which a browser runs no script and loads nothing.
 * @param {string} svg
 */
function image(svg) {
  // An image needs the namespace, which SVG that is written for an HTML page leaves out.
  const whole = svg
    .trim()
    .replace(/<svg(?![^>]*\sxmlns=)/, '<svg xmlns="http://www.w3.org/2000/svg"');
  return h("img.drawn", { src: `data:image/svg+xml,${encodeURIComponent(whole)}`, alt: "" });
}
