// The keyboard, as the game's inputs.

/** @type {Set<string>} */
const held = new Set();
/** A tap may begin and end between two ticks, and must still count. @type {Set<string>} */
const tapped = new Set();

addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement) return;
  held.add(event.code);
  tapped.add(event.code);
  if (event.code.startsWith("Arrow")) event.preventDefault();
});
addEventListener("keyup", (event) => held.delete(event.code));
// A key that is released in another window sends no event here.
addEventListener("blur", () => held.clear());

/** @returns {import("../rules.js").Input} */
export function readInput() {
  const isDown = (/** @type {string[]} */ ...codes) =>
    codes.some((code) => held.has(code) || tapped.has(code));
  const input = {
    left: isDown("ArrowLeft", "KeyA"),
    right: isDown("ArrowRight", "KeyD"),
    up: isDown("ArrowUp", "KeyW"),
    down: isDown("ArrowDown", "KeyS"),
  };
  tapped.clear();
  return input;
}
