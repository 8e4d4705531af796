// Top-k selection with a min-heap. A 64-bit key has a positive float32 score in its high half, and the
// bitwise complement of an index in its low half. A greater key thus means a higher score or, in a tie, a
// lower index.

/** Replaces the root of a min-heap of `size` keys with `key`, and sifts it down. */
function siftDown(heap: usize, size: usize, key: u64): void {
  let at: usize = 0;
  for (let child: usize = 1; child < size; child = 2 * at + 1) {
    child += <usize>(child + 1 < size && load<u64>(heap + child * 8, 8) < load<u64>(heap + child * 8));
    if (load<u64>(heap + child * 8) >= key) break;
    store<u64>(heap + at * 8, load<u64>(heap + child * 8));
    at = child;
  }
  store<u64>(heap + at * 8, key);
}

/**
 * Selects the `wanted` highest scores above `floor` (≥ 0), and writes them best first as 64-bit keys: the
 * score in the high half, and the complement of its index in the low half. `keys` must be zero on entry, and
 * unused keys stay zero.
 */
export function topScores(scores: usize, count: usize, floor: f32, wanted: usize, keys: usize): void {
  for (let i: usize = 0; i < count; i += 8) {
    const threshold = f32x4.splat(floor);
    if (
      !v128.any_true(
        v128.or(
          f32x4.gt(v128.load(scores + i * 4), threshold),
          f32x4.gt(v128.load(scores + i * 4, 16), threshold),
        ),
      )
    )
      continue;
    for (let j = i; j < min(count, i + 8); j++) {
      if (!(load<f32>(scores + j * 4) > floor)) continue;
      siftDown(keys, wanted, ((<u64>load<u32>(scores + j * 4)) << 32) | (<u64>~(<u32>j)));
      floor = max(floor, load<f32>(keys, 4));
    }
  }
  for (let size = wanted - 1; size > 0; size--) {
    const last = load<u64>(keys + size * 8);
    store<u64>(keys + size * 8, load<u64>(keys));
    siftDown(keys, size, last);
  }
}
