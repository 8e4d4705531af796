import { byScore, type Scored } from "./corpus.js";

/** The `count` highest scores above `floor`, best first, in one pass. */
export function topScores(scores: Float32Array, count: number, floor: number): Scored[] {
  const kept: Scored[] = [];
  const cut = (): void => {
    kept.sort(byScore).length = Math.min(kept.length, count);
  };
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] <= floor) continue;
    if (kept.push({ index, score: scores[index] }) < 2 * count) continue;
    cut();
    floor = kept[count - 1].score;
  }
  cut();
  return kept;
}

/**
 * Yields indices by their exact score, best first, given rough scores that are off by at most `error`.
 * Only those near the top of what is consumed are scored exactly. `expected` is how many will be.
 */
export function* refine(
  rough: Float32Array,
  exact: (index: number) => number,
  { error, floor, expected }: { error: number; floor: number; expected: number },
): Generator<Scored> {
  // Scored exactly but not yet yielded, worst first.
  const waiting: Scored[] = [];
  for (let done = 0, count = 2 * expected + 16; ; count *= 8) {
    const candidates = topScores(rough, count, Math.max(0, floor - error));
    for (; done < candidates.length; done++) {
      const { index, score } = candidates[done];
      while (waiting.length > 0 && (waiting.at(-1) as Scored).score >= score + error)
        yield waiting.pop() as Scored;
      const scored = { index, score: exact(index) };
      if (scored.score > floor) waiting.splice(placeOf(waiting, scored), 0, scored);
    }
    if (candidates.length < count) break;
  }
  yield* waiting.reverse();
}

function placeOf(worstFirst: readonly Scored[], scored: Scored): number {
  let [low, high] = [0, worstFirst.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (byScore(worstFirst[middle], scored) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
