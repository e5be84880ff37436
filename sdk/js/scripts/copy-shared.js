// Copies into the package the files whose one source is elsewhere in the repository.

import { cpSync } from "node:fs";

for (const [from, to] of [
  ["sandbox/wit/game.wit", "wit/game.wit"],
  ["LICENSE-APACHE", "LICENSE-APACHE"],
  ["LICENSE-MIT", "LICENSE-MIT"],
]) {
  cpSync(new URL(`../../../${from}`, import.meta.url), new URL(`../${to}`, import.meta.url));
}
