// The picture of one tick. `view` is the `State` of `src/comets/mod.rs`, as JSON.

const WIDTH = 800;
const HEIGHT = 500;

/** @typedef {{ x: number, y: number }} Point */
/**
 * @typedef {object} View
 * @property {number} tick
 * @property {number} last_tick
 * @property {number} safe_until
 * @property {number} score
 * @property {number} shields
 * @property {Point & { vx: number, vy: number }} ship
 * @property {Point} star
 * @property {(Point & { speed: number, radius: number })[]} comets
 */

/**
 * @param {View} view
 * @param {{ tickRate: number, canvas: (width: number, height: number) => CanvasRenderingContext2D }} scene
 */
export function draw(view, scene) {
  const pen = scene.canvas(WIDTH, HEIGHT);
  pen.fillStyle = "#0b1026";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (const { x, y, speed, radius } of view.comets) {
    for (let back = 4; back > 0; back--) {
      disc(pen, { x: x - 4 * back * speed, y }, radius * (1 - back / 6), "#fb718530");
    }
    disc(pen, { x, y }, radius, "#fb7185");
  }
  disc(pen, view.star, 18 + 3 * Math.sin(view.tick / 8), "#fde04740");
  disc(pen, view.star, 8, "#fde047");
  drawShip(pen, view);

  const secondsLeft = Math.ceil((view.last_tick - view.tick) / scene.tickRate);
  pen.fillStyle = "#e2e8f0";
  pen.font = "600 20px system-ui, sans-serif";
  pen.fillText(`Score ${view.score}`, 16, 30);
  pen.textAlign = "right";
  pen.fillText(`Shields ${view.shields} · ${secondsLeft} s`, WIDTH - 16, 30);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 */
function drawShip(pen, { ship, tick, safe_until }) {
  pen.save();
  pen.translate(ship.x, ship.y);
  pen.rotate(Math.atan2(ship.vy, ship.vx));
  pen.fillStyle = tick < safe_until ? "#67e8f960" : "#67e8f9";
  pen.beginPath();
  pen.moveTo(14, 0);
  pen.lineTo(-10, 10);
  pen.lineTo(-5, 0);
  pen.lineTo(-10, -10);
  pen.fill();
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {string} colour
 */
function disc(pen, { x, y }, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
