// Makes the one text of the rules that goes into both the module and the client.

import { TraceMap, originalPositionFor } from "@jridgewell/trace-mapping";
import { REPLACED } from "../runtime/globals.js";
import { bundleRules } from "./bundle.js";
import { transform } from "./transform.js";

/** @import { Lines } from "../runtime/stack.js" */

/**
 * @param {string} rules The path of the rules.
 * @returns {Promise<{source: string, inputs: string[], warnings: string[]}>} `source` is an
 *   expression for the `Bundle` of `runtime/rules.js`.
 */
export async function wrapRules(rules) {
  const { code, map, inputs, warnings } = await bundleRules(rules);
  const original = new TraceMap(map);
  const { edited, clockReads } = parsing(original, () => transform(code));
  for (const position of clockReads) {
    const { source, line } = originalPositionFor(original, position);
    if (!source || source.includes("node_modules/")) continue;
    warnings.push(
      `${decodeURI(source)}:${line}: the clock always reads 0. Send any time in a command`,
    );
  }
  const text = edited.toString();
  const lines = linesOf(text, edited.generateDecodedMap({ hires: "boundary" }).mappings, original);
  const source = `{
above: () => new Error(), evaluate($reprise) { "use strict"; let { ${REPLACED.join(", ")} } = $reprise.globals;
${text}
return $exports; }, below: () => new Error(),
lines: ${JSON.stringify(lines)},
}`;
  return { source, inputs, warnings: [...new Set(warnings)] };
}

/**
 * Gives a syntax error in the bundle, such as `with`, its place in the original source.
 * @template T
 * @param {TraceMap} original
 * @param {() => T} work
 */
function parsing(original, work) {
  try {
    return work();
  } catch (error) {
    const { loc, message } = /** @type {any} */ (error);
    if (!loc) throw error;
    const { source, line } = originalPositionFor(original, loc);
    throw new Error(`${decodeURI(source ?? "")}:${line}: ${message.replace(/ \(\d+:\d+\)$/, "")}`);
  }
}

/**
 * @param {string} text The transformed bundle.
 * @param {number[][][]} mappings From that to the bundle as esbuild wrote it.
 * @param {TraceMap} original From there to the source.
 * @returns {Lines}
 */
function linesOf(text, mappings, original) {
  /** @type {Map<string, number>} */
  const files = new Map();
  const rows = text.split("\n").map((_, row) => {
    const spans = [];
    let previous = "";
    for (const [start, , bundleRow, column] of mappings[row] ?? []) {
      const { source, line } = originalPositionFor(original, { line: bundleRow + 1, column });
      if (source === null) continue;
      if (!files.has(source)) files.set(source, files.size);
      const place = `${files.get(source)} ${line}`;
      if (place !== previous) spans.push(`${start} ${place}`);
      previous = place;
    }
    return spans.join(",");
  });
  return { files: [...files.keys()].map(decodeURI), table: rows.join(";") };
}
