// The documents that join an approximate shortlist wherever they lie in the latent space: a document's copies, and some
// of those that share its rarest terms.
import { type CsrMatrix, transposeCsr } from "../../linalg/matrix/csr.js";
import { countBefore } from "../../text/sorted.js";

const RARE_TERMS = 3;
const HOLDERS_PER_TERM = 32;
export const MOST_RARE_PARTNERS = (RARE_TERMS + 2) * HOLDERS_PER_TERM;
/** The holders of the rarest term that are looked for among those of the others. */
const MOST_CROSSED = 256;

/** A document may be among its own partners, and they may repeat. At most `mostCopies` of them are there as copies. */
export function partnerFinder(
  profiles: CsrMatrix<Float32Array>,
  mostCopies: number,
): (document: number) => number[] {
  const postings = transposeCsr(profiles);
  const copies = copyFinder(profiles, mostCopies);
  return (i) => {
    const terms = profiles.columnIndices.subarray(profiles.rowStarts[i], profiles.rowStarts[i + 1]);
    return rarePartners(terms, postings).concat(copies[i]);
  };
}

function rarePartners(terms: Uint32Array, { rowStarts, columnIndices }: CsrMatrix<Float32Array>): number[] {
  const rarest: { term: number; count: number }[] = [];
  for (const term of terms) {
    const count = rowStarts[term + 1] - rowStarts[term];
    if (count < 2 || (rarest.length === RARE_TERMS && count >= rarest[RARE_TERMS - 1].count)) continue;
    let place = Math.min(rarest.length, RARE_TERMS - 1);
    for (; place > 0 && rarest[place - 1].count > count; place--) rarest[place] = rarest[place - 1];
    rarest[place] = { term, count };
  }
  const lists = rarest.map(({ term }) => columnIndices.subarray(rowStarts[term], rowStarts[term + 1]));
  const partners: number[] = [];
  for (const list of lists)
    for (let at = 0; at < Math.min(list.length, HOLDERS_PER_TERM); at++) partners.push(list[at]);
  // A near-duplicate holds all of them.
  const [first = [], ...others] = lists;
  const end = Math.min(first.length, MOST_CROSSED);
  for (let at = HOLDERS_PER_TERM; at < end && partners.length < MOST_RARE_PARTNERS; at++)
    if (others.every((list) => holds(list, first[at]))) partners.push(first[at]);
  return partners;
}

function holds(ascending: ArrayLike<number>, value: number): boolean {
  return ascending[countBefore(ascending, (other) => other < value)] === value;
}

/** For each document, the first `most` of those whose profile has the same hash, as a copy's has. */
function copyFinder(
  { rows, rowStarts, columnIndices, values }: CsrMatrix<Float32Array>,
  most: number,
): number[][] {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const sets = new Map<number, number[]>();
  return Array.from({ length: rows }, (_, i) => {
    let [terms, weights] = [0, 0];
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
