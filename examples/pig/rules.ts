import type { Game } from "reprise-game";

export default {
  name: "pig", version: 1, players: [1, 1],
  start: () => ({ banked: 0, pot: 0, turns: 0 }),
  actors: () => [0],
  legal: () => ["roll", "hold"],
  apply(state, command, { refuse }) {
    if (command !== "roll" && command !== "hold") refuse("unknown_command", "roll or hold");
    const die = command === "roll" ? 1 + Math.floor(Math.random() * 6) : 0; // seeded
    if (command === "hold") state.banked += state.pot;
    state.pot = die > 1 ? state.pot + die : 0; // a 1 loses the pot
    if (die <= 1) state.turns += 1;
  },
  outcome: (state) => (state.turns < 5 ? null : { banked: state.banked }),
  view: (state) => state,
  scores: (outcome) => [outcome.banked],
} satisfies Game;
