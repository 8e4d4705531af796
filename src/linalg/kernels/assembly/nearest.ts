// Nearest-neighbour search among quantised vectors (see latent.ts), by latent similarity.
//
// Sixteen queries at a time are widened to int16 and interleaved, so that a cache line contains one pair of
// entries from each query. Two candidates at a time are then scored against them, with one SIMD lane per
// query.
import { addProduct, LINE, storeLine } from "./lanes";

const QUERIES: usize = 16;

/** The minimum score with which a candidate can enter a list of neighbours. */
const MIN_SCORE: f32 = 1e-30;

/**
 * True if a candidate ranks before a list entry: its score is higher, or is equal and its vector number is
 * lower.
 */
function precedes(score: f32, code: usize, entry: usize): bool {
  return score > load<f32>(entry) || (score == load<f32>(entry) && code < load<usize>(entry, 4));
}

/**
 * Inserts a candidate, if it ranks high enough, into a list of (float32 score, uint32 vector number) pairs
 * that is sorted best first. Returns the score that the next candidate must reach.
 */
function insert(list: usize, wanted: usize, score: f32, code: usize): f32 {
  const last = list + (wanted - 1) * 8;
  if (inline.always(precedes(score, code, last))) {
    let at = last;
    for (; at > list && inline.always(precedes(score, code, at - 8)); at -= 8)
      store<u64>(at, load<u64>(at - 8));
    store<f32>(at, score);
    store<usize>(at, code, 4);
  }
  return max(MIN_SCORE, load<f32>(last));
}

/**
 * Copies a quantised vector into slot `query` of the interleaved block of 16 queries: its entries go to
 * `lines`, and its weight for each compared prefix (see latent.ts) goes to `weights`.
 */
function interleaveQuery(code: usize, length: usize, query: usize, lines: usize, weights: usize): void {
  for (let at: usize = 0; at < length; at++) {
    store<i16>(lines + (at >> 1) * LINE + query * 4 + (at & 1) * 2, load<i8>(code + at, 16));
  }
  let active: f32 = 0;
  for (let r: usize = 0; r < 4; r++) if (load<f32>(code + r * 4) > 0) active++;
  for (let r: usize = 0; r < 4; r++) {
    store<f32>(weights + r * LINE + query * 4, load<f32>(code + r * 4) / max<f32>(active, 1));
  }
}

function addScores(scores: usize, weights: usize, factor: v128, a: v128, b: v128, c: v128, d: v128): void {
  storeLine(
    scores,
    addProduct<f32>(v128.load(scores), f32x4.convert_i32x4_s(a), f32x4.mul(factor, v128.load(weights))),
    addProduct<f32>(
      v128.load(scores, 16),
      f32x4.convert_i32x4_s(b),
      f32x4.mul(factor, v128.load(weights, 16)),
    ),
    addProduct<f32>(
      v128.load(scores, 32),
      f32x4.convert_i32x4_s(c),
      f32x4.mul(factor, v128.load(weights, 32)),
    ),
    addProduct<f32>(
      v128.load(scores, 48),
      f32x4.convert_i32x4_s(d),
      f32x4.mul(factor, v128.load(weights, 48)),
    ),
  );
}

/**
 * Scores the quantised vectors `code` and `next` against the 16 interleaved queries, and writes one cache
 * line of `scores` for each. `ends` points to the offsets at which the four compared prefixes end (see
 * latent.ts).
 */
// prettier-ignore
function scorePair(code: usize, next: usize, length: usize, ends: usize, lines: usize, weights: usize, wide: usize, scores: usize): void {
  for (let at: usize = 0; at < length; at += 8) {
    const first = v128.load8x8_s(code + at, 16), second = v128.load8x8_s(next + at, 16);
    v128.store(wide + 4 * at, v128.shuffle<i32>(first, second, 0, 4, 1, 5));
    v128.store(wide + 4 * at, v128.shuffle<i32>(first, second, 2, 6, 3, 7), 16);
  }
  const zero = i32x4.splat(0);
  inline.always(storeLine(scores, zero, zero, zero, zero));
  inline.always(storeLine(scores + LINE, zero, zero, zero, zero));
  let a0 = zero, a1 = zero, a2 = zero, a3 = zero, b0 = zero, b1 = zero, b2 = zero, b3 = zero;
  let pair = wide;
  for (let r: usize = 0; r < 4; r++) {
    for (const end = wide + 4 * load<usize>(ends + r * 4); pair < end; pair += 8, lines += LINE) {
      const a = v128.load32_splat(pair);
      const b = v128.load32_splat(pair, 4);
      let part = v128.load(lines);
      a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, part));
      b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, part));
      part = v128.load(lines, 16);
      a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, part));
      b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, part));
      part = v128.load(lines, 32);
      a2 = i32x4.add(a2, i32x4.dot_i16x8_s(a, part));
      b2 = i32x4.add(b2, i32x4.dot_i16x8_s(b, part));
      part = v128.load(lines, 48);
      a3 = i32x4.add(a3, i32x4.dot_i16x8_s(a, part));
      b3 = i32x4.add(b3, i32x4.dot_i16x8_s(b, part));
    }
    inline.always(addScores(scores, weights + r * LINE, v128.load32_splat(code + r * 4), a0, a1, a2, a3));
    inline.always(addScores(scores + LINE, weights + r * LINE, v128.load32_splat(next + r * 4), b0, b1, b2, b3));
  }
}

/** True if any of the 16 queries has a score at or above its own threshold in `floors`. */
function anyReachesFloor(scores: usize, floors: usize): bool {
  const low = v128.or(
    f32x4.ge(v128.load(scores), v128.load(floors)),
    f32x4.ge(v128.load(scores, 16), v128.load(floors, 16)),
  );
  const high = v128.or(
    f32x4.ge(v128.load(scores, 32), v128.load(floors, 32)),
    f32x4.ge(v128.load(scores, 48), v128.load(floors, 48)),
  );
  return v128.any_true(v128.or(low, high));
}

/**
 * Scores the candidates whose vector numbers are stored from address `at` to `end` against the 16 queries in
 * `scratch`, and inserts those that rank high enough into each query's list of neighbours.
 */
// prettier-ignore
function scoreCandidates(codes: usize, ends: usize, at: usize, end: usize, wanted: usize, lists: usize, scratch: usize): void {
  const length = load<usize>(ends, 12);
  const floors = scratch, scores = floors + LINE, weights = scores + 2 * LINE, lines = weights + 4 * LINE;
  const wide = lines + (length / 2) * LINE;
  for (; at < end; at += 8) {
    const first = codes + load<usize>(at) * (length + 16), second = codes + load<usize>(min(at + 4, end - 4)) * (length + 16);
    scorePair(first, second, length, ends, lines, weights, wide, scores);
    for (let side: usize = 0; side < 2 && at + 4 * side < end; side++) {
      if (!inline.always(anyReachesFloor(scores + side * LINE, floors))) continue;
      for (let query: usize = 0; query < QUERIES; query++) {
        const score = load<f32>(scores + side * LINE + query * 4);
        if (score < load<f32>(floors + query * 4)) continue;
        store<f32>(floors + query * 4, insert(lists + query * wanted * 8, wanted, score, load<usize>(at + 4 * side)));
      }
    }
  }
}

// The states of a vector in the graph search: VISITED once queued, and EXPANDED once its links are followed.
const VISITED: u8 = 1;
const EXPANDED: u8 = 2;

/**
 * Appends the unvisited vector numbers among those from address `at` to `end` to the queue that ends at
 * `last`, and marks them visited. Returns the address at which the queue then ends.
 */
function enqueue(at: usize, end: usize, marks: usize, last: usize): usize {
  for (; at < end; at += 4) {
    if (load<u8>(marks + load<usize>(at)) != 0) continue;
    store<u8>(marks + load<usize>(at), VISITED);
    store<usize>(last, load<usize>(at));
    last += 4;
  }
  return last;
}

/**
 * Finds the `wanted` nearest neighbours of each quantised vector in queries[from..to], an array of vector
 * numbers, and writes them to `lists`. Only positive scores are listed.
 *
 * The first candidates are the `seeds` within `reach` positions of the queries' own positions. If `degree` is
 * not 0, the search then follows the `graph` links of every listed neighbour, until none has untried links.
 *
 * `scratch` needs 7 cache lines, plus 36 bytes per vector entry. With a graph, `marks` needs a zero byte per
 * vector, and `queue` a uint32 per vector.
 */
// prettier-ignore
export function nearestCodes(codes: usize, ends: usize, queries: usize, from: usize, to: usize, wanted: usize, lists: usize, seeds: usize, seedCount: usize, reach: usize, graph: usize, degree: usize, scratch: usize, marks: usize, queue: usize): void {
  const length = load<usize>(ends, 12), weights = scratch + 3 * LINE, lines = weights + 4 * LINE;
  for (; from < to; from += QUERIES, lists += QUERIES * wanted * 8) {
    const count = min(QUERIES, to - from), listsEnd = lists + count * wanted * 8;
    memory.fill(scratch, 0, (7 + length / 2) * LINE);
    for (let at = scratch; at < scratch + LINE; at += 4) store<f32>(at, MIN_SCORE);
    memory.fill(lists, 0, listsEnd - lists);
    for (let i: usize = 0; i < count; i++)
      interleaveQuery(codes + load<usize>(queries + 4 * (from + i)) * (length + 16), length, i, lines, weights);
    const first = seeds + 4 * (from - min(from, reach)), end = seeds + 4 * min(seedCount, from + count + reach);
    if (degree == 0) {
      scoreCandidates(codes, ends, first, end, wanted, lists, scratch);
      continue;
    }
    let last = enqueue(first, end, marks, queue);
    for (let done = queue; done < last; ) {
      scoreCandidates(codes, ends, done, last, wanted, lists, scratch);
      done = last;
      for (let entry = lists; entry < listsEnd; entry += 8) {
        const code = load<usize>(entry, 4);
        if (load<f32>(entry) == 0 || load<u8>(marks + code) == EXPANDED) continue;
        store<u8>(marks + code, EXPANDED);
        last = enqueue(graph + 4 * degree * code, graph + 4 * degree * (code + 1), marks, last);
      }
    }
    for (let at = queue; at < last; at += 4) store<u8>(marks + load<usize>(at), 0);
  }
}
