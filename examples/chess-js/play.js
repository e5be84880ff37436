// Prints games between two bots, one JSON array of commands on each line: node play.js COUNT

import { argv, stdout } from "node:process";
import { record } from "./dist/game.js";

for (let number = 0; number < Number(argv[2]); number++) {
  const run = record({ players: ["white", "black"], seed: `${number}`.padStart(64, "0") });
  const commands = [];
  while (!run.status().ended) {
    const move = run.bot();
    run.play(move);
    commands.push(move.command);
  }
  stdout.write(`${JSON.stringify(commands)}\n`);
}
