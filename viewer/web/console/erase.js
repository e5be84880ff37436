// Erases a player, once the operator has typed their name.

import { updateAddress } from "../address.js";
import { pathOf, remove } from "../service/api.js";
import { counted, printable } from "../words.js";
import { input, VERBATIM } from "./fields.js";
import { playerName } from "./links.js";

/** @import { Change } from "./dialog.js" */
/** @import { Context } from "./shell.js" */

/**
 * @param {Context} context
 * @param {string} player
 * @returns {Change}
 */
export function erase({ token }, player) {
  return {
    title: ["Erase ", playerName(player)],
    words:
      "Their name, their ratings and the logs of their runs are removed for good. This cannot be undone. " +
      "Other players keep their ratings and verdicts. The reason is kept, so leave personal details out of it.",
    fields: input("Type the player's name", { name: "name", required: true, ...VERBATIM }),
    verb: "Erase for good",
    isDestructive: true,
    async act({ name, reason }) {
      // A name with control characters cannot be typed, so it is typed as the page shows it.
      if (name !== player && name !== printable(player)) {
        throw new Error("that is not this player's name, so nothing was erased");
      }
      const { runs, rejections } = await remove(token, pathOf("players", player), reason);
      updateAddress({ name: null });
      const counts = `${counted(runs, "run")} and ${counted(rejections, "rejected log")}`;
      return { done: `The player is erased, with ${counts}.` };
    },
  };
}
