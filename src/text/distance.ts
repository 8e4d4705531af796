/**
 * Returns the edit distance between two words, or `limit + 1` if it exceeds `limit`. An edit inserts, deletes
 * or substitutes a character, or transposes two adjacent ones (optimal string alignment). The time grows as 4
 * to the power of `limit`.
 */
export function editDistance(a: string, b: string, limit: number): number {
  const distanceFrom = (i: number, j: number, editsLeft: number): number => {
    while (i < a.length && a[i] === b[j]) {
      i = i + 1;
      j = j + 1;
    }
    const gap = Math.abs(a.length - i - (b.length - j));
    if (gap > editsLeft || i === a.length || j === b.length) return Math.min(gap, editsLeft + 1);
    if (editsLeft === 0) return 1;
    const swapped =
      a[i] === b[j + 1] && a[i + 1] === b[j] ? distanceFrom(i + 2, j + 2, editsLeft - 1) : editsLeft;
    return (
      1 +
      Math.min(
        swapped,
        distanceFrom(i + 1, j + 1, editsLeft - 1),
        distanceFrom(i + 1, j, editsLeft - 1),
        distanceFrom(i, j + 1, editsLeft - 1),
      )
    );
  };
  return Math.abs(a.length - b.length) > limit ? limit + 1 : distanceFrom(0, 0, limit);
}
