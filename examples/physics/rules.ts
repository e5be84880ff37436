// Topple: throw two stones at a tower of crates, and push the crates as far as you can.
import Matter from "matter-js";
import type { Game } from "reprise-game";

const { Bodies, Body, Composite, Engine } = Matter;
const THROWS = 2;
const STEPS_PER_THROW = 20;

type State = { engine: Matter.Engine; crates: Matter.Body[]; throws: number };
/** The angle is in radians above the ground, and the power is from 0 to 1. */
type Throw = { angle: number; power: number };

const isFraction = (value: unknown) => typeof value === "number" && value >= 0 && value <= 1;

export default {
  name: "topple",
  version: 1,
  players: [1, 1],
  start() {
    const engine = Engine.create();
    const crates = [0, 1, 2].map((level) =>
      Bodies.rectangle(200, -21 - 42 * level, 40, 40, { angle: (Math.random() - 0.5) / 10 }),
    );
    const ground = Bodies.rectangle(0, 50, 4000, 100, { isStatic: true });
    Composite.add(engine.world, [ground, ...crates]);
    return { engine, crates, throws: 0 };
  },
  actors: () => [0],
  apply(state, command, { refuse }) {
    if (!isFraction(command?.angle) || !isFraction(command?.power)) {
      refuse("bad_throw", "a throw has an angle and a power, each from 0 to 1");
    }
    const { angle, power } = command;
    const speed = 8 + 16 * power ** 1.5;
    const stone = Bodies.polygon(100, -30, 7, 15, { density: 0.01 });
    Body.setVelocity(stone, { x: speed * Math.cos(angle), y: -speed * Math.sin(angle) });
    Composite.add(state.engine.world, stone);
    for (let step = 0; step < STEPS_PER_THROW; step++) Engine.update(state.engine, 1000 / 60);
    state.throws += 1;
  },
  outcome({ crates, throws }) {
    const distances = crates.map(({ position }) => Math.hypot(position.x - 200, position.y));
    return throws < THROWS ? null : { distance: distances.reduce((sum, each) => sum + each) };
  },
  scores: ({ distance }) => [Math.round(distance)],
  bot: () => ({ angle: Math.random() * 0.7, power: Math.random() }),
  // The engine's objects refer to each other in cycles, so this picks what is hashed.
  inspect: ({ engine, throws }) => ({
    throws,
    bodies: engine.world.bodies.map(({ position, velocity, angle, angularVelocity }) => {
      return { position, velocity, angle, angularVelocity };
    }),
  }),
} satisfies Game<State, Throw, object, { distance: number }>;
