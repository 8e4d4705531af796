// Finds candidate neighbours that an approximate search of the latent space may miss: a document's copies,
// and some of the documents that share its rarest terms.
import { topScores } from "../corpus/top-k.js";
import { type CsrMatrix, transposeCsr } from "../linalg/matrix/csr.js";

export const MAX_RARE_TERM_CANDIDATES = 48;
/** The maximum number of postings that are read for each document, starting with those of its rarest term. */
const MAX_POSTINGS = 1500;

/**
 * Returns a function that lists a document's candidates: documents that share its rare terms, and up to
 * `maxCopies` copies. The list may contain duplicates and the document itself.
 */
export function rareTermCandidateFinder(
  profiles: CsrMatrix<Float32Array>,
  maxCopies: number,
): (document: number) => number[] {
  const rareTermMatches = rareTermMatchFinder(profiles);
  const copies = copyFinder(profiles, maxCopies);
  return (i) => rareTermMatches(i).concat(copies[i]);
}

/**
 * Returns a function that finds the documents with the highest partial cosine to a given document. It uses
 * term-at-a-time scoring, rarest term first, and stops after `MAX_POSTINGS` postings.
 */
function rareTermMatchFinder(profiles: CsrMatrix<Float32Array>): (document: number) => number[] {
  const { rowStarts: starts, columnIndices: postings, values: weights } = transposeCsr(profiles);
  const documentFrequencyOf = (entry: number): number =>
    starts[profiles.columnIndices[entry] + 1] - starts[profiles.columnIndices[entry]];
  const sums = new Float32Array(profiles.rows);
  const touched = new Uint32Array(MAX_POSTINGS);
  const cosines = new Float32Array(MAX_POSTINGS);
  return (i) => {
    const entries: number[] = [];
    for (let at = profiles.rowStarts[i]; at < profiles.rowStarts[i + 1]; at++) entries.push(at);
    let left = MAX_POSTINGS;
    let count = 0;
    for (const entry of entries.sort((a, b) => documentFrequencyOf(a) - documentFrequencyOf(b))) {
      const start = starts[profiles.columnIndices[entry]];
      const weight = profiles.values[entry];
      const end = start + Math.min(left, documentFrequencyOf(entry));
      for (let at = start; at < end; at++) {
        if (sums[postings[at]] === 0) touched[count++] = postings[at];
        sums[postings[at]] += weight * weights[at];
      }
      left -= end - start;
      if (left === 0) break;
    }
    for (let place = 0; place < count; place++) {
      cosines[place] = sums[touched[place]];
      sums[touched[place]] = 0;
    }
    return topScores(cosines.subarray(0, count), MAX_RARE_TERM_CANDIDATES, 0).map(
      ({ index }) => touched[index],
    );
  };
}

/**
 * Returns, for each document, the first `maxCopies` documents whose weighted terms have the same hash as its
 * own. These are its likely copies, and may include the document itself.
 */
function copyFinder(
  { rows, rowStarts, columnIndices, values }: CsrMatrix<Float32Array>,
  maxCopies: number,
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
    if (copies.length < maxCopies) {
      sets.set(hash, copies);
      copies.push(i);
    }
    return copies;
  });
}
