// A run between battles. A replay and a live run share these screens: only a live one has controls.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { voidsRun } from "reprise/states.js";
import { counted } from "reprise/words.js";
import { factionColour } from "../glyphs.js";
import { signed } from "./catalogue.js";
import { draft } from "./draft.js";
import { ending } from "./ending.js";
import { factionCard, leaderCard } from "./faction.js";
import { prepare } from "./prepare.js";
import { statusBar } from "./status.js";

/** @import { Child } from "reprise/dom.js" */
/** @import { Scene } from "reprise/scene.js" */
/** @typedef {Pick<Scene, "content" | "event" | "before" | "selected" | "select">} Screen */
/**
 * @typedef {object} Controls
 * @property {any[]} legal The commands that the service would take
 * @property {(command: any) => boolean} can Whether one is among them
 * @property {(command: any) => void} send
 * @property {boolean} showsPick Whether a draft that has just closed is still on show
 * @property {Child} resultScreen The rating, receipt and buttons under the result
 */

/** @type {Record<string, string>} */
const RESULTS = { win: "won", loss: "lost", draw: "drawn, which counts as a loss," };

/**
 * @param {Screen} scene
 * @param {Controls} [controls]
 */
export function runScreen(scene, controls) {
  const { content, event, before } = scene;
  const { state } = event;
  const isPick = event.action?.command?.pick && !event.refusal && (controls?.showsPick ?? true);
  const screen = () => {
    if (state.phase === "ended") return ending(scene, controls?.resultScreen);
    return state.phase === "draft" || isPick ? draft(scene, controls) : prepare(scene, controls);
  };
  return h(
    "div.autobattler",
    { "data-phase": state.phase, style: { "--faction": factionColour(state.faction) } },
    // The rules take rating for any forfeit, but the service takes none for a void run.
    statusBar(content, voidsRun(event) ? (before ?? event) : event),
    event.at === 0 &&
      !controls &&
      h("div.choices", null, factionCard(content, state.faction), leaderCard(content, state)),
    battleResult(scene),
    screen(),
  );
}

/**
 * The notice with the result and the rewards of this event's battle, if it has one.
 * @param {Screen} scene
 */
function battleResult({ event: { state }, before }) {
  const was = before?.state;
  const number = state.wins + state.losses;
  if (!was || was.wins + was.losses === number) return undefined;
  const { result, rounds } = state.last_battle;
  const tone = result === "win" ? "pass" : "fail";
  const gains = [
    `${signed(state.gold - was.gold)} gold`,
    `${signed(state.rating - was.rating)} rating`,
    state.streak > 1 && `${state.streak} wins in a row`,
  ];
  const words = `Battle ${number} ${RESULTS[result]} in ${counted(rounds, "round")}.`;
  return h(
    "p.notice",
    { class: tone, "data-result": result },
    icon(tone),
    h("span", null, h("b", null, words), " ", gains.filter(Boolean).join(" · ")),
  );
}
