// One real-time game for every test. Its state depends on each input of each seat at each tick.

class Walker {
  x = 0;
  walk(input) {
    this.x += Math.sin(input.x + input.y / 7) + (input.right - input.left) * 2 + input.fire / 2;
  }
}

let refuse;
let outside = 0;

const BUGS = {
  throws: (state) => state.absent.field,
  refuses: () => refuse("too_late"),
  returns: (state) => ({ ...state }),
  endsWithTrue: (state) => (state.outcome = true),
  keepsFunction: (state) => (state.callback = () => {}),
};

export default {
  name: "walk",
  version: 1,
  players: [1, 3],
  inputs: { left: "button", right: "button", fire: "button", x: [0, 799], y: [100, 699] },
  start(setup, context) {
    refuse = context.refuse;
    const walkers = Array.from({ length: context.players }, () => new Walker());
    return { setup, walkers, tick: 0, luck: 0, previous: null, outcome: null };
  },
  tick(state, inputs, { tick, emit }) {
    const { setup, walkers } = state;
    state.tick = tick;
    for (let seat = 0; seat < inputs.length; seat++) walkers[seat].walk(inputs[seat]);
    if (inputs[0].fire && !state.previous?.fire) {
      state.luck += Math.random() + outside;
      emit({ kind: "shot", markup: "</script><!--" });
    }
    // The rules may keep an input, and may change one.
    state.previous = inputs[0];
    if (setup.spoilsInputs) inputs[0].x += 0.5;
    if (tick === setup.ticks) state.outcome = { tick, xs: walkers.map(({ x }) => x) };
    if (tick === setup.bugAt && inputs[0].left) return BUGS[setup.bug](state);
  },
  outcome: (state) => state.outcome,
  scores: ({ xs }) => xs.map(Math.round),
  view(state) {
    if (state.setup.viewChanges) state.walkers[0].x += Math.random() + outside++;
    return state;
  },
  bot: (state, seat) => ({ right: state.walkers[seat].x < 50, fire: state.tick % 9 === seat }),
};
