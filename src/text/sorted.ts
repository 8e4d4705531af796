/** By bisection, how many items at the start of a sorted list come before some place in it. */
export function countBefore<Item>(
  sorted: ArrayLike<Item>,
  isBefore: (item: Item, place: number) => boolean,
): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
