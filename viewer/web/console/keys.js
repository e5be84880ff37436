// The named keys: lists, makes, resumes and revokes them.

import { h } from "../dom.js";
import { call, pathOf, remove } from "../service/api.js";
import { printable, titled } from "../words.js";
import { input, secret, select } from "./fields.js";
import { badge, changeButton, heading, refreshButton, table, time } from "./parts.js";

/** @import { Change } from "./dialog.js" */
/** @import { Option } from "./fields.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

/**
 * The role with the fewest rights is first, and so is the default.
 * @type {Option[]}
 */
const ROLES = [
  ["viewer", "Viewer: reads, and changes nothing"],
  ["moderator", "Moderator: annuls runs and bans players"],
  ["backend", "Backend: opens runs, issues passes, makes challenges"],
  ["admin", "Admin: everything, with backups and live seeds"],
];

/** The id of the key that the service starts with, which cannot be revoked. */
const FIXED_KEY = "default";

/** @type {Screen} */
export const keysScreen = {
  title: "Keys",
  needs: "administer",

  controls: (context) =>
    heading("Keys", changeButton(context, "New key", create(context)), refreshButton(context)),

  async content(context) {
    const { keys } = await context.get("v1/keys");
    const name = (/** @type {any} */ key) => [
      h("bdi", null, printable(key.name)),
      key.id === context.keyId && [" ", badge("yours", "open")],
    ];
    const status = (/** @type {any} */ { revoked_at, suspended }) => {
      if (revoked_at) return [badge("revoked"), " ", time(revoked_at)];
      return suspended ? badge("suspended") : badge("valid", "pass");
    };
    const button = (/** @type {any} */ key) =>
      key.id !== FIXED_KEY &&
      !key.revoked_at && [
        key.suspended && changeButton(context, "Resume", resume(context, key)),
        changeButton(context, "Revoke", revoke(context, key)),
      ];
    /** @type {Column[]} */
    const columns = [
      ["Name", name, "main"],
      ["Role", (it) => titled(it.role)],
      ["Id", (it) => h("code", null, it.id)],
      ["Made", (it) => (it.id === FIXED_KEY ? "With the service" : time(it.created_at))],
      ["Status", status],
      ["", button, "actions"],
    ];
    return table(columns, keys);
  },
};

/**
 * @param {Context} context
 * @returns {Change}
 */
function create({ token }) {
  return {
    title: "New key",
    words: "The audit trail gives the key's name for each change that is made with it.",
    fields: [
      input("Name", { name: "name", required: true }),
      select("Role", { name: "role" }, ROLES),
    ],
    verb: "Make key",
    async act({ name, role, reason }) {
      const { key } = await call(token, "v1/keys", { name, role, reason });
      return { done: "The key is made.", shown: secret("Key", key) };
    },
  };
}

/**
 * @param {Context} context
 * @param {{ id: string, name: string }} key
 * @returns {Change}
 */
function revoke({ token, keyId }, { id, name }) {
  return {
    title: ["Revoke the key ", h("bdi", null, printable(name))],
    words: [
      "It stops working at once, and so do the passes that it issued. This cannot be undone.",
      id === keyId && h("b", null, " You are signed in with this key, and will be signed out."),
    ],
    verb: "Revoke",
    isDestructive: true,
    async act({ reason }) {
      await remove(token, pathOf("keys", id), reason);
      return { done: "The key is revoked." };
    },
  };
}

/**
 * @param {Context} context
 * @param {{ id: string, name: string }} key
 * @returns {Change}
 */
function resume({ token }, { id, name }) {
  return {
    title: ["Resume the key ", h("bdi", null, printable(name))],
    words:
      "A restore suspended it. Resume it only if it was not revoked after the backup was made.",
    verb: "Resume",
    async act({ reason }) {
      await call(token, pathOf("keys", id, "resume"), { reason });
      return { done: "The key works again." };
    },
  };
}
