// Xiangqi, played by pointing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertOffersLegal, drawingOf } from "./board-commands.js";
import {
  confirm,
  nameOf,
  openRun,
  placesInView,
  screenful,
  SHORT_PHONE,
  storedCommand,
  tabTo,
  texts,
  written,
} from "./boards.js";
import { assertFits, DARK, open, picture, replayOf, reprise, serve, settle } from "./harness.js";
import {
  give,
  inPicture,
  inviteGuest,
  nextTurn,
  openGame,
  press,
  rest,
  runOf,
  startAgainstBot,
  turnOf,
  waitFor,
} from "./playing.js";

const STILL = { reducedMotion: "reduce" };
const PHONE = { ...SHORT_PHONE, ...STILL };
const BAR = {
  offer_draw: "Offer draw",
  accept_draw: "Accept draw",
  claim_repetition: "Claim repetition",
  claim_no_capture: "Claim no capture",
  resign: "Resign",
};

/** A turn's commands, each with its seat. Two squares are a move. */
const turnOfSeat =
  (seat) =>
  (...commands) =>
    commands.map((it) => [seat, /^([a-i]\d){2}$/.test(it) ? { move: it } : it]);
const red = turnOfSeat(0);
const black = turnOfSeat(1);
const drops = (...squares) => squares.map((at) => ({ dian_bing: at }));
const CHECKS = [red("a8a9"), black("e9e8"), red("a9a8"), black("e8e9")];

/**
 * Short games with every kind of command and stage. After the `opening`, a page plays `seat` through
 * the `turns`, and must show the `words` as a prompt or a question.
 */
const GAMES = {
  hanxin: {
    seat: 0,
    setup: { fen: "3k5/9/9/p1p1p4/R8/9/9/9/9/5K1N1", heroes: ["hanxin", null] },
    opening: [
      red("a5a6"),
      black("d9d8"),
      red("a6c6"),
      black("d8d9"),
      red("c6e6"),
      black("d9d8"),
      red(...drops("a3", "b3", "c3")),
    ],
    turns: [red(...drops("g6", "h6"), "hold", "h0g2", { yong_bing: { pawn: "a3", piece: "g2" } })],
    words: "Purge: drop 2 pawns on marked points.",
  },
  xiaohe: {
    seat: 1,
    setup: { fen: "1n2k3r/9/9/9/9/1R7/8P/9/9/3K5", heroes: [null, "xiaohe"] },
    opening: [red("b4b9")],
    turns: [
      black("e9e8", "e8f8"),
      red("b9b5"),
      black({ yue_xia: { piece: "i9", removed: "b9" } }),
      red("b5b4"),
      black("i9i3", "i3i5"),
    ],
    words: "Cheng Ye: move the chariot again, or decline.",
  },
  zhangliang: {
    seat: 0,
    setup: { fen: "5k3/9/9/9/9/9/P8/9/4p4/4K4", heroes: ["zhangliang", null] },
    turns: [red("e0e1", { shi_lv: "d0" }, "e1e2"), black("f9f8"), red("e2e1", "pass")],
    words: "Shi Lv: choose a point of your palace for a new pawn, or decline.",
  },
  // He resigns in his opponent's turn.
  fankui: {
    seat: 0,
    setup: { fen: "3k5/4r4/9/p8/9/9/P7P/9/9/4K4", heroes: ["fankui", null] },
    turns: [
      red("hold", "i3i4", { wu_jian: { piece: "a3", enemy: "a6" } }),
      black("e8e0"),
      red({ ci_jue: { piece: "pawn", to: "e5" } }, "resign"),
    ],
    words: "Ci Jue: choose who returns.",
  },
  liubang: {
    seat: 0,
    setup: { fen: "4k2n1/r8/9/8p/9/9/2P6/9/9/3K5", heroes: ["liubang", null] },
    opening: [red("d0c0"), black("h9g7")],
    turns: [red("qin_zheng"), black("offer_draw", "a8c8"), red("accept_draw")],
    words: "Qin Zheng: choose the enemy king, to drag it onto your king's file.",
  },
  xiangyu: {
    seat: 1,
    setup: { fen: "4k4/9/9/8p/9/9/2P6/9/9/3K5 b - - 119 80", heroes: [null, "xiangyu"] },
    turns: [black("i6i4"), red("c3c4"), black("claim_no_capture")],
    words: "Choose a marked point for the pawn.",
  },
  classic: {
    seat: 0,
    setup: { fen: "4k4/R8/9/9/9/9/9/9/9/3K5" },
    opening: [...CHECKS, ...CHECKS],
    turns: [red("claim_repetition")],
    words: "End the game on this repetition? You lose: Black wins by the other's perpetual check.",
  },
};

const point = (at) => `[data-point="${at}"]`;
const step = (name) => `[data-step="${name}"]`;

/** What a player presses for a command. A skill or a piece that is already chosen is left out. */
function pressesFor(command, { pieces, turn }) {
  const name = nameOf(command);
  const it = command[name];
  const enemyKing = pieces.find(({ piece, side }) => piece === "king" && side !== turn);
  const presses = {
    move: () => [point(it.slice(0, 2)), point(it.slice(2))],
    qin_zheng: () => [step(name), point(enemyKing.at)],
    dian_bing: () => [step(name), point(it)],
    shi_lv: () => [point(it)],
    yong_bing: () => [point(it.pawn), point(it.piece)],
    wu_jian: () => [step(name), point(it.piece), point(it.enemy)],
    yue_xia: () => [step(name), step(`removed ${it.removed}`), point(it.piece)],
    ci_jue: () => [step(name), step(`removed ${it.piece}`), point(it.to)],
  };
  return presses[name]?.() ?? [step(name)];
}

/**
 * Gives a command by pointing, and checks that the service has that one. `look` runs before each
 * press. Returns the question that the page asked, if any.
 */
async function play(service, page, command, look) {
  const { at, state } = await turnOf(service, page);
  await rest(page, at);
  const question = BAR[command] && (await confirm(page, BAR[command]));
  if (!question) {
    const presses = pressesFor(command, state);
    for (const selector of presses) {
      const target = inPicture(page, selector);
      await look?.();
      if (selector === presses.at(-1)) await give(page, target);
      else if ((await target.getAttribute("aria-pressed")) !== "true") await press(page, target);
    }
  }
  assert.deepEqual(await storedCommand(service, await runOf(page), at + 1), command);
  return question;
}

async function isRedNear(page) {
  const top = async (at) => (await inPicture(page, point(at)).boundingBox()).y;
  return (await top("e0")) > (await top("e9"));
}

test("the picture and the bar offer exactly the legal commands, of every kind", async () => {
  const drawing = await drawingOf("xiangqi");
  const { schemas } = JSON.parse(reprise(["rules", "xiangqi", "--json"]).split("\n")[0]);
  const kinds = schemas.command.oneOf.flatMap((it) => it.required ?? it.enum ?? it.const);
  const seen = new Set();
  for (const [name, { setup, opening = [], turns }] of Object.entries(GAMES)) {
    const events = [...opening, ...turns].flat();
    const log = written(name, "xiangqi", setup, events, { version: 2 });
    const { catalogue, events: played } = replayOf(log);
    assert.equal(played.at(-1).refusal, null, name);
    for (const at of events.keys()) {
      for (const it of assertOffersLegal(drawing, log, at, catalogue)) seen.add(nameOf(it));
    }
  }
  // Only the referee states a result.
  assert.deepEqual([...seen, "result"].sort(), kinds.sort());
});

test("every skill and ending is played by tapping, and nothing moves meanwhile", async (t) => {
  const service = await serve(t);
  for (const [name, { seat, setup, opening = [], turns, words }] of Object.entries(GAMES)) {
    const { send, linkOf } = await openRun(service, "xiangqi", setup);
    for (const event of opening.flat()) await send(...event);
    const page = await open(t, linkOf(seat), { ...PHONE, ready: "[data-run]" });
    const places = new Set();
    const said = [];
    async function look() {
      places.add(await placesInView(page, ".board, .prompt, .actions button"));
      said.push(...(await texts(page, ".prompt p")));
      if (said.at(-1) === words) await screenful(page, `xiangqi-${name}`);
    }
    for (const [by, command] of turns.flat()) {
      if (by === seat) said.push(await play(service, page, command, look));
      else await send(by, command);
    }
    assert.ok(places.size <= 1, `${name}: ${[...places].join("\n")}`);
    assert.ok(said.includes(words), said.join("\n"));
    await assertFits(page);
    await page.close();
  }
});

test("two people play to mate by an invitation, with heroes, a declined draw and a reload", async (t) => {
  const service = await serve(t);
  const host = await openGame(t, service, "xiangqi", STILL);
  const heroButton = (side, hero) => inPicture(host, `[data-camp=${side}] [data-hero=${hero}]`);
  await press(host, heroButton("red", "hanxin"));
  await press(host, heroButton("black", "xiangyu"));
  const { catalogue } = await service.call("/v1/rules/xiangqi");
  const skills = ["hanxin", "xiangyu"].flatMap(
    (hero) => catalogue.heroes.find((it) => it.name === hero).skills,
  );
  assert.deepEqual(
    await texts(host, ".chosen small"),
    skills.map((it) => it.text),
  );
  await screenful(host, "xiangqi-setup");
  const guest = await inviteGuest(t, host, { ...PHONE, ...DARK });
  const { state } = await turnOf(service, host);
  assert.deepEqual(
    state.heroes.map((it) => it.hero),
    ["hanxin", "xiangyu"],
  );
  assert.deepEqual([await isRedNear(host), await isRedNear(guest)], [true, false]);

  await press(host, inPicture(host, point("b0")));
  const targets = await picture(host).$$eval("[data-offer=target]", (all) =>
    all.map((it) => it.dataset.point),
  );
  assert.deepEqual(targets, ["a2", "c2"]);
  await press(host, inPicture(host, point("h2")));
  await screenful(host, "xiangqi-targets");

  const playAll = async (...turns) => {
    for (const [by, command] of turns.flat()) await play(service, [host, guest][by], command);
  };
  await playAll(red(...drops("e3"), "h2e2"), black("offer_draw", "a9a8"));
  await rest(host, 4);
  assert.deepEqual(await texts(host, ".prompt"), [
    "Black offers a draw. Accept it, or move to decline it.",
  ]);
  await playAll(red("e2e6"));
  await guest.reload();
  await waitFor(guest, "turn");
  await playAll(black("a8a9"), red("b2b4"), black("a9a8"), red("b4e4"));
  for (const page of [host, guest]) {
    await nextTurn(page);
    assert.deepEqual(await texts(page, ".standing h2"), ["Red wins by checkmate"]);
  }
  await screenful(guest, "xiangqi-over");
  const { outcome } = await service.call(`/v1/runs/${await runOf(host)}`);
  assert.deepEqual(outcome, { result: "1-0", reason: "checkmate" });
});

test("a classic game against a bot is played by the keyboard", async (t) => {
  const service = await serve(t);
  const page = await openGame(t, service, "xiangqi", { viewport: PHONE.viewport, ...STILL });
  const lastHero = () => inPicture(page, "[data-camp=black] [data-hero=fankui]").boundingBox();
  const place = await lastHero();
  await press(page, inPicture(page, "button:has-text('Each hero')"));
  assert.equal((await texts(page, ".chosen .skills")).length, 2);
  assert.deepEqual(await lastHero(), place);
  await assertFits(page);
  await screenful(page, "xiangqi-setup-phone");
  await press(page, inPicture(page, "button:has-text('Classic')"));
  const run = await startAgainstBot(page);
  assert.equal((await turnOf(service, page)).state.heroes, undefined);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(() => settle(page));
  };
  await tabTo(page, point("h2"));
  await type("Enter", "Escape");
  await picture(page).waitForSelector("[data-offer=target]", { state: "detached" });
  await type("Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter");
  await rest(page, 2);
  assert.deepEqual(await storedCommand(service, run, 1), { move: "h2e2" });
  // The focus is still on e2. No first move of Black's takes that cannon or blocks its way to e1.
  await type("Enter", "ArrowDown", " ");
  await rest(page, 4);
  assert.deepEqual(await storedCommand(service, run, 3), { move: "e2e1" });
  await confirm(page, "Resign");
  await waitFor(page, "over");
  assert.deepEqual(await texts(page, ".standing h2"), ["Black wins by resignation"]);
});
