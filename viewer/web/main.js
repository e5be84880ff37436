// The entry point. A page that contains a replay shows it. Otherwise the page came from a service,
// and shows the service's screens.

import { h, render } from "./dom.js";
import { trackFocus } from "./keys.js";
import { mountReplay } from "./replay/index.js";
import { mountService } from "./service/index.js";

/**
 * @param {string} packed Gzipped JSON, in base64
 * @returns {Promise<import("./states.js").Replay>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (it) => it.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** The bundled script ends with a call to this. */
export async function start() {
  trackFocus();
  const root = /** @type {HTMLElement} */ (document.getElementById("page"));
  const packed = document.getElementById("replay")?.textContent;
  if (packed === undefined) return mountService(root);
  try {
    mountReplay(root, await unpack(packed ?? ""));
  } catch (error) {
    const words = `The replay in this file cannot be read (${error}). Write it again with reprise view.`;
    render(root, h("p.notice.fail", { role: "alert" }, words));
  }
}
