// Decodes postings and scores them with BM25. A term's postings are pairs of LEB128 varints: the gap from the
// previous passage's row number, and a count cell (the term's frequency and flags: see terms/cell.ts).
//
// `matchWeights` is an array of float32: the bonus count for a term in the title, the bonus for one in a
// heading, and then the match weight of each form (spelling without accents) of the term.

/** The term frequency that is scored for a term that a passage contains only in boilerplate (stored as 0). */
const IN_BOILERPLATE: f32 = 0.5;

/** Decodes `length` bytes of postings into uint32 (row, count cell) pairs, and returns the number of pairs. */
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

/**
 * Keeps only the decoded postings whose term is in the title or a heading, by compacting `pairs` in place.
 * Returns the number kept.
 */
export function keepEmphasised(pairs: usize, count: usize): usize {
  let to = pairs;
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const pair = load<u64>(at);
    store<u64>(to, pair);
    to += 8 * <usize>(((pair >> 52) & 3) != 0);
  }
  return (to - pairs) / 8;
}

/**
 * Returns the weighted term frequency of a count cell (see terms/cell.ts): its count plus the title and
 * heading bonuses, times the highest match weight among the spellings of the term that it records.
 */
function weightedFrequency(cell: u32, matchWeights: usize): f32 {
  if (cell >> 20 == 0) return max(<f32>cell, IN_BOILERPLATE) * load<f32>(matchWeights, 8);
  let best: f32 = 0;
  for (let forms = max<u32>(cell >> 22, 1); forms != 0; forms &= forms - 1)
    best = max(best, load<f32>(matchWeights + 4 * ctz(forms), 8));
  const bonuses =
    <f32>((cell >> 20) & 1) * load<f32>(matchWeights) + <f32>((cell >> 21) & 1) * load<f32>(matchWeights, 4);
  return best * (max(<f32>(cell & 0xfffff), IN_BOILERPLATE) + bonuses);
}

/** Adds the weighted term frequency of each decoded posting in `pairs` to `counts`, at its passage's row. */
export function addCounts(pairs: usize, count: usize, matchWeights: usize, counts: usize): void {
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const place = counts + 4 * load<usize>(at);
    store<f32>(place, load<f32>(place) + inline.always(weightedFrequency(load<u32>(at, 4), matchWeights)));
  }
}

/**
 * Adds one term's BM25 score for each (row, count cell) pair:
 *    scores[row] += factor · c / (c + fixed + perWord · lengths[row])
 * Here c is the pair's weighted term frequency plus counts[row], which is then reset to 0. Returns the
 * highest of the updated scores.
 */
// prettier-ignore
export function addScores(pairs: usize, count: usize, matchWeights: usize, counts: usize, lengths: usize, scores: usize, factor: f64, fixed: f64, perWord: f64): f32 {
  let best: f32 = 0;
  for (let at = pairs; at < pairs + 8 * count; at += 8) {
    const offset: usize = load<usize>(at) << 2;
    const sum = <f64>(inline.always(weightedFrequency(load<u32>(at, 4), matchWeights)) + load<f32>(counts + offset));
    if (sum == 0) continue;
    store<f32>(counts + offset, 0);
    const gain = (factor * sum) / (sum + fixed + perWord * <f64>load<u32>(lengths + offset));
    const score = <f32>(<f64>load<f32>(scores + offset) + gain);
    store<f32>(scores + offset, score);
    if (score > best) best = score;
  }
  return best;
}
