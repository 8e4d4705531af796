/**
 * Insertions, deletions, changes and swaps of neighbours between two words, or limit + 1 if there are more. The time
 * grows as 4 to the power of the limit.
 */
export function editDistance(a: string, b: string, limit: number): number {
  const from = (i: number, j: number, left: number): number => {
    while (i < a.length && a[i] === b[j]) {
      i = i + 1;
      j = j + 1;
    }
    const gap = Math.abs(a.length - i - (b.length - j));
    if (gap > left || i === a.length || j === b.length) return Math.min(gap, left + 1);
    if (left === 0) return 1;
    const swapped = a[i] === b[j + 1] && a[i + 1] === b[j] ? from(i + 2, j + 2, left - 1) : left;
    return (
      1 + Math.min(swapped, from(i + 1, j + 1, left - 1), from(i + 1, j, left - 1), from(i, j + 1, left - 1))
    );
  };
  return Math.abs(a.length - b.length) > limit ? limit + 1 : from(0, 0, limit);
}
