// The preview of an annulment or a ban: which runs, ratings and scores it would change.

import { h } from "../dom.js";
import { counted, printable, titled } from "../words.js";
import { playerName } from "./links.js";
import { table } from "./parts.js";

/** @import { Column } from "./parts.js" */

/** @type {Column[]} */
const COLUMNS = [
  ["Player", (it) => playerName(it.player), "main"],
  ["Where", place, "text"],
  ["Before", (it) => it.before ?? "none", "number"],
  ["After", (it) => h("b", null, it.after ?? "none"), "number"],
];

/** @param {any} change A change of a rating or of a score */
function place({ challenge, ruleset, custody, season }) {
  if (challenge) return `Score in ${printable(challenge)}`;
  return `${printable(titled(ruleset))} rating, ${custody}, season ${season}`;
}

/** @param {{ runs: string[], ended?: string[], ratings: any[], scores: any[] }} changes */
export function changesPreview({ runs, ended, ratings, scores }) {
  const all = [...ratings, ...scores];
  const ends = ended ? `end ${counted(ended.length, "open run")} and ` : "";
  return [
    h("p", null, h("b", null, `This will ${ends}annul ${counted(runs.length, "run")}.`)),
    all.length > 0 ? table(COLUMNS, all) : h("p.muted", null, "No rating or score changes."),
  ];
}
