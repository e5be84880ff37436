// Bans a player, and lifts a ban.

import { call, pathOf, remove } from "../service/api.js";
import { counted } from "../words.js";
import { changesPreview } from "./changes.js";
import { input, instant } from "./fields.js";
import { playerName } from "./links.js";

/** @import { Change, Values } from "./dialog.js" */
/** @import { Context } from "./shell.js" */

/**
 * @param {Context} context
 * @param {string} player
 * @returns {Change}
 */
export function ban({ token }, player) {
  /**
   * @param {Values} values
   * @param {boolean} preview
   */
  const send = ({ reason, expires, since }, preview) =>
    call(token, pathOf("players", player, "ban"), {
      reason,
      expires_at: instant(expires),
      annul_since: instant(since),
      preview,
    });
  const type = "datetime-local";
  return {
    title: ["Ban ", playerName(player)],
    words:
      "Their tokens, passes and open runs end, and they get no new ones. " +
      "They are hidden from ladders, leaderboards and matching.",
    fields: [
      input("Expires", { name: "expires", type }, "If empty, the ban lasts until it is lifted."),
      input("Annul their runs since", { name: "since", type }, "If empty, their runs still count."),
    ],
    verb: "Ban",
    isDestructive: true,
    preview: async (values) => changesPreview(await send(values, true)),
    async act(values) {
      const { runs } = await send(values, false);
      return { done: `The player is banned, with ${counted(runs.length, "run")} annulled.` };
    },
  };
}

/**
 * @param {Context} context
 * @param {string} player
 * @returns {Change}
 */
export function liftBan({ token }, player) {
  return {
    title: ["Lift the ban on ", playerName(player)],
    words: "They can play again, and return to the ladders. Annulled runs stay annulled.",
    verb: "Lift ban",
    async act({ reason }) {
      const { was_banned } = await remove(token, pathOf("players", player, "ban"), reason);
      return { done: was_banned ? "The ban is lifted." : "The ban had already ended." };
    },
  };
}
