// Reads the cards in a state of Crazy Eights, to play them and to search for leaks.

import jsonPatch from "fast-json-patch";
import { deserialize } from "wackson";

/** The game writes its `G` as a graph. `bank.tracker` lists every card and pile, in a fixed order. */
const graphOf = (G) => deserialize(JSON.stringify(G));
const isCard = (value) => value?.rule?.name === "card" && "entityId" in value;

export function pile(G, name, seat) {
  const isIt = ({ rule }) => rule.name === name && rule.player === seat?.toString();
  return Object.values(graphOf(G).bank.tracker).find(isIt);
}

const suitOf = (card) => card.state.suit ?? card.rule.suit;
const fits = (card, top) =>
  [8, top.rule.value].includes(card.rule.value) || suitOf(card) === suitOf(top);

const worth = ({ rule }) => (rule.value === 8 ? 50 : Math.min(rule.value, 10));
const points = (cards) => cards.reduce((sum, card) => sum + worth(card), 0);

/**
 * The next command, given each seat's latest view. The players work together so that seat 0 wins in
 * the first round: seat 1 keeps cards worth the 100 points for that, and plays only to help seat 0.
 */
export function choose(views, seat) {
  const command = (move, given) => ({ move, args: [{ arguments: given }] });
  const { G, ctx } = views[seat];
  const [winning, losing] = views.map((view, each) => pile(view.G, "hand", each).entities);
  if (ctx.activePlayers[seat] === "nameSuit") {
    return command("nameSuit", { state: { property: "suit", value: suitOf(winning[0]) } });
  }
  const [top] = pile(G, "discard").entities;
  const stock = pile(G, "stock");
  const spare = points(losing) - 100;
  const canFollow = (card) => winning.some((next) => next !== card && fits(next, card));
  const isUseful = (card) => card.rule.value !== 8 && canFollow(card);
  const mayGoOut = winning.length > 1 || spare >= 0;
  const isHelpNeeded = !canFollow(top) || stock.entities.length === 0;
  const helps = (card) => worth(card) <= spare && (card.rule.value === 8 || canFollow(card));
  const playable = [winning, losing][seat].filter(
    (card) => fits(card, top) && (seat === 0 ? mayGoOut : isHelpNeeded && helps(card)),
  );
  const card = playable.find(isUseful) ?? playable[0];
  return card
    ? command("playCard", { entity: card.entityId })
    : command("takeCard", { source: stock.entityId });
}

/** The places in a `G`, other than those that the player may see, that hold a card. */
function leaksInG(G, seat) {
  const graph = graphOf(G);
  const allowed = new Set([graph.bank.tracker, graph._meta.previousPayloads.playCard?.arguments]);
  allowed.add(graph._meta.previousPayloads.nameSuit?.arguments);
  const leaks = [];
  const seen = new Set();
  (function visit(holder, place) {
    if (typeof holder !== "object" || holder === null || seen.has(holder)) return;
    seen.add(holder);
    const { name, player } = holder.rule ?? {};
    if (name === "discard" || (name === "hand" && player === `${seat}`))
      allowed.add(holder.entities);
    const here = name ? [name, player].join(" ").trim() : place;
    if (!allowed.has(holder) && Object.values(holder).some(isCard)) leaks.push(here);
    for (const value of Object.values(holder)) visit(value, here);
  })(graph, "G");
  return leaks;
}

/** A replay stores each state as a patch. This puts the states in the place of the patches. */
function expandReplay(replay) {
  let state = null;
  const events = replay.events.map(({ patch, ...event }) => {
    state = jsonPatch.applyPatch(state, patch, false, false).newDocument;
    return { ...event, state };
  });
  return { ...replay, events };
}

/**
 * Searches an answer to a player. It returns where that holds hidden cards, and how many copies of
 * `G` it has. Outside a `G`, only the player's own commands may mention a card at all.
 */
export function search(text, seat) {
  const leaks = [];
  let states = 0;
  let answer = /^[[{]/.test(text) ? JSON.parse(text) : text;
  if (answer.events?.[0]?.patch) answer = expandReplay(answer);
  const rest = JSON.stringify(answer, (key, value) => {
    if (value?.by === seat && value.command) return undefined;
    if (!value?.bank) return value;
    states += 1;
    leaks.push(...leaksInG(value, seat));
    return undefined;
  });
  if (/entity|clubs|diamonds|hearts|spades/.test(rest)) leaks.push("outside G");
  return { leaks, states };
}
