// Ways for a game to go wrong. The tests find each line of this file by the bug's name.

const loop = () => {
  for (;;);
};
const hoard = () => {
  for (const kept = []; ;) kept.push(new Float64Array(1 << 20));
};
const recurse = (depth = 0) => recurse(depth + 1) + 1;

/** Blames the player for whatever `work` throws. */
const blaming = (work) => (state, context) => {
  try {
    work();
  } catch {
    context.refuse("cheat");
  }
};

/** These would never end natively, or would not fail. */
export const RUNAWAYS = {
  loop,
  hoard,
  caughtLoop: blaming(loop),
  caughtHoard: blaming(hoard),
  caughtHugeArray: blaming(() => new ArrayBuffer(2 ** 31 - 1)),
  caughtHugeString: blaming(() => "x".repeat(2 ** 30 + 1)),
  hugeOutput: (state) => (state.text = "x".repeat(5 << 20)),
};

export const RECURSIONS = {
  recurse: () => recurse(),
  caughtRecursion: blaming(recurse),
  caughtJsonRecursion: blaming(() => JSON.parse("[".repeat(1e6) + "]".repeat(1e6)).flat(Infinity)),
  recursionThenFinally(state, { refuse }) {
    try {
      recurse();
    } finally {
      refuse("cheat");
    }
  },
};

function raise(value) {
  throw value;
}

/** Each has what its fault must say, besides its own line. */
export const FAULTS = {
  throws: [() => raise(new Error("the dice fell off")), /Error: the dice fell off/],
  throwsText: [() => raise("no dice"), /threw "no dice"/],
  readsNull: [(state) => state.nothing.here, /TypeError: .*here/],
  network: [() => fetch("nowhere"), /fetch is not defined/],
  caughtNetwork: [blaming(() => new WebSocket("nowhere")), /WebSocket is not defined/],
  file: [() => process.getBuiltinModule("fs"), /process is not defined/],
  entropy: [() => crypto.randomUUID(), /crypto is not defined/],
  timer: [() => setTimeout(loop), /setTimeout is not defined/],
  intl: [() => new Intl.Collator(), /Intl is not defined/],
  codeFromText: [() => new Function("return Math.sin(1)"), /cannot make code from text/],
  evaluates: [(state, context) => eval("state") && context, /eval is not defined/],
  lastMatch: [() => /(a)/.test("a") && RegExp.$1, /RegExp.\$1 is not defined/],
  promise: [blaming(() => Promise.resolve().then(loop)), /cannot wait for a promise/],
  awaits: [() => void (async () => await 1)(), /cannot wait for a promise/],
  badCode: [(state, { refuse }) => refuse("Not Now"), /snake-case code/],
  badEffect: [(state, { emit }) => emit("boom"), /emit needs an object with a kind/],
};

/** These leave something wrong behind, which is found once `apply` has returned. */
export const WRONG_VALUES = {
  cycle: [(state) => (state.units = [{ owner: state }]), /state\.units\[0\]\.owner refers back/],
  closure: [(state) => (state.next = loop), /state\.next is a function/],
  reducer: [(state) => ({ ...state }), /apply returned a new state/],
  falseOutcome: [(state) => (state.outcome = false), /outcome must return .* not false/],
  nanOutcome: [(state) => (state.outcome = { score: NaN }), /outcome\.score is NaN/],
  halfScore: [(state) => (state.outcome = { score: 0.5 }), /scores must return a whole number/],
  nobody: [(state) => (state.actors = []), /actors must return/],
  stranger: [(state) => (state.actors = [5]), /actors must return .* not \[5\]/],
};

/** Each must be the refusal `first`, and change nothing. */
export const REFUSALS = {
  afterChange(state, { refuse }) {
    state.results.push(Math.random());
    refuse("first");
  },
  afterProbing(state, { refuse }) {
    try {
      new Function("");
    } catch {
      state.mayCompile = false;
    }
    refuse("first");
  },
  swallowed(state, { refuse }) {
    try {
      refuse("first");
    } catch {
      refuse("second");
    }
  },
  overridden(state, { refuse }) {
    try {
      refuse("first");
    } finally {
      // eslint-disable-next-line no-unsafe-finally
      return;
    }
  },
};
