// The draft: the cards on offer, and the ones taken.

import { h } from "reprise/dom.js";
import { icon } from "reprise/icons.js";
import { counted, titled } from "reprise/words.js";
import { withOverlay, details, unitCard } from "./cards.js";
import { price, unitOf } from "./catalogue.js";
import { playing, pressing, prompt } from "./controls.js";

/** @import { Card } from "./cards.js" */

const TERMS = "Picking is free. A unit's cost is paid when it is first placed.";

/**
 * @param {import("reprise/scene.js").Scene} scene
 * @param {import("reprise/dom.js").Child} [result] The result of the battle just fought, for a
 *   player's prompt
 */
export function draft(scene, result) {
  const { content, event, before, selected, select, isLive } = scene;
  const { state } = event;
  const picked = event.action?.command?.pick?.card;
  // The last pick clears the offer, so the cards that were offered come from the previous state.
  const { state: was, overlay } = picked !== undefined && before ? before : event;
  const isFirst = was.last_battle === null;
  const cards = withOverlay(content, overlay, isFirst ? [...was.offer, ...was.hand] : was.offer);
  const held = withOverlay(content, event.overlay, [...state.hand, ...state.field]);
  const shown = cards.find(({ key }) => key === (selected?.offer ?? picked)) ?? cards[0];

  const offer = (/** @type {Card} */ card) => {
    const look = () => select({ offer: card.key });
    const isTaken = held.some(({ key }) => key === card.key);
    const isPassed = !isTaken && state.phase !== "draft";
    const pick = {
      ...pressing(playing(scene, "pick", { card: card.key })),
      class: isTaken ? "badge pass" : "primary",
      "aria-label": isTaken ? null : `Pick ${unitOf(content, card.unit).title}`,
    };
    const tick = [icon("pass"), "Picked"];
    const outer = {
      class: [isTaken && "taken", isTaken && card.key === picked && "fresh", isPassed && "passed"],
      "data-place": isTaken ? "hand" : isPassed ? "deck" : "offer",
      onmouseenter: look,
    };
    return unitCard(
      content,
      card,
      { outer, face: { onclick: look, onfocus: look, "aria-pressed": card === shown } },
      price(card.cost),
      isLive
        ? h("button", pick, isTaken ? tick : "Pick")
        : isTaken && h("span.badge.pass", null, tick),
    );
  };
  const chip = (/** @type {Card} */ { unit, tier }) =>
    h("span.badge", null, unitOf(content, unit).title, tier !== 1 && ` T${tier}`);
  const task = state.picks > 0 ? `pick ${counted(state.picks, "card")}` : "done";
  return h(
    "div.draft",
    null,
    isLive
      ? prompt(result ?? "The draft", [h("b", null, titled(task)), `. ${TERMS}`])
      : h("header.heading", null, h("h2", null, `Draft: ${task}`), h("p.muted", null, TERMS)),
    h("ul.offers", null, cards.map(offer)),
    shown && details(content, shown),
    h(
      "section.card.held",
      null,
      h("h3", null, `In hand · ${state.cards_in_deck} more in the deck`),
      h("p.chips", null, held.length > 0 ? held.map(chip) : h("span.muted", null, "Nothing yet")),
    ),
  );
}
