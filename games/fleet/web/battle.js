// One frame of a battle.

import { h } from "reprise/dom.js";
import { PLACES, shotWords, tell, titleOf } from "./names.js";
import { shipCard, statusBar } from "./parts.js";
import { sea } from "./sea.js";
import { ticks } from "./ticks.js";

/** @param {import("reprise/scene.js").Scene} scene */
export function battle(scene) {
  const { state, event, content } = scene;
  const effects = event.effects.map((effectFrame) => effectFrame.effect);
  const now = effects[scene.effect - 1];
  const salvo = effects.slice(0, scene.effect).filter((effect) => effect.tick === now.tick);
  const start = effects.find((effect) => effect.kind === "battle_start");
  const here = event.state.map.find((/** @type {any} */ node) => node.id === event.state.at);
  const flagship =
    here.kind === "boss" && state.ships.find((/** @type {any} */ it) => it.side === 1);
  const line = (/** @type {number} */ side, /** @type {string} */ name) =>
    h(
      "section.battle-line",
      { class: `side-${side}`, "aria-label": name },
      state.ships.map(
        (/** @type {any} */ ship) =>
          ship.side === side && shipCard(scene, ship, { salvo, isFlagship: ship === flagship }),
      ),
    );
  const title = `Battle ${start.number}: ${titleOf(content, "enemies", start.squadron)}`;
  const enemy = here.kind === "normal" ? undefined : PLACES[here.kind];
  const sums = now.chance !== undefined && shotWords(now).map((words) => h("p.sum", null, words));
  const caption = h("div.caption", null, h("p", null, tell(now, content)), sums);
  return [
    statusBar(here.kind, title, { enemy, node: here.id, tick: state.tick }),
    h(
      "div.engagement",
      null,
      line(0, "Sortie"),
      h("div.theatre", null, sea(scene, salvo), caption),
      line(1, "Enemy"),
    ),
    ticks(scene, effects),
  ];
}
