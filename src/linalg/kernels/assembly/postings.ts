// A posting list is pairs of LEB128 varints: a row's distance from the one before, and the term's count there.

/** The rows in a list of `length` bytes. Each varint has one byte below 128. */
export function countPostings(list: usize, length: usize): usize {
  let ends: usize = 0;
  for (let at: usize = 0; at < length; at++) if (load<u8>(list + at) < 128) ends++;
  return ends / 2;
}

/** scores[row] += factor · count / (count + fixed + perWord · lengths[row]). Returns the highest score made. */
// prettier-ignore
export function addPostings(list: usize, length: usize, lengths: usize, scores: usize, factor: f64, fixed: f64, perWord: f64): f32 {
  let best: f32 = 0;
  for (let at = list, row: usize = 0; at < list + length; ) {
    let byte: usize = 128, count: usize = 0;
    for (let shift: usize = 0; byte > 127; shift += 7) row += ((byte = load<u8>(at++)) & 127) << shift;
    byte = 128;
    for (let shift: usize = 0; byte > 127; shift += 7) count += ((byte = load<u8>(at++)) & 127) << shift;
    const gain = (factor * <f64>count) / (<f64>count + fixed + perWord * <f64>load<u32>(lengths + row * 4));
    const score = <f32>(<f64>load<f32>(scores + row * 4) + gain);
    store<f32>(scores + row * 4, score);
    if (score > best) best = score;
  }
  return best;
}
