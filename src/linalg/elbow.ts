/**
 * How many of these descending values stand before the scree; at least 1. The scree starts at the
 * value that lies farthest below the straight line from the first value to the last.
 */
export function elbow(values: ArrayLike<number>): number {
  const last = values.length - 1;
  let keep = 1;
  // A gap smaller than this is the rounding error of a straight line.
  let widest = 1e-12 * Math.abs(values[0]);
  for (let i = 1; i < last; i++) {
    const gap = values[0] + ((values[last] - values[0]) * i) / last - values[i];
    if (gap > widest) {
      keep = i;
      widest = gap;
    }
  }
  return keep;
}
