// The webhooks, with how their deliveries are going.

import { h } from "../dom.js";
import { call, pathOf, remove } from "../service/api.js";
import { printable } from "../words.js";
import { checkbox, input, secret, VERBATIM } from "./fields.js";
import { badge, changeButton, heading, nothing, refreshButton, table, time } from "./parts.js";

/** @import { Change } from "./dialog.js" */
/** @import { Column } from "./parts.js" */
/** @import { Context, Screen } from "./shell.js" */

const EVENTS = [
  "run.ended",
  "log.rejected",
  "run.annulled",
  "run.reinstated",
  "player.banned",
  "player.unbanned",
  "player.erased",
  "season.ended",
  "flag.raised",
];

/** @type {Screen} */
export const webhooksScreen = {
  title: "Webhooks",
  needs: "administer",

  controls: (context) =>
    heading(
      "Webhooks",
      changeButton(context, "New webhook", create(context)),
      refreshButton(context),
    ),

  async content(context) {
    const { webhooks } = await context.get("v1/webhooks");
    if (webhooks.length === 0) {
      return nothing(
        "No webhooks",
        "A webhook posts each event of the feed to your backend, signed.",
      );
    }
    const buttons = (/** @type {any} */ it) => [
      (it.paused || it.last_error) &&
        changeButton(context, it.paused ? "Resume" : "Retry now", resume(context, it)),
      changeButton(context, "Remove", removal(context, it)),
    ];
    /** @type {Column[]} */
    const columns = [
      ["Address", (it) => printable(it.url), "main"],
      ["Events", (it) => it.events?.join(", ") ?? "All", "text"],
      ["Delivered", (it) => it.delivered, "number"],
      ["Pending", (it) => it.pending, "number"],
      ["Status", status, "text"],
      ["", buttons, "actions"],
    ];
    return table(columns, webhooks);
  },
};

/** @param {any} webhook */
function status({ paused, pending, last_error, next_try_at }) {
  if (!paused && !last_error) {
    return pending ? badge("delivering", "open") : badge("up to date", "pass");
  }
  return [
    paused ? badge("paused", "warn") : badge("failing", "fail"),
    last_error && h("small", null, printable(last_error)),
    next_try_at && h("small", null, "Next try: ", time(next_try_at)),
  ];
}

/**
 * @param {Context} context
 * @returns {Change}
 */
function create({ token }) {
  return {
    title: "New webhook",
    words: "Events are posted in order and at least once, signed as Standard Webhooks specifies.",
    fields: [
      input("Address", { name: "url", type: "url", required: true, ...VERBATIM }),
      h(
        "fieldset.checks",
        null,
        h("legend", null, "Events"),
        EVENTS.map((name) => checkbox(name, name)),
        h("small", null, "If none is chosen, it gets them all."),
      ),
    ],
    verb: "Add webhook",
    async act(values) {
      const events = EVENTS.filter((name) => name in values);
      const made = await call(token, "v1/webhooks", {
        url: values.url,
        events: events.length > 0 ? events : undefined,
        reason: values.reason,
      });
      return { done: "The webhook is added.", shown: secret("Signing secret", made.secret) };
    },
  };
}

/**
 * @param {Context} context
 * @param {{ id: string, url: string }} webhook
 * @returns {Change}
 */
function removal({ token }, { id, url }) {
  return {
    title: "Remove this webhook",
    words: `Nothing more is posted to ${printable(url)}, not even the events that are pending.`,
    verb: "Remove",
    isDestructive: true,
    async act({ reason }) {
      await remove(token, pathOf("webhooks", id), reason);
      return { done: "The webhook is removed." };
    },
  };
}

/**
 * @param {Context} context
 * @param {{ id: string, url: string }} webhook
 * @returns {Change}
 */
function resume({ token }, { id, url }) {
  return {
    title: "Deliver now",
    words: `The pending events are posted to ${printable(url)}, starting at once.`,
    verb: "Deliver",
    async act({ reason }) {
      await call(token, pathOf("webhooks", id, "resume"), { reason });
      return { done: "The webhook is delivering again." };
    },
  };
}
