/**
 * Binary search: returns the number of leading items for which `isBefore` is true. All such items must
 * precede the others.
 */
export function countBefore<Item>(
  sorted: ArrayLike<Item>,
  isBefore: (item: Item, index: number) => boolean,
): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
