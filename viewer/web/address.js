// The part of the URL after `#` says what the page shows, as in `#run=3fa9&at=12.40`.

export function address(url = location.href) {
  return new URLSearchParams(new URL(url).hash.slice(1));
}

/**
 * Changes some fields of the address, without adding to the history. Null removes a field.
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
