// What the page shows is named after the `#` of its address, as in `#run=3fa9&at=12.40`.

export function address(url = location.href) {
  return new URLSearchParams(new URL(url).hash.slice(1));
}

/**
 * Changes some fields of the address, with no new entry in the history. Null takes one out.
 * @param {Record<string, string | null>} fields
 */
export function updateAddress(fields) {
  const next = address();
  for (const [name, value] of Object.entries(fields)) {
    if (value === null) next.delete(name);
    else next.set(name, value);
  }
  history.replaceState(null, "", `#${next}`);
}
