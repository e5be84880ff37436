// Inside an element with `data-arrow-keys`, such as a board, the arrow keys move the focus.

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A step to the side counts this many times a step ahead, so the focus keeps to its row or column. */
const SIDEWAYS_WEIGHT = 3;

/**
 * Moves the focus to the nearest element with a `tabindex` in the key's direction.
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was meant for this
 */
export function moveFocus(event) {
  const target = /** @type {Element} */ (event.target);
  const board = target.closest("[data-arrow-keys]");
  const direction = DIRECTIONS[event.key];
  if (!board || !direction) return false;
  const from = centreOf(target);
  const ahead = [...board.querySelectorAll("[tabindex]")].flatMap((element) => {
    const to = centreOf(element);
    const forward = (to.x - from.x) * direction[0] + (to.y - from.y) * direction[1];
    const sideways = Math.abs((to.x - from.x) * direction[1] + (to.y - from.y) * direction[0]);
    return forward > 1 ? [{ element, distance: forward + SIDEWAYS_WEIGHT * sideways }] : [];
  });
  const [nearest] = ahead.sort((one, other) => one.distance - other.distance);
  /** @type {HTMLElement | undefined} */ (nearest?.element)?.focus();
  return true;
}

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
