import { withHeap } from "../linalg/kernels/heap.js";
import { countBefore } from "../text/sorted.js";

/** A row or a document, with its score. */
export interface Scored {
  readonly index: number;
  readonly score: number;
}

/** A score at or below this is the solver's error around zero. */
export const NO_SCORE = 1e-4;

/** Best first; equals in the order of the index. */
export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || a.index - b.index;
}

/** The `count` highest scores above `floor`, which is not negative. Best first; equals in order. */
export function topScores(scores: Float32Array, count: number, floor: number): Scored[] {
  return topOfEachRow(scores, scores.length, count, floor)[0] ?? [];
}

/** The same for each row of a matrix that has so many columns. */
export function topOfEachRow(
  scores: Float32Array,
  columns: number,
  count: number,
  floor: number,
): Scored[][] {
  const wanted = Math.min(count, columns);
  if (wanted === 0) return [];
  return withHeap(scores.byteLength + 8 * wanted, (heap) => {
    const copy = new Float32Array(heap.memory.buffer, heap.copyIn(scores), scores.length);
    const keys = heap.allocate(Int32Array, 2 * wanted);
    const values = new Float32Array(keys.buffer, keys.byteOffset, keys.length);
    return Array.from({ length: scores.length / columns }, (_, row) => {
      heap.kernels.topScores(heap.at(copy, row * columns), columns, floor, wanted, heap.at(keys.fill(0)));
      const top: Scored[] = [];
      for (let at = 0; at < keys.length && keys[at + 1] !== 0; at += 2)
        top.push({ index: ~keys[at], score: values[at + 1] });
      return top;
    });
  });
}

/** Scores that are cheap to have for all, and exact ones. An exact score is at most `error` above its rough one. */
export interface Estimates {
  readonly rough: Float32Array;
  readonly error: number;
  readonly exact: (index: number) => number;
}

/**
 * Yields the indices whose exact score is above `floor`, best first. Only those that could be among the ones
 * consumed are scored exactly. `expected` is how many will probably be.
 */
export function* refine(
  { rough, error, exact }: Estimates,
  floor: number,
  expected: number,
): Generator<Scored> {
  // Scored exactly but not yet yielded, worst first.
  const waiting: Scored[] = [];
  for (let done = 0, count = 4 * expected + 16; ; count *= 8) {
    const candidates = topScores(rough, count, Math.max(0, floor - error));
    for (; done < candidates.length; done++) {
      const { index, score } = candidates[done];
      while (waiting.length > 0 && waiting[waiting.length - 1].score >= score + error)
        yield waiting.pop() as Scored;
      const scored = { index, score: exact(index) };
      const isWorse = (other: Scored): boolean => byScore(other, scored) > 0;
      if (scored.score > floor) waiting.splice(countBefore(waiting, isWorse), 0, scored);
    }
    if (candidates.length < count) break;
  }
  yield* waiting.reverse();
}

/** The first `count` of `refine`. */
export function best(estimates: Estimates, floor: number, count: number): Scored[] {
  const top: Scored[] = [];
  for (const scored of refine(estimates, floor, count)) if (top.push(scored) === count) break;
  return top;
}

/** A document in a list of results. */
export interface Ranked {
  readonly id: string;
  readonly score: number;
}
