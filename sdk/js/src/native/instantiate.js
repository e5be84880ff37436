// Starts the compiled maths functions that `scripts/extract-libm.js` has cut out of QuickJS.

const PAGE_BYTES = 65536;

/** @param {string} base64 */
const decode = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/**
 * @param {{code: string, tables: string, tablesAt: number}} libm
 * @returns {import("../runtime/math.js").Libm} The functions, by the names of their exports.
 */
export function instantiate({ code, tables, tablesAt }) {
  const data = decode(tables);
  // The stack grows down from the end of one more page.
  const pages = Math.ceil((tablesAt + data.length) / PAGE_BYTES) + 1;
  const memory = new WebAssembly.Memory({ initial: pages });
  new Uint8Array(memory.buffer).set(data, tablesAt);
  const env = {
    memory,
    __memory_base: new WebAssembly.Global({ value: "i32" }, 0),
    __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, pages * PAGE_BYTES),
  };
  const instance = new WebAssembly.Instance(new WebAssembly.Module(decode(code)), { env });
  return /** @type {any} */ (instance.exports);
}
