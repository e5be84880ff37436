// Code whose result could differ between JavaScript engines.

/** What the standard fixes. The build must not change what these give in plain Node. */
export const STANDARD = {
  power() {
    let number = 3;
    let big = 3n;
    const list = [2];
    let index = 0;
    number **= 2;
    big **= 41n;
    list[index++] **= 2 ** 3;
    return [number, `${big}`, list, index, (-2) ** 3, `${2n ** 70n}`, "2" ** "3", `${1 ** NaN}`];
  },
  sort() {
    const byKey = (a, b) => a.key - b.key;
    const records = Array.from({ length: 70 }, (_, index) => ({ index, key: (index * 7) % 5 }));
    const holey = Object.assign(new Array(5), { 0: 3, 1: undefined, 3: 1 });
    class Deck extends Array {
      sort(compare) {
        return super.sort(compare).reverse();
      }
    }
    const absent = null;
    const own = { sort: (x) => x + 1, toString: 1 };
    const { sort } = { sort: own["sort"] };
    own.sort = sort;
    own.toString++;
    [own.toSorted] = [2];
    return [
      records.toSorted(byKey),
      records[1],
      Object.keys(holey.sort((a, b) => a - b)),
      [10, 9, 1].sort(),
      [...Float64Array.of(3, 1, 2).toSorted((a, b) => b - a)],
      Array.prototype.sort.call({ length: 2, 0: "b", 1: "a" }, (a, b) => (a < b ? -1 : 1)),
      [...Deck.of(1, 3, 2).sort((a, b) => a - b)],
      absent?.sort(byKey) ?? (absent || [2, 1])?.sort?.(...[(a, b) => a - b]),
      [own.sort(1), own.toString, own.toSorted],
    ];
  },
  exceptions() {
    const seen = [];
    for (const value of [null, "text", { code: 7 }, new RangeError("the name is too long")]) {
      try {
        try {
          throw value;
        } finally {
          seen.push("finally");
        }
      } catch (error) {
        seen.push(error?.message ?? error);
      }
    }
    try {
      throw (seen.push("comma"), { code: 8 });
    } catch ({ code }) {
      seen.push(code);
    } finally {
      seen.push("end");
    }
    return seen;
  },
  globals() {
    globalThis.addedByProbe = 4;
    /* global addedByProbe:writable */
    addedByProbe += 1;
    ({ addedByProbe } = { addedByProbe: addedByProbe * 2 });
    const found = [{ addedByProbe }, Function("return this")() === globalThis];
    delete globalThis.addedByProbe;
    return [...found, typeof addedByProbe, (() => {}) instanceof Function];
  },
  clone() {
    const shared = { list: [1, 2] };
    const value = { a: shared, b: shared, map: new Map([[1, shared]]), bytes: Int8Array.of(-1) };
    const copy = structuredClone({ ...value, when: new Date(5), set: new Set([shared]) });
    const areShared = [copy.a === copy.b, copy.a === copy.map.get(1), copy.set.has(copy.a)];
    return [...areShared, copy.a === shared, copy.a, copy.bytes[0], copy.when.getTime()];
  },
  dictionaryOrder() {
    const words = [
      "b",
      "A",
      "a",
      "B",
      "é",
      "e",
      "f",
      "Zoe",
      "item10",
      "item9",
      "a b",
      "ab",
      "1",
      "",
    ];
    return [undefined, { numeric: true }, { sensitivity: "base" }, { sensitivity: "accent" }].map(
      (options) => words.toSorted((a, b) => a.localeCompare(b, "en", options)),
    );
  },
  englishNumbers: () => [
    [1234567.891, -0.5, 1000, 12n ** 9n].map((number) => number.toLocaleString("en-US")),
    (1234.5).toLocaleString("en-US", { minimumFractionDigits: 2 }),
    [(255).toString(16), (-10.625).toString(2), (2 ** 70).toString(16), (0.1).toString(10)],
  ],
  integers: () => [
    ["12px", " -0x20000000000001f!", "99999999999999999999", "x"].map(
      (text) => `${parseInt(text)}`,
    ),
    [Number.parseInt("1".repeat(70) + "2", 2), ["7", "7", "11"].map(Number.parseInt).join()],
    [{}.toLocaleString(), true.toLocaleString()],
  ],
  isoDates: () =>
    ["2024-02-29", "2024-02-29T23:59:59.5Z", "0099-01-01T00:00+05:30", "2024-13-01", "x"].map(
      (text) => `${Date.parse(text)} ${new Date(text).getTime()}`,
    ),
  classNames() {
    class Knight {}
    const Rook = class extends Knight {};
    return [Knight.name, new Rook().constructor.name];
  },
};

/** What the SDK fixes, each with the result that its page promises. */
export const PINNED = {
  clock: [() => [Date.now(), +new Date(), performance.now()], [0, 0, 0]],
  localTime: [
    () => {
      const date = new Date(2024, 0, 31, 23, 30);
      date.setHours(date.getHours() + 1);
      return [`${date}`, date.getDay(), date.getTimezoneOffset(), +new Date("1970-01-01T00:00:01")];
    },
    ["2024-02-01T00:30:00.000Z", 4, 0, 1000],
  ],
  locale: [
    () => ["i".toLocaleUpperCase(), "I".toLocaleLowerCase("tr"), [1e3, 0.5].toLocaleString()],
    ["I", "i", "1,000,0.5"],
  ],
  absent: [
    () => [
      typeof window,
      typeof process,
      typeof Intl,
      typeof globalThis.crypto,
      typeof Math.f16round,
    ],
    Array(5).fill("undefined"),
  ],
  console: [() => [console.groupEnd() ?? "nothing"], ["nothing"]],
  weakRef: [() => new WeakRef({ kept: true }).deref(), { kept: true }],
  engineError: [
    () => {
      try {
        return JSON.parse("{");
      } catch (error) {
        return [error instanceof SyntaxError, error.message];
      }
    },
    [true, "the JavaScript engine refused an operation"],
  ],
};

const repeat = (count, make) => Array.from({ length: count }, make);
const below = (bound) => Math.floor(Math.random() * bound);
const anyNumber = () => (Math.random() - 0.5) * 2 ** (below(160) - 80);

/** What has no one right result, but must have the same one everywhere. */
export const SEEDED = {
  shuffle: () => repeat(50, (_, index) => index).sort(() => Math.random() - 0.5),
  typedShuffle: () => Int32Array.from(repeat(50, (_, index) => index)).sort(() => below(3) - 1),
  booleanComparator: () => repeat(50, () => below(99)).toSorted((a, b) => a > b),
  radix: () => repeat(300, () => anyNumber().toString(2 + below(35))),
  decimals: () =>
    repeat(600, () => {
      const number = below(2) ? anyNumber() : below(4000) / 16;
      const digits = 1 + below(20);
      return [
        number,
        number.toFixed(digits),
        number.toPrecision(digits),
        number.toExponential(digits),
      ];
    }),
  parsing: () =>
    repeat(600, () => {
      const digits = repeat(1 + below(40), () => below(10)).join("");
      const numbers = [
        +`0.${digits}e${below(640) - 330}`,
        parseFloat(digits),
        Number(BigInt(digits)),
      ];
      return [
        ...numbers,
        parseInt(digits),
        parseInt(digits, 2 + below(35)),
        Number.parseInt(digits, 36),
        +`0x${digits}`,
      ];
    }),
  powersOfTwo: () =>
    repeat(2098, (_, index) => 2 ** (index - 1074)).map((power) => [
      [power, -power, power * (1 + Number.EPSILON), power * (1 - Number.EPSILON / 2)],
      { [`at ${power}`]: true },
    ]),
  aliases() {
    const { sin } = Math;
    return repeat(300, () => [
      sin(anyNumber()),
      globalThis.Math["exp"](Math.random()),
      1.1 ** below(99),
    ]);
  },
  keyOrder: () => Object.keys({ b: 0, 4294967295: 0, 4294967294: 0, 2147483648: 0, 7: 0, "-1": 0 }),
  text: () => {
    const text = String.fromCodePoint(...repeat(400, () => below(0x250)));
    return [
      text.toUpperCase(),
      text.toLowerCase(),
      text.normalize("NFKD"),
      text.split(/\p{Lu}|\s/u),
    ];
  },
  oddValues: () => [
    [new Map([[{}, new Set([NaN])]]), undefined, -0, -Infinity, 2n ** 80n, "\ud800", /a/g],
    [Float32Array.of(0.1), new Date(7), { $map: 1 }, new (class Pawn {})()],
  ],
};

const EDGES = [
  0,
  Number.MIN_VALUE,
  2 ** -1022,
  1e-9,
  0.5,
  1 - 2 ** -53,
  1,
  2,
  3,
  10,
  709.78,
  745.13,
]
  .concat([1, 2, 4, 6, 8, 11].map((quarters) => (quarters * Math.PI) / 4))
  .concat([2 ** 31, 2 ** 52 + 1, 1e22, Number.MAX_VALUE, Infinity, NaN])
  .flatMap((edge) => [edge, -edge]);

/** Every pair of edge cases, then `count` pairs: ordinary, of any size, and near multiples of π/4. */
export function* argumentPairs(count, random) {
  for (const x of EDGES) for (const y of EDGES) yield [x, y];
  const kinds = [
    () => random() * 2 - 1,
    () => (random() - 0.3) * 100,
    () => (random() - 0.5) * 2 ** Math.floor(random() * 2090 - 1070),
    () => (Math.floor(random() * 40) * Math.PI) / 4 + (random() - 0.5) / 2 ** (random() * 50),
  ];
  for (let index = 0; index < count; index++) yield [kinds[index % 4](), kinds[(index >> 2) % 4]()];
}

/** A checksum of every bit of a function's results. */
export function mathChecksum(name, count) {
  const bits = new DataView(new ArrayBuffer(8));
  const call = name === "**" ? (x, y) => x ** y : Math[name];
  let checksum = 0;
  for (const [x, y] of argumentPairs(count, Math.random)) {
    const result = call(x, y);
    bits.setFloat64(0, Number.isNaN(result) ? 0.12345 : result);
    checksum = Math.imul(Math.imul(checksum, 31) + bits.getInt32(0), 31) + bits.getInt32(4);
  }
  return checksum;
}
