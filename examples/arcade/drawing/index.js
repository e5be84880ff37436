// Draws one state. The live page and the service's replay both call `draw`.

/** @import { State } from "../rules.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const WIDTH = 800;
const HEIGHT = 500;
const TURN = 2 * Math.PI;
const GOLD = "#ffd866";
const CYAN = "#6ee7ff";

/**
 * A replay can jump to any tick, so the picture depends on the state alone.
 * @param {State} state
 * @param {{canvas(width: number, height: number): Pen}} scene
 */
export function draw(state, scene) {
  const pen = scene.canvas(WIDTH, HEIGHT);
  for (const part of [drawSky, drawStar, drawCatch, drawComets, drawShip, drawScore]) {
    pen.save();
    part(pen, state);
    pen.restore();
  }
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius */
function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} color */
function glow(pen, x, y, radius, color) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, `${color}88`);
  light.addColorStop(1, `${color}00`);
  pen.fillStyle = light;
  circle(pen, x, y, radius);
  pen.fill();
}

/** @param {Pen} pen @param {string} color @param {number[][]} corners */
function polygon(pen, color, corners) {
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fillStyle = color;
  pen.fill();
}

/** @param {Pen} pen @param {State} state */
function drawSky(pen, { tick, ship }) {
  const sky = pen.createLinearGradient(0, 0, 0, HEIGHT);
  sky.addColorStop(0, "#070b24");
  sky.addColorStop(0.6, "#1a1347");
  sky.addColorStop(1, "#4a1d63");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, WIDTH, HEIGHT);

  pen.fillStyle = "#dfe6ff";
  for (let index = 1; index <= 90; index++) {
    const nearness = 1 + (index % 3);
    const x = ((index * index * 97) % 839) - ship.x * nearness * 0.012;
    const y = ((index * index * index * 31) % 521) - ship.y * nearness * 0.012;
    pen.globalAlpha = 0.45 + 0.3 * Math.sin(tick / 25 + index);
    pen.fillRect(x, y, 0.7 * nearness, 0.7 * nearness);
  }

  // A planet's rim rises over the bottom edge.
  for (const [width, alpha] of [
    [44, 0.07],
    [20, 0.12],
    [4, 0.7],
  ]) {
    Object.assign(pen, { lineWidth: width, globalAlpha: alpha, strokeStyle: "#ff7ac6" });
    circle(pen, 520, HEIGHT + 830, 900);
    pen.stroke();
  }
  Object.assign(pen, { globalAlpha: 1, fillStyle: "#150e33" });
  pen.fill();
}

/** @param {Pen} pen @param {State} state */
function drawStar(pen, { star, tick }) {
  glow(pen, star.x, star.y, 38 + 5 * Math.sin(tick / 8), GOLD);
  const corners = Array.from({ length: 10 }, (_, index) => {
    const angle = tick / 50 + (index * TURN) / 10;
    const radius = index % 2 ? 6.5 : 15;
    return [star.x + radius * Math.cos(angle), star.y + radius * Math.sin(angle)];
  });
  polygon(pen, GOLD, corners);
}

/** Sparks and points rise for a moment where a star was caught. @param {Pen} pen @param {State} state */
function drawCatch(pen, { caught, tick, streak }) {
  const age = caught ? (tick - caught.tick) / 40 : 1;
  if (!caught || age >= 1) return;
  Object.assign(pen, { globalAlpha: 1 - age, fillStyle: GOLD, textAlign: "center" });
  for (let angle = 0; angle < TURN; angle += TURN / 12) {
    const distance = 60 * Math.sqrt(age);
    circle(pen, caught.x + distance * Math.cos(angle), caught.y + distance * Math.sin(angle), 2.5);
    pen.fill();
  }
  pen.font = "700 18px system-ui, sans-serif";
  if (streak > 0) pen.fillText(`+${10 * streak}`, caught.x, caught.y - 20 - 24 * age);
}

/** @param {Pen} pen @param {State} state */
function drawComets(pen, { comets }) {
  for (const { x, y, lane, speed, phase, radius } of comets) {
    // The tail lies along the path that the rules have given the comet.
    for (let step = 24; step > 0; step--) {
      const tailX = x - step * speed * 2;
      const left = 1 - step / 25;
      pen.fillStyle = `hsl(${330 + 55 * left} 100% 62% / ${0.24 * left})`;
      circle(pen, tailX, lane + 36 * Math.sin(phase + tailX / 70), radius * (0.2 + 0.8 * left));
      pen.fill();
    }
    glow(pen, x, y, 2.2 * radius, "#ff7a45");
    const core = pen.createRadialGradient(x + 1.5 * speed, y - 3, 1, x, y, radius);
    core.addColorStop(0, "#fff6e0");
    core.addColorStop(0.55, "#ffab5e");
    core.addColorStop(1, "#ff5c4d");
    pen.fillStyle = core;
    circle(pen, x, y, radius);
    pen.fill();
  }
}

/** @param {Pen} pen @param {State} state */
function drawShip(pen, { ship, tick, safeUntil }) {
  pen.translate(ship.x, ship.y);
  glow(pen, 0, 0, 34, CYAN);
  if (tick < safeUntil) {
    Object.assign(pen, { strokeStyle: CYAN, lineWidth: 2 });
    circle(pen, 0, 0, 24 + 2 * Math.sin(tick / 3));
    pen.stroke();
  }
  pen.rotate(Math.atan2(ship.vy, ship.vx));
  const flame = Math.hypot(ship.vx, ship.vy) * (4 + Math.sin(tick));
  polygon(pen, `${CYAN}aa`, [[-7, -5], [-9 - flame, 0], [-7, 5]]); // prettier-ignore
  polygon(pen, "#f4fbff", [[17, 0], [-12, -12], [-6, 0]]); // prettier-ignore
  polygon(pen, "#9cc4e8", [[17, 0], [-12, 12], [-6, 0]]); // prettier-ignore
}

/** @param {Pen} pen @param {State} state */
function drawScore(pen, { score, streak, shields, tick, lastTick }) {
  Object.assign(pen, { font: "700 28px system-ui, sans-serif", fillStyle: "#ffffff" });
  pen.fillText(`${score}`, 20, 44);
  const after = 30 + pen.measureText(`${score}`).width;
  Object.assign(pen, { font: "700 18px system-ui, sans-serif", fillStyle: GOLD });
  if (streak > 0) pen.fillText(`×${streak + 1}`, after, 44);
  Object.assign(pen, { textAlign: "right", fillStyle: CYAN });
  pen.fillText(shields > 5 ? `◆ ${shields}` : "◆ ".repeat(shields).trim(), WIDTH - 20, 40);
  pen.fillRect(0, 0, WIDTH * (1 - tick / lastTick), 4);
}
