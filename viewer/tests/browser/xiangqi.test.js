import assert from "node:assert/strict";
import { test } from "node:test";
import { first, placesInView, seenBy, stepTo, texts, written } from "./boards.js";
import {
  assertFits,
  DARK,
  replayOf,
  fixture,
  go,
  open,
  PHONE,
  picture,
  settle,
  screenshot,
  stateAt,
  view,
} from "./harness.js";

const CHARACTERS = {
  red: {
    king: "帥",
    advisor: "仕",
    elephant: "相",
    horse: "傌",
    chariot: "俥",
    cannon: "炮",
    pawn: "兵",
  },
  black: {
    king: "將",
    advisor: "士",
    elephant: "象",
    horse: "馬",
    chariot: "車",
    cannon: "砲",
    pawn: "卒",
  },
};
const REDUCED_MOTION = { reducedMotion: "reduce" };

/** Each thing that a selector finds, as the square that the board's edges give it, and its character. */
function placed(page, selector) {
  return picture(page).$eval(
    ".board",
    (board, selector) => {
      const labels = [...board.querySelectorAll(".axis")];
      const label = (key, value) =>
        labels.find((it) => +it.getAttribute(key) === value).textContent;
      const read = (it) => {
        const { e, f } = it.transform.baseVal[0].matrix;
        return (
          label("x", e) + label("y", f + 8) + (it.querySelector(".disc text")?.textContent ?? "")
        );
      };
      return [...board.querySelectorAll(selector)].map(read).sort();
    },
    selector,
  );
}

async function assertShows(page, state) {
  const name = ({ side, piece, at }) => at + CHARACTERS[side][piece];
  assert.deepEqual(await placed(page, ".man"), state.pieces.map(name).sort());
  const checked = state.pieces.filter(
    (it) => state.check && it.piece === "king" && it.side === state.turn,
  );
  assert.deepEqual(await placed(page, ".man:has(.peril)"), checked.map(name));
  for (const [seat, powers] of (state.heroes ?? []).entries()) {
    const side = ["red", "black"][seat];
    const camp = `[data-camp="${side}"]`;
    assert.deepEqual(
      await texts(page, `${camp} .lost text`),
      powers.removed.map((it) => CHARACTERS[side][it.piece]),
    );
    const spent = await picture(page).$$eval(`${camp} [data-standing="spent"]`, (all) =>
      all.map((it) => it.dataset.skill),
    );
    assert.deepEqual(spent, powers.spent);
    assert.equal(await picture(page).locator(`${camp} .markers .chip`).count(), powers.markers);
  }
}

function standing(page, skill) {
  return picture(page).textContent(`[data-skill="${skill}"] .badge`);
}

/** The page of a short game, which opens at its end. A command that is a square pair is a move. */
async function scripted(t, setup, events, options) {
  const command = (it) => (/^[a-i]\d[a-i]\d$/.test(it) ? { move: it } : it);
  const log = written(
    "short",
    "xiangqi",
    setup,
    events.map(([by, it]) => [by, command(it)]),
  );
  return [await open(t, view(log), { ...REDUCED_MOTION, ...options }), log];
}

test("a classic game shows what `reprise state` gives, with the last move, captures and mate", async (t) => {
  const log = fixture("xiangqi-bot-1.rpl");
  const page = await open(t, view(log), REDUCED_MOTION);
  const { events } = replayOf(log);
  assert.deepEqual(await texts(page, ".bank"), ["楚 河", "漢 界"]);
  assert.deepEqual(
    [await picture(page).locator(".palace").count(), await picture(page).locator(".post").count()],
    [2, 14],
  );
  assert.equal((await texts(page, ".file.red")).join(""), "九八七六五四三二一");
  for (const at of [1, 9, 17, 26, 28]) {
    await stepTo(page, at);
    await assertShows(page, stateAt(log, at).state);
    const { move } = events[at].action.command;
    const ends = [await placed(page, '[data-mark="from"]'), await placed(page, '[data-mark="to"]')];
    assert.equal(ends.join(""), move);
    const effects = events
      .slice(0, at + 1)
      .flatMap((it) => it.effects.map((effectFrame) => effectFrame.effect));
    const captured = effects
      .filter((it) => it.kind === "capture")
      .map((it) => CHARACTERS[it.side][it.piece]);
    assert.deepEqual((await texts(page, ".lost text")).sort(), captured.sort());
    if (at === 9)
      assert.deepEqual(await placed(page, '[data-mark="capture"]'), [move.slice(2) + captured[0]]);
    if (at === 26) assert.deepEqual(await texts(page, '[data-mark="alarm"]'), ["Check"]);
  }
  assert.deepEqual(await texts(page, ".standing h2"), ["Black wins by checkmate"]);
  await screenshot(page, "xiangqi-mate");

  await picture(page).getByRole("button", { name: "Turn the board" }).press("Enter");
  await settle(page);
  await assertShows(page, stateAt(log, 28).state);
  await go(page, 0);
  await picture(page).getByRole("button", { name: "Pictures" }).press("Enter");
  await settle(page);
  assert.doesNotMatch(await picture(page).textContent(".board"), /\p{Script=Han}/u);
  const pictures = await picture(page).$$eval(".man .picture", (all) =>
    all.map((it) => it.getAttribute("d")),
  );
  assert.deepEqual([pictures.length, new Set(pictures).size], [32, 7]);
  await screenshot(page, "xiangqi-pictures");
});

test("heroes show their markers, skills and called pieces, on a phone too", async (t) => {
  const log = fixture("xiangqi-heroes-2.rpl");
  const page = await open(t, view(log), { ...REDUCED_MOTION, ...PHONE, ...DARK });
  const replay = replayOf(log);
  assert.equal(await standing(page, "cheng_ye"), "Dormant");
  await go(page, first(replay, { kind: "bai_ye" })[0] - 1);
  assert.deepEqual(await texts(page, ".note"), ["Bai Ye: the king must step again"]);
  const marks = {
    dian_bing: '[data-mark="created"]',
    yi_shan: ".markers .chip",
    yue_xia: '[data-mark="summoned"]',
  };
  for (const [kind, mark] of Object.entries(marks)) {
    const [at] = first(replay, { kind });
    await go(page, at);
    await assertShows(page, stateAt(log, at).state);
    for (const selector of [mark, `[data-skill="${kind}"][data-mark]`]) {
      assert.ok((await picture(page).locator(selector).count()) > 0, `${kind}: ${selector}`);
    }
  }
  const [at] = first(replay, { kind: "yue_xia" });
  const { summoned } = stateAt(log, at).state.heroes[1];
  assert.deepEqual(await placed(page, '[data-mark="home"]'), summoned.toSorted());
  assert.equal(await standing(page, "cheng_ye"), "Awakened");
  await assertFits(page);
  await screenshot(page, "xiangqi-phone");
  await page.setViewportSize({ width: 1366, height: 860 });
  await page.emulateMedia({ colorScheme: "light" });
  await go(
    page,
    replay.events.find(
      (it) => it.at > at && it.effects.some((effectFrame) => effectFrame.effect.kind === "yue_xia"),
    ).at,
  );
  assert.ok((await picture(page).locator('[data-mark="returned"]').count()) > 0);
  await screenshot(page, "xiangqi-heroes");
});

test("Qin Zheng removes a piece and freezes the king, and Xiangyu's horses rest", async (t) => {
  const setup = { fen: "3ak2n1/9/9/8p/9/9/2P6/9/9/3K5", heroes: ["liubang", "xiangyu"] };
  const [page, log] = await scripted(t, setup, [
    [0, "d0c0"],
    [1, "h9g7"],
    [0, "qin_zheng"],
  ]);
  await assertShows(page, stateAt(log, 3).state);
  assert.deepEqual(await placed(page, '[data-mark="remove"]'), ["d9士"]);
  assert.deepEqual(await placed(page, '.man:has([data-mark="frozen"])'), ["c9將"]);
  assert.deepEqual(await placed(page, '.man:has([data-mark="resting"])'), ["g7馬"]);
  await screenshot(page, "xiangqi-frozen");
});

test("Fankui's king stands again, and Ci Jue wakes", async (t) => {
  const setup = { fen: "3k5/4r4/9/p8/9/9/P7P/9/9/4K4", heroes: ["fankui", null] };
  const events = [
    [0, { wu_jian: { piece: "a3", enemy: "a6" } }],
    [0, "i3i4"],
    [1, "e8e0"],
    [0, { ci_jue: { piece: "pawn", to: "e5" } }],
  ];
  const [page, log] = await scripted(t, setup, events);
  assert.deepEqual(await placed(page, '[data-mark="place"]'), ["e5"]);
  await go(page, 3);
  await assertShows(page, stateAt(log, 3).state);
  assert.deepEqual(
    [await standing(page, "hu_zhu"), await standing(page, "ci_jue")],
    ["Spent", "Awakened"],
  );
  await screenshot(page, "xiangqi-hu-zhu");
});

test("five markers bring the purge, after which five pawns count as dropped", async (t) => {
  const setup = { fen: "3k5/9/9/p1p1p4/R8/9/9/9/9/5K3", heroes: ["hanxin", null] };
  const moves = ["a5a6", "d9d8", "a6c6", "d8d9", "c6e6", "d9d8"];
  const drops = ["a3", "b3", "c3", "g6", "h6"].map((at) => [0, { dian_bing: at }]);
  const [page] = await scripted(t, setup, [...moves.map((move, ply) => [ply % 2, move]), ...drops]);
  assert.deepEqual(await texts(page, ".note"), ["5 pawns dropped in this turn"]);
  await go(page, 6);
  assert.deepEqual(await texts(page, ".note"), ["Purge: 5 pawns to drop"]);
  assert.deepEqual(await placed(page, '[data-mark="remove"]'), ["e6俥"]);
  await go(page, 5);
  assert.equal(await picture(page).locator(".markers .chip").count(), 5);
});

test("a failing log shows a claim, an offer and the refused move", async (t) => {
  const round = [
    [0, "h0g2"],
    [1, "h9g7"],
    [0, "g2h0"],
    [1, "g7h9"],
  ];
  const [page, log] = await scripted(
    t,
    {},
    [...round, ...round, [0, "offer_draw"], [0, "a0a5"]],
    DARK,
  );
  await assertShows(page, stateAt(log, 9).state);
  assert.deepEqual(await texts(page, ".note"), [
    "Red offers a draw",
    "A repetition may be claimed",
  ]);
  assert.deepEqual(await texts(page, ".notation"), []);
  assert.deepEqual(await placed(page, '[data-mark="refused"][data-at]'), ["a5"]);
  await screenshot(page, "xiangqi-refused");
});

test("Black's view has Black at the bottom, and shows Red's moves and skills", async (t) => {
  const log = fixture("xiangqi-heroes-3.rpl");
  const page = await seenBy(t, log, 1, REDUCED_MOTION);
  const replay = replayOf(log);
  await go(page, 1);
  const ends = [await placed(page, '[data-mark="from"]'), await placed(page, '[data-mark="to"]')];
  assert.equal(ends.join(""), replay.events[1].action.command.move);
  const top = async (name) =>
    (await picture(page).locator(`.man[aria-label^="${name} king"]`).boundingBox()).y;
  assert.ok((await top("Black")) > (await top("Red")));
  const [at] = first(replay, { kind: "wu_jian" });
  await go(page, at);
  await assertShows(page, stateAt(log, at).state);
  assert.equal((await placed(page, '[data-mark="remove"]')).length, 2);
  assert.equal(await picture(page).locator('[data-skill="wu_jian"][data-mark]').count(), 1);
  await screenshot(page, "xiangqi-seat");
});

test("a record shows its notation, and a phone has each step's board and sentences in view", async (t) => {
  const page = await open(t, view(fixture("xiangqi-record.pgn")), { ...PHONE, ...REDUCED_MOTION });
  const moves = [
    "炮二平五 (C2=5)",
    "馬８進７ (H8+7)",
    "馬二進三 (H2+3)",
    "車９平８ (R9=8)",
    "炮五進四 (C5+4)",
  ];
  const places = new Set();
  for (const [index, move] of moves.entries()) {
    await go(page, index + 1);
    places.add(await placesInView(page, ".board, .standing"));
    assert.deepEqual(await texts(page, ".notation"), [move]);
    await page.waitForSelector(`.step:has-text("${move}")`);
    await page.waitForSelector(`.timeline [aria-current=true]:has-text("${move}")`);
  }
  assert.equal(places.size, 1);
  const words = await page.textContent(".step");
  assert.match(words, /Red's cannon moves from e2 to e6/);
  assert.doesNotMatch(words, /\b(kind|side|piece)\b/);
  await screenshot(page, "xiangqi-record");
});
