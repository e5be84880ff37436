import type { RealTimeGame } from "reprise-game";

export type Input = { left: boolean; right: boolean; up: boolean; down: boolean };
export type Setup = { seconds?: number; shields?: number };
export type Outcome = { score: number; ticks: number };

type Point = { x: number; y: number };
/** It flies along a line at `speed`, and weaves up and down around the height `lane`. */
type Comet = Point & { lane: number; speed: number; phase: number; radius: number };

export type State = {
  tick: number;
  lastTick: number;
  ship: Point & { vx: number; vy: number };
  comets: Comet[];
  star: Point;
  /** Where and when the last star was caught, for the drawing. */
  caught: (Point & { tick: number }) | null;
  score: number;
  /** Stars caught since the last hit. Each one is worth more than the one before. */
  streak: number;
  shields: number;
  /** Comets pass through the ship until this tick. */
  safeUntil: number;
};

const WIDTH = 800;
const HEIGHT = 500;
const TICK_RATE = 60;
const SHIP_RADIUS = 10;
const STAR_REACH = 26;
const THRUST = 0.5;
const DRAG = 0.92;
const WEAVE = 36;
const MARGIN = 40;
const FIRST_COMETS = 3;
const MOST_COMETS = 8;
const TICKS_PER_COMET = 8 * TICK_RATE;

const between = (least: number, most: number) => least + Math.random() * (most - least);

function newStar(): Point {
  return { x: between(MARGIN, WIDTH - MARGIN), y: between(2 * MARGIN, HEIGHT - MARGIN) };
}

function newComet(): Comet {
  const isFromLeft = Math.random() < 0.5;
  const lane = between(0, HEIGHT);
  return {
    x: isFromLeft ? -MARGIN : WIDTH + MARGIN,
    y: lane,
    lane,
    speed: between(1.5, 3.5) * (isFromLeft ? 1 : -1),
    phase: between(0, 2 * Math.PI),
    radius: between(10, 22),
  };
}

function steer(ship: State["ship"], { left, right, up, down }: Input) {
  ship.vx = (ship.vx + (+right - +left) * THRUST) * DRAG;
  ship.vy = (ship.vy + (+down - +up) * THRUST) * DRAG;
  // The ship bounces off the edges.
  if (ship.x + ship.vx < 0 || ship.x + ship.vx > WIDTH) ship.vx = -ship.vx;
  if (ship.y + ship.vy < 0 || ship.y + ship.vy > HEIGHT) ship.vy = -ship.vy;
  ship.x += ship.vx;
  ship.y += ship.vy;
}

/** Moves every comet, and tells whether one touches the ship. */
function moveComets({ comets, ship }: State): boolean {
  let isHit = false;
  for (let index = 0; index < comets.length; index++) {
    const comet = comets[index];
    const x = (comet.x += comet.speed);
    const y = (comet.y = comet.lane + WEAVE * Math.sin(comet.phase + x / 70));
    const dx = x - ship.x;
    const dy = y - ship.y;
    const reach = comet.radius + SHIP_RADIUS;
    if (dx * dx + dy * dy < reach * reach) isHit = true;
    if (x < -MARGIN || x > WIDTH + MARGIN) comets[index] = newComet();
  }
  return isHit;
}

export default {
  name: "comets",
  version: 1,
  players: [1, 1],
  summary: "Catch stars and dodge comets",
  tickRate: TICK_RATE,
  inputs: { left: "button", right: "button", up: "button", down: "button" },

  start({ seconds = 60, shields = 3 }, { refuse }) {
    if (![seconds, shields].every((count) => Number.isInteger(count) && count > 0)) {
      refuse("bad_setup", "seconds and shields must be whole numbers from 1");
    }
    return {
      tick: 0,
      lastTick: seconds * TICK_RATE,
      ship: { x: WIDTH / 2, y: HEIGHT / 2, vx: 0, vy: 0 },
      comets: Array.from({ length: FIRST_COMETS }, newComet),
      star: newStar(),
      caught: null,
      score: 0,
      streak: 0,
      shields,
      safeUntil: 0,
    };
  },

  tick(state, inputs, { tick, emit }) {
    const { ship, star, comets } = state;
    state.tick = tick;
    steer(ship, inputs[0]);
    if (tick % TICKS_PER_COMET === 0 && comets.length < MOST_COMETS) comets.push(newComet());
    if (moveComets(state) && tick >= state.safeUntil) {
      state.shields -= 1;
      state.streak = 0;
      state.safeUntil = tick + 2 * TICK_RATE;
      emit({ kind: "hit", shields: state.shields });
    }
    const dx = star.x - ship.x;
    const dy = star.y - ship.y;
    if (dx * dx + dy * dy < STAR_REACH * STAR_REACH) {
      state.streak += 1;
      state.score += 10 * state.streak;
      state.caught = { ...star, tick };
      state.star = newStar();
      emit({ kind: "caught", score: state.score });
    }
  },

  outcome: (state) =>
    state.shields > 0 && state.tick < state.lastTick
      ? null
      : { score: state.score, ticks: state.tick },
  scores: (outcome) => [outcome.score],

  /** It heads for the star, allows for its own drift, and pays no heed to comets. */
  bot({ ship, star }) {
    const dx = star.x - ship.x - 8 * ship.vx;
    const dy = star.y - ship.y - 8 * ship.vy;
    return { left: dx < -12, right: dx > 12, up: dy < -12, down: dy > 12 };
  },
} satisfies RealTimeGame<State, Input, Setup, Outcome>;
