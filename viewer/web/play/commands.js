// Finds what drawing code asks for among the commands that the service lists.

/**
 * The legal command that equals `wanted`, whatever the order of its fields, or else undefined.
 * @param {unknown[]} legal
 * @param {unknown} wanted Any value, even one that JSON cannot hold
 */
export function findCommand(legal, wanted) {
  return legal.find((command) => equals(command, wanted));
}

/**
 * @param {any} json
 * @param {any} other
 * @returns {boolean}
 */
function equals(json, other) {
  if (json === null || typeof json !== "object") return json === other;
  if (other === null || typeof other !== "object") return false;
  const fields = Object.keys(json);
  return (
    Array.isArray(json) === Array.isArray(other) &&
    fields.length === Object.keys(other).length &&
    fields.every((field) => equals(json[field], other[field]))
  );
}
