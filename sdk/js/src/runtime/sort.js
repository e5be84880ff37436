// One sorting algorithm. A comparator that is random or inconsistent makes the result depend on
// the order of the comparisons, which the standard leaves to each engine.

/** @typedef {(a: any, b: any) => number} Compare */

/**
 * A stable merge sort of `items[start..end]`.
 * @param {unknown[]} items
 * @param {number} start
 * @param {number} end
 * @param {Compare} compare
 */
function mergeSort(items, start, end, compare) {
  if (end - start < 2) return;
  const middle = (start + end) >>> 1;
  mergeSort(items, start, middle, compare);
  mergeSort(items, middle, end, compare);
  const left = items.slice(start, middle);
  let taken = 0;
  let right = middle;
  for (let place = start; taken < left.length; place++) {
    const isRightFirst = right < end && compare(left[taken], items[right]) > 0;
    items[place] = isRightFirst ? items[right++] : left[taken++];
  }
}

/**
 * Sorts an array or a typed array in place. As the standard says, `undefined` goes after the
 * values, and holes go last.
 * @param {any} list
 * @param {Compare} compare
 */
export function sortInPlace(list, compare) {
  const { length } = list;
  const items = [];
  let undefineds = 0;
  for (let index = 0; index < length; index++) {
    const item = list[index];
    if (item !== undefined) items.push(item);
    else if (index in list) undefineds++;
  }
  mergeSort(items, 0, items.length, compare);
  const filled = items.length + undefineds;
  for (let index = 0; index < filled; index++) list[index] = items[index];
  for (let index = filled; index < length; index++) delete list[index];
  return list;
}
