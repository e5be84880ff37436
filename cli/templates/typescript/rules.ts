// Pig: roll a die into a pot until you hold, which banks the pot, or roll a 1, which loses it.

import type { Game } from "reprise-game";

const TURNS = 5;

interface State {
  banked: number;
  pot: number;
  turns: number;
}

type Command = "roll" | "hold";

interface Outcome {
  banked: number;
}

function endTurn(state: State): void {
  state.pot = 0;
  state.turns += 1;
}

export default {
  name: "pig",
  version: 1,
  players: [1, 1],

  start: () => ({ banked: 0, pot: 0, turns: 0 }),
  actors: () => [0],
  legal: () => ["roll", "hold"],

  apply(state, command, { refuse }) {
    if (command === "roll") {
      // Math.random draws from the run's seed, so a replay rolls the same dice.
      const die = 1 + Math.floor(Math.random() * 6);
      if (die === 1) endTurn(state);
      else state.pot += die;
    } else if (command === "hold") {
      state.banked += state.pot;
      endTurn(state);
    } else {
      // A cheat can send any JSON, whatever the types say.
      refuse("unknown_command", "roll or hold");
    }
  },

  outcome: (state) => (state.turns < TURNS ? null : { banked: state.banked }),
  view: (state) => state,
  scores: (outcome) => [outcome.banked],
} satisfies Game<State, Command, object, Outcome>;
