// Turns what `draw` returns, or paints, into something that `render` takes.

import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */

export class Surface {
  #canvas = Object.assign(document.createElement("canvas"), { className: "painted" });

  /**
   * @param {(canvas: import("../scene.js").Scene["canvas"]) => Child | void} draw
   * @returns {Child}
   */
  pictureOf(draw) {
    let isPainted = false;
    const returned = draw((width, height) => {
      isPainted = true;
      return this.#blankContext(width, height);
    });
    const isSvg = typeof returned === "string" && /^\s*<(svg|\?xml)/.test(returned);
    return [isPainted && this.#canvas, isSvg ? image(returned) : (returned ?? null)];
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
    const canvas = this.#canvas;
    canvas.style.setProperty("--ratio", String(width / height));
    const scale = Math.max((canvas.clientWidth / width) * devicePixelRatio, 1);
    const pixelsAcross = Math.round(width * scale);
    const pixelsDown = Math.round(height * scale);
    if (canvas.width !== pixelsAcross) canvas.width = pixelsAcross;
    if (canvas.height !== pixelsDown) canvas.height = pixelsDown;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    context.scale(pixelsAcross / width, pixelsDown / height);
    return context;
  }
}

/**
 * SVG text is shown as an image, in which a browser runs no script and loads nothing.
 * @param {string} svg
 */
function image(svg) {
  // An image needs the namespace, which SVG that is written for an HTML page leaves out.
  const whole = svg.trim().replace(/<svg(?![^>]*\sxmlns=)/, '<svg xmlns="http://www.w3.org/2000/svg"');
  return h("img.drawn", { src: `data:image/svg+xml,${encodeURIComponent(whole)}`, alt: "" });
}
