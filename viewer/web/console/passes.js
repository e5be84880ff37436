// A player's passes that have not expired.

import { h } from "../dom.js";
import { pathOf, remove } from "../service/api.js";
import { printable, titled } from "../words.js";
import { challengeLink } from "./links.js";
import { badge, changeButton, note, section, table, time } from "./parts.js";

/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context } from "./shell.js" */

/**
 * @param {Context} context
 * @param {string} player
 */
export async function passesSection(context, player) {
  const { passes } = await context.get(pathOf("players", player, "passes"));
  const scope = (/** @type {any} */ { challenge, ruleset }) =>
    challenge ? ["Challenge ", challengeLink(challenge)] : printable(titled(ruleset));
  const button = (/** @type {any} */ { id, revoked }) =>
    !revoked && context.may("revoke") && changeButton(context, "Revoke", revoke(context, id));
  /** @type {Column[]} */
  const columns = [
    ["For", scope, "main"],
    ["Id", (it) => h("code", null, it.id)],
    ["Issued by", (it) => h("bdi", null, printable(it.issued_by.name))],
    ["Expires", (it) => time(it.expires_at)],
    ["Status", (it) => (it.revoked ? badge("revoked") : badge("valid", "pass"))],
    ["", button, "actions"],
  ];
  return section("Passes", null, passes.length > 0 ? table(columns, passes) : note("No passes."));
}

/**
 * @param {Context} context
 * @param {string} id
 * @returns {Change}
 */
function revoke({ token }, id) {
  return {
    title: "Revoke this pass",
    words: "It opens no more runs. The player's other passes still work.",
    verb: "Revoke",
    isDestructive: true,
    async act({ reason }) {
      await remove(token, pathOf("passes", id), reason);
      return { done: "The pass is revoked." };
    },
  };
}
