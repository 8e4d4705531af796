// A posting list is pairs of LEB128 varints: a row's distance from the one before, and its cell (see terms/cell.ts).
// `worths` are float32: what a cell gains for the title and for a heading, and then what each of its forms counts for.

/** What a count of 0 is worth. */
const IN_BOILERPLATE: f32 = 0.5;

/** Writes each row and its cell as a pair of uint32, and returns how many there are. */
// prettier-ignore
export function decodePostings(list: usize, length: usize, pairs: usize): usize {
  let to = pairs;
  for (let at = list, row: u32 = 0; at < list + length; to += 8) {
    let byte: u32 = 128, cell: u32 = 0;
    for (let shift: u32 = 0; byte > 127; shift += 7) row += ((byte = load<u8>(at++)) & 127) << shift;
    byte = 128;
    for (let shift: u32 = 0; byte > 127; shift += 7) cell += ((byte = load<u8>(at++)) & 127) << shift;
    store<u32>(to, row);
    store<u32>(to, cell, 4);
  }
  return (to - pairs) / 8;
}

/** Moves the pairs whose term is in the title or a heading to the front, and returns how many they are. */
export function keepEmphasised(pairs: usize, count: usize): usize {
  let to = pairs;
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const pair = load<u64>(at);
    store<u64>(to, pair);
    to += 8 * <usize>(((pair >> 52) & 3) != 0);
  }
  return (to - pairs) / 8;
}

/** A cell's count and gains, times the worth of the best form that it has. */
function worthOf(cell: u32, worths: usize): f32 {
  if (cell >> 20 == 0) return max(<f32>cell, IN_BOILERPLATE) * load<f32>(worths, 8);
  let best: f32 = 0;
  for (let forms = max<u32>(cell >> 22, 1); forms != 0; forms &= forms - 1)
    best = max(best, load<f32>(worths + 4 * ctz(forms), 8));
  const gains = <f32>((cell >> 20) & 1) * load<f32>(worths) + <f32>((cell >> 21) & 1) * load<f32>(worths, 4);
  return best * (max(<f32>(cell & 0xfffff), IN_BOILERPLATE) + gains);
}

/** counts[row] += its cell's worth. */
export function addCounts(pairs: usize, count: usize, worths: usize, counts: usize): void {
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const place = counts + 4 * load<usize>(at);
    store<f32>(place, load<f32>(place) + inline.always(worthOf(load<u32>(at, 4), worths)));
  }
}

/**
 * scores[row] += factor · c / (c + fixed + perWord · lengths[row]), where c is its cell's worth + counts[row], which
 * becomes 0. Returns the highest score made.
 */
// prettier-ignore
export function addScores(pairs: usize, count: usize, worths: usize, counts: usize, lengths: usize, scores: usize, factor: f64, fixed: f64, perWord: f64): f32 {
  let best: f32 = 0;
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const offset: usize = load<usize>(at) << 2;
    const sum = <f64>(inline.always(worthOf(load<u32>(at, 4), worths)) + load<f32>(counts + offset));
    if (sum == 0) continue;
    store<f32>(counts + offset, 0);
    const gain = (factor * sum) / (sum + fixed + perWord * <f64>load<u32>(lengths + offset));
    const score = <f32>(<f64>load<f32>(scores + offset) + gain);
    store<f32>(scores + offset, score);
    if (score > best) best = score;
  }
  return best;
}
