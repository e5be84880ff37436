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

/** @import { CommandButton, Scene } from "reprise/scene.js" */

/** @type {Record<string, string>} */
const RESULTS = { win: "won", loss: "lost", draw: "drawn, which counts as a loss," };

/** @param {Scene} scene */
export function runScreen(scene) {
  const { content, event, before, isLive } = scene;
  const { state } = event;
  const result = battleResult(scene);
  // A replay stays on the draft for its last pick. A player goes straight on to the deployment.
  const isPick = !isLive && event.action?.command?.pick && !event.refusal;
  const screen = () => {
    if (state.phase === "ended") return [result, ending(scene)];
    const phase = state.phase === "draft" || isPick ? draft : prepare;
    return isLive ? phase(scene, result) : [result, phase(scene)];
  };
  return h(
    "div.autobattler",
    {
      class: isLive && "live",
      "data-phase": state.phase,
      style: { "--faction": factionColour(state.faction) },
    },
    // The rules count any forfeit as a lost run, but a void run has no result.
    statusBar(scene, voidsRun(event) ? (before ?? event) : event),
    event.at === 0 &&
      !isLive &&
      h("div.choices", null, factionCard(content, state.faction), leaderCard(content, state)),
    screen(),
  );
}

/**
 * @param {Scene} scene
 * @returns {CommandButton[]}
 */
export function runButtons({ event, isRated }) {
  const cost = isRated ? `, and costs ${event.overlay.leaving_costs} rating` : "";
  return [
    { command: "abandon", label: "Give up", question: `Giving up ends the run${cost}.` },
    { command: "fight", label: "Fight", isMain: true },
  ];
}

/**
 * The notice with the result and the rewards of this event's battle, if it has one.
 * @param {Scene} scene
 */
function battleResult({ event: { state }, before, isRated }) {
  const was = before?.state;
  const number = state.wins + state.losses;
  if (!was || was.wins + was.losses === number) return undefined;
  const { result, rounds } = state.last_battle;
  const tone = result === "win" ? "pass" : "fail";
  const gains = [
    `${signed(state.gold - was.gold)} gold`,
    isRated && `${signed(state.rating - was.rating)} rating`,
    state.streak > 1 && `${state.streak} wins in a row`,
  ];
  const words = `Battle ${number} ${RESULTS[result]} in ${counted(rounds, "round")}.`;
  return h(
    "span.notice",
    { class: tone, "data-result": result },
    icon(tone),
    h("span", null, h("b", null, words), " ", gains.filter(Boolean).join(" · ")),
  );
}
