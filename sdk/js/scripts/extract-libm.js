// Writes `src/native/libm.json`: the compiled maths functions of QuickJS, cut out of a component.
//
// A port of the same algorithms is not enough. Ports differ in the last bit for rare arguments,
// which a test can miss and an honest player can meet. With this, both sides run the same code.
//
// The component has no symbols, so each function is recognised by its results.

import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import binaryen from "binaryen";
import { componentize } from "componentize-qjs";
import { instantiate } from "../src/native/instantiate.js";
import { INEXACT } from "../src/runtime/math.js";

const SECTION = { coreModule: 1, component: 4 };
const PREAMBLE_BYTES = 8;
/** The largest of musl's tables is that of `pow`, with 4,168 bytes. */
const LARGEST_TABLE = 4200;
const PROBES = [0.3, -0.6, 1.7, 12.5];

/**
 * The core modules in a component, at any depth.
 * @param {Uint8Array} component
 * @returns {Generator<Uint8Array<ArrayBuffer>>}
 */
function* coreModules(component) {
  let at = PREAMBLE_BYTES;
  while (at < component.length) {
    const section = component[at++];
    let length = 0;
    for (let shift = 0, isLast = false; !isLast; shift += 7) {
      isLast = component[at] < 0x80;
      length |= (component[at++] & 0x7f) << shift;
    }
    const body = new Uint8Array(component.subarray(at, (at += length)));
    if (section === SECTION.coreModule) yield body;
    if (section === SECTION.component) yield* coreModules(body);
  }
}

/**
 * Keeps only the functions from numbers to a number, and what they call.
 * @param {Uint8Array} engine
 */
function numericFunctions(engine) {
  const module = binaryen.readBinary(engine);
  const { Features } = binaryen;
  module.setFeatures(Features.BulkMemory | Features.BulkMemoryOpt | Features.MutableGlobals);
  while (module.getNumExports() > 0) {
    module.removeExport(binaryen.getExportInfo(module.getExportByIndex(0)).name);
  }
  const table = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  module.removeElementSegment(table.name);

  const names = [];
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const { name, params, results } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    if (![results, ...binaryen.expandType(params)].every((type) => type === binaryen.f64)) continue;
    module.addFunctionExport(name, name);
    names.push(name);
  }
  module.runPasses(["remove-unused-module-elements", "strip-debug", "strip-target-features"]);
  // `Math` calls through the table. C's own `pow`, for one, has other special cases.
  names.sort((a, b) => Number(table.data.includes(b)) - Number(table.data.includes(a)));

  const constants = (module.emitText().match(/(?<=i32\.const )\d+/g) ?? []).map(Number);
  return { code: module.emitBinary(), names, constants };
}

/**
 * The engine's static data, from the module that holds the snapshot of its memory.
 * @param {Uint8Array<ArrayBuffer>} snapshot
 */
function staticData(snapshot) {
  const imports = { wasi_snapshot_preview1: { reset_adapter_state() {} } };
  /** @type {any} */
  const exports = new WebAssembly.Instance(new WebAssembly.Module(snapshot), imports).exports;
  const start = exports["componentize_qjs_runtime.wasm:memory_base"].value;
  const end = exports["wit-dylib.wasm:memory_base"].value;
  return Buffer.from(exports.memory.buffer, start, end - start);
}

/** @param {Function} candidate @param {Function} wanted */
function agrees(candidate, wanted) {
  return PROBES.every((x) => {
    const [found, expected] = [candidate(x, 0.7), wanted(x, 0.7)];
    return Number.isNaN(expected) || Math.abs(found / expected - 1) < 1e-12;
  });
}

const { component } = await componentize({
  witPath: fileURLToPath(new URL("empty.wit", import.meta.url)),
  jsSource: "export function nothing() {}",
  sync: true,
});
const [engine, snapshot] = [...coreModules(component)].sort((a, b) => b.length - a.length);
const { code, names, constants } = numericFunctions(engine);
const data = staticData(snapshot);
// The C library is linked last, so its tables are in the second half. Any constant that points
// there is taken for the address of one.
const addresses = constants.filter(
  (constant) => constant > data.length / 2 && constant < data.length,
);
const tablesAt = Math.min(...addresses);
const tables = data.subarray(tablesAt, Math.max(...addresses) + LARGEST_TABLE);
const libm = {
  code: Buffer.from(code).toString("base64"),
  tables: tables.toString("base64"),
  tablesAt,
};

const candidates = instantiate(libm);
const exportNames = INEXACT.map((name) => {
  const found = names.find((candidate) => agrees(candidates[candidate], Reflect.get(Math, name)));
  if (!found) throw new Error(`this version of componentize-qjs has no function for Math.${name}`);
  return [name, found];
});
writeFileSync(
  new URL("../src/native/libm.json", import.meta.url),
  JSON.stringify({ ...libm, exportNames: Object.fromEntries(exportNames) }),
);
