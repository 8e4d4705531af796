// Uses an inverted index to find the documents whose weighted terms have a high cosine with a given
// document's.
import { NEAREST_BATCH_SIZE } from "../corpus/scoring/nearest.js";
import { Heap } from "../linalg/kernels/heap.js";
import { ranges, type Team } from "../linalg/kernels/team.js";
import { type CsrMatrix, transposeCsr } from "../linalg/matrix/csr.js";

export interface TermMatches {
  readonly documents: number[];
  readonly cosines: number[];
}

export interface TermMatcher {
  /** Finds the best matches of each document in the batch `round`, on several threads. */
  readonly run: (round: Uint32Array) => void;
  /**
   * Returns all documents whose weighted terms have a cosine above `threshold` with those of the document at
   * position `place` of the batch last passed to `run`. The document matches itself too.
   */
  readonly matches: (place: number, threshold: number) => TermMatches;
}

/**
 * Creates a `TermMatcher` over `profiles`, which has a unit vector of weighted terms for each document. `run`
 * stores the `storedMatches` best matches of each document, and `matches` searches again if it needs more.
 */
export function termMatcher(
  profiles: CsrMatrix<Float32Array>,
  storedMatches: number,
  team: Team,
): TermMatcher {
  const { rows, columns } = profiles;
  const heap = new Heap(
    16 * profiles.values.length +
      4 * columns +
      4 * rows * (team.size + 4) +
      8 * NEAREST_BATCH_SIZE * (storedMatches + 1),
  );
  const [byRow, byColumn] = [profiles, transposeCsr(profiles)].map(
    ({ rowStarts, columnIndices, values }) =>
      [heap.copyIn(rowStarts), heap.copyIn(columnIndices), heap.copyIn(values)] as const,
  );
  const matrix = [...byRow, ...byColumn, rows] as const;
  // The arrays of sums are padded, because the `largestDots` kernel reads up to eight entries past the last.
  const sums = Array.from({ length: team.size }, () => heap.at(heap.allocate(Float32Array, rows + 8)));
  const chosen = heap.allocate(Uint32Array, NEAREST_BATCH_SIZE);
  // The kernel writes each match as two 32-bit words: the bitwise complement of the document number, then the
  // cosine.
  const storedKeys = heap.allocate(Int32Array, 2 * NEAREST_BATCH_SIZE * storedMatches);
  const allKeys = heap.allocate(Int32Array, 2 * rows);

  const read = (keys: Int32Array, threshold: number): TermMatches => {
    const cosines = new Float32Array(keys.buffer, keys.byteOffset, keys.length);
    const found: TermMatches = { documents: [], cosines: [] };
    for (let at = 0; cosines[at + 1] > Math.max(0, threshold); at += 2) {
      found.documents.push(~keys[at]);
      found.cosines.push(cosines[at + 1]);
    }
    return found;
  };
  return {
    run(round) {
      chosen.set(round);
      const calls = ranges(round.length, team.size, 1).map(
        ([from, to], part) =>
          [
            ...matrix,
            sums[part],
            heap.at(chosen, from),
            to - from,
            storedMatches,
            heap.at(storedKeys, 2 * from * storedMatches),
          ] as const,
      );
      team.run(heap, "largestDots", calls);
    },
    matches(place, threshold) {
      let found = read(
        storedKeys.subarray(2 * place * storedMatches, 2 * (place + 1) * storedMatches),
        threshold,
      );
      for (let wanted = storedMatches; found.documents.length === wanted && wanted < rows;) {
        wanted = Math.min(rows, 8 * wanted);
        heap.kernels.largestDots(...matrix, sums[0], heap.at(chosen, place), 1, wanted, heap.at(allKeys));
        found = read(allKeys.subarray(0, 2 * wanted), threshold);
      }
      return found;
    },
  };
}
