// A run's random streams, as the section of that name in `docs/format.md` defines them.

import { chacha20 } from "@noble/ciphers/chacha";
import { blake3 } from "@noble/hashes/blake3";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils";

const BLOCK_BYTES = 64;

/**
 * @param {Uint8Array} seed
 * @param {string} label
 * @param {number} index
 * @returns {() => number} The function `fraction` of the WIT world.
 */
export function fractions(seed, label, index) {
  const words = wordsOf(seed, label, index);
  // A bound that is a power of two never rejects a word, and takes its top bits.
  return () => ((words.next().value >>> 5) * 2 ** 26 + (words.next().value >>> 6)) / 2 ** 53;
}

/**
 * @param {Uint8Array} seed
 * @param {string} label
 * @param {number} index
 * @returns {Generator<number, never>}
 */
function* wordsOf(seed, label, index) {
  const indexBytes = new Uint8Array(4);
  new DataView(indexBytes.buffer).setUint32(0, index, true);
  const material = concatBytes(seed, indexBytes, utf8ToBytes(label));
  const key = blake3(material, { context: "reprise 1 random stream" });
  for (let counter = 0; ; counter++) {
    const block = chacha20(
      key,
      new Uint8Array(12),
      new Uint8Array(BLOCK_BYTES),
      undefined,
      counter,
    );
    const view = new DataView(block.buffer, block.byteOffset);
    for (let offset = 0; offset < BLOCK_BYTES; offset += 4) yield view.getUint32(offset, true);
  }
}
