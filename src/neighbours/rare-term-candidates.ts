// The documents that join an approximate shortlist wherever they lie in the latent space: a document's copies, and some
// of those that share its rarest terms.
import { topScores } from "../corpus/top-k.js";
import { type CsrMatrix, transposeCsr } from "../linalg/matrix/csr.js";

export const MAX_RARE_TERM_CANDIDATES = 48;
/** So many postings are read for each document, from those of its rarest term on. */
const MOST_POSTINGS = 1500;

/** A document may be among its own partners, and they may repeat. At most `mostCopies` of them are there as copies. */
export function rareTermCandidateFinder(
  profiles: CsrMatrix<Float32Array>,
  mostCopies: number,
): (document: number) => number[] {
  const rarePartners = rarePartnerFinder(profiles);
  const copies = copyFinder(profiles, mostCopies);
  return (i) => rarePartners(i).concat(copies[i]);
}

/** Term-at-a-time scoring that quits early: the partners are those with the highest cosine over the postings that were read. */
function rarePartnerFinder(profiles: CsrMatrix<Float32Array>): (document: number) => number[] {
  const { rowStarts: starts, columnIndices: holders, values: weights } = transposeCsr(profiles);
  const countOf = (entry: number): number =>
    starts[profiles.columnIndices[entry] + 1] - starts[profiles.columnIndices[entry]];
  const sums = new Float32Array(profiles.rows);
  const met = new Uint32Array(MOST_POSTINGS);
  const cosines = new Float32Array(MOST_POSTINGS);
  return (i) => {
    const entries: number[] = [];
    for (let at = profiles.rowStarts[i]; at < profiles.rowStarts[i + 1]; at++) entries.push(at);
    let left = MOST_POSTINGS;
    let count = 0;
    for (const entry of entries.sort((a, b) => countOf(a) - countOf(b))) {
      const start = starts[profiles.columnIndices[entry]];
      const weight = profiles.values[entry];
      const end = start + Math.min(left, countOf(entry));
      for (let at = start; at < end; at++) {
        if (sums[holders[at]] === 0) met[count++] = holders[at];
        sums[holders[at]] += weight * weights[at];
      }
      if ((left -= end - start) === 0) break;
    }
    for (let place = 0; place < count; place++) {
      cosines[place] = sums[met[place]];
      sums[met[place]] = 0;
    }
    return topScores(cosines.subarray(0, count), MAX_RARE_TERM_CANDIDATES, 0).map(({ index }) => met[index]);
  };
}

/** For each document, the first `most` of those whose profile has the same hash, as a copy's has. */
function copyFinder(
  { rows, rowStarts, columnIndices, values }: CsrMatrix<Float32Array>,
  most: number,
): number[][] {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const sets = new Map<number, number[]>();
  return Array.from({ length: rows }, (_, i) => {
    let terms = 0;
    let weights = 0;
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
      terms = Math.imul(terms ^ (terms >>> 15) ^ columnIndices[at], 0x2f0b4c47) + 1;
      weights = Math.imul(weights + bits[at], 0x01000193);
    }
    const hash = (terms >>> 0) * 2 ** 21 + (weights >>> 11);
    const copies = sets.get(hash) ?? [];
    if (copies.length < most) sets.set(hash, copies).get(hash)?.push(i);
    return copies;
  });
}
