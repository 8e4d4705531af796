/**
 * Returns the number of descending values that come before the elbow of their scree plot, and at least 1. The
 * elbow is the value that lies farthest below the straight line from the first value to the last.
 */
export function elbow(values: ArrayLike<number>): number {
  const last = values.length - 1;
  let keep = 1;
  // Start from a small threshold, so that rounding error in values on a straight line is not taken for an
  // elbow.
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
