// The inexact functions of `Math`, from the same compiled code as in the module.

/*! Includes compiled code of musl (MIT, copyright Rich Felker and others) and of QuickJS (MIT,
 * copyright Fabrice Bellard, Charlie Gordon and others), from componentize-qjs (Apache-2.0). */

import { instantiate } from "./instantiate.js";
import extracted from "./libm.json" with { type: "json" };

const exports = instantiate(extracted);

/** @type {import("../runtime/math.js").Libm} */
export const libm = Object.fromEntries(
  Object.entries(extracted.exportNames).map(([name, exportName]) => [name, exports[exportName]]),
);
