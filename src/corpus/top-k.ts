import { withHeap } from "../linalg/kernels/heap.js";
import { countBefore } from "../text/sorted.js";

/** The index of a passage, a document or a term, with its score. */
export interface Scored {
  readonly index: number;
  readonly score: number;
}

/** The threshold at or below which a score is treated as zero, since it is within the SVD solver's error. */
export const NO_SCORE = 1e-4;

export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || a.index - b.index;
}

/**
 * Returns the `count` highest scores above `floor`, which must not be negative. The best comes first, and
 * ties are in the order of their indices.
 */
export function topScores(scores: Float32Array, count: number, floor: number): Scored[] {
  return topOfEachRow(scores, scores.length, count, floor)[0] ?? [];
}

/** Returns the `count` highest scores above `floor` in each row of a row-major matrix, best first. */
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

/**
 * Cheap estimates of all scores (`rough`), with a function that computes one exact score. An exact score is
 * at most `error` above its estimate.
 */
export interface Estimates {
  readonly rough: Float32Array;
  readonly error: number;
  readonly exact: (index: number) => number;
}

/**
 * Lazily yields the items whose exact score is above `floor`, best first. An item is scored exactly only when
 * its estimate shows that it could be next. `expected` is the number of items that the caller will probably
 * consume.
 */
export function* refine(
  { rough, error, exact }: Estimates,
  floor: number,
  expected: number,
): Generator<Scored> {
  // The items that have been scored exactly but not yet yielded, worst first.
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

/** Returns the `count` items with the highest exact scores above `floor`, best first. */
export function best(estimates: Estimates, floor: number, count: number): Scored[] {
  const top: Scored[] = [];
  for (const scored of refine(estimates, floor, count)) {
    top.push(scored);
    if (top.length === count) break;
  }
  return top;
}

/** A document in a ranked list of results. */
export interface Ranked {
  /** The document's id, which `show` accepts. */
  readonly id: string;
  /** The document's score, which is higher for a better match and at most 1. */
  readonly score: number;
}
