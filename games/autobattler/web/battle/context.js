// One moment of a battle, with the lookups that all parts of the picture share.

import { titled } from "reprise/words.js";

/** @import { Scene } from "reprise/scene.js" */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ number: number, effect: any, text: string }} NumberedEffect */

/** The side of a cell, in the board's own units. */
export const CELL = 64;
/** For how many effects a pop-up or an arrow stays on the board. */
const LINGER = 5;

export class BattleContext {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.frame = scene.state;
    /** @type {any[]} */
    this.units = scene.state.units;
    this.living = this.units.filter((unit) => unit.alive);
    /** The side at the bottom of the board. */
    this.near = scene.player ?? 0;
    /** @type {NumberedEffect[]} */
    this.all = scene.event.effects.map(({ effect, text }, i) => ({ number: i + 1, effect, text }));
    this.past = this.all.slice(0, scene.effect);
    this.now = this.past.at(-1)?.effect ?? {};
    const start = this.past.findLastIndex(({ effect }) => isBreak(effect));
    /** The effects of the current turn, up to this moment. */
    this.turn = this.past.slice(Math.max(start, 0));
    this.recent = this.turn.slice(-LINGER);
    const chosen = scene.selected;
    /** @type {{ unit?: number }} */
    this.chosen = chosen?.at === scene.event.at ? chosen : {};
    /** The latest hit of the current turn, whose arithmetic is on show. */
    this.hit = this.turn.findLast(({ effect }) => effect.kind === "hit");
  }

  /**
   * Selects a unit. If it is already selected, this clears the selection.
   * @param {number} unit
   */
  toggle(unit) {
    const { event, select } = this.scene;
    select(this.chosen.unit === unit ? null : { at: event.at, unit });
  }

  /**
   * Goes to the moment of a hit, so that the board, the arithmetic and the link all show it.
   * @param {number} number
   */
  showHit(number) {
    this.scene.select(null);
    this.scene.seek(number);
  }

  /** @param {number | null | undefined} id */
  unit(id) {
    return this.units.find((unit) => unit.unit === id);
  }

  /**
   * A unit's entry in the content.
   * @param {{ name: string }} unit
   */
  entry({ name }) {
    const { content } = this.scene;
    const rosters = [content, ...Object.values(content?.factions ?? {})];
    return rosters.map((roster) => roster?.units?.[name]).find(Boolean);
  }

  /** @param {{ name: string }} unit */
  name(unit) {
    return this.entry(unit)?.title ?? titled(unit.name);
  }

  /**
   * @param {"skills" | "spells" | "auras" | "synergies" | "factions"} table
   * @param {string} name
   * @returns {string}
   */
  title(table, name) {
    return this.scene.content?.[table]?.[name]?.title ?? titled(name);
  }

  /** @param {number} side */
  player(side) {
    return this.scene.players[side] ?? "Opponent";
  }

  /**
   * The middle of a cell on the drawing.
   * @param {{ x: number, y: number }} cell
   * @returns {Point}
   */
  point({ x, y }) {
    const { width, height } = this.frame.board;
    const [column, row] = this.near ? [width - 1 - x, y] : [x, height - 1 - y];
    return [(column + 0.5) * CELL, (row + 0.5) * CELL];
  }

  /** @param {Point[]} cells */
  points(cells) {
    return cells.map(([x, y]) => this.point({ x, y }));
  }
}

/** @param {{ kind: string }} effect */
export function isBreak({ kind }) {
  return ["turn", "round", "battle_end"].includes(kind);
}

/**
 * `+4` or `−4`.
 * @param {number} number
 */
export function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}

/**
 * The CSS class that gives an aura its colour.
 * @param {BattleContext} context
 * @param {{ carrier: number, hostile: boolean }} aura
 */
export function auraKind(context, { carrier, hostile }) {
  if (context.unit(carrier).body === "undead") return "undead";
  return hostile ? "hostile" : "friendly";
}
