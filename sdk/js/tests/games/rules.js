// One game for every test of the module, since each module takes seconds to compile.

import { FAULTS, RECURSIONS, REFUSALS, RUNAWAYS, WRONG_VALUES } from "./bugs.js";
import { PINNED, SEEDED, STANDARD, mathChecksum } from "./probes.js";

const functionOf = (entry) => (Array.isArray(entry) ? entry[0] : entry);
const PROBES = { ...STANDARD, ...PINNED, ...SEEDED };
const BUGS = { ...RUNAWAYS, ...RECURSIONS, ...FAULTS, ...WRONG_VALUES, ...REFUSALS };

let outside = 0;

Set.prototype.pick = function () {
  return [...this][Math.floor(Math.random() * this.size)];
};

export default {
  name: "probe",
  version: 3,
  players: [1, 2],
  summary: "Runs the code that its commands name",
  start(setup, { players, refuse }) {
    if (setup.isIllegal) refuse("illegal", "the setup says so");
    const actors = Array.from({ length: players }, (_, seat) => seat);
    return { setup, actors, results: [Math.random()], outcome: null };
  },
  actors: (state) => state.actors,
  apply(state, command, context) {
    const { results, setup } = state;
    if (command.bug) return functionOf(BUGS[command.bug])(state, context);
    if (command.probe) results.push(functionOf(PROBES[command.probe])());
    if (command.math) results.push(mathChecksum(command.math, command.count));
    if (command.echo) results.push(Object.entries(command.echo), delete command.echo);
    if (command === "pick") results.push(new Set("abcdefghijklmnop").pick());
    if (command === "referee") state.actors = ["referee"];
    if (command === "roll") {
      results.push(setup.keepsOutside ? outside++ : Math.random());
      context.emit({ kind: "rolled", by: context.by });
    }
    if (command === "end") state.outcome = { score: results.length };
  },
  outcome: (state) => state.outcome,
  scores: ({ score }) => [score],
  legal: (state) => (state.results.length < 4 ? ["roll"] : ["end"]),
  view(state) {
    if (state.setup.viewChanges) state.results.push(Math.random());
    if (state.setup.viewCounts) outside++;
    return state.results;
  },
  forfeit(state) {
    state.outcome = { score: -1 };
  },
  botSetup: (setup) => ({ level: 1, ...setup }),
  draw: (state, player) => `${state.results.length} results for ${player}`,
  ending: ({ score }) => (score > 0 ? "finished" : "gave_up"),
};
