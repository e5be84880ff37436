// Code of a user, for tsc --strict. Each `@ts-expect-error` fails if its line has no error.

import type { IncomingMessage } from "node:http";

import { type Claims, Client, verifyWebhook } from "reprise-client";
import type { Summary } from "reprise-client/schema";

export async function calling(client: Client) {
  const { scores, receipt } = await client.submit(Buffer.from(""));
  // @ts-expect-error A large score is a string.
  scores satisfies number[] | null;
  const expected = { player: "ann", ruleset: "duel" };
  (await client.checkReceipt(receipt ?? "", expected)) satisfies Claims;
  for await (const run of client.runs({ verdict: "verified" })) run satisfies Summary;
  // @ts-expect-error No verdict has this name.
  client.runs({ verdict: "valid" });
  // @ts-expect-error No custody has this name.
  await client.openRun({ players: ["ann"], custody: "ticket" });
  // @ts-expect-error A ban needs a reason.
  await client.ban("ann", {});
}

export async function receiving(body: Buffer, request: IncomingMessage) {
  const event = await verifyWebhook(body, request.headers, "");
  if (event.type === "run.ended") event.data.players satisfies string[];
  // @ts-expect-error Only a run has players.
  event.data.players;
}
