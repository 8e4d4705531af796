// Finds the documents whose term cosine with a given one reaches a threshold, by an inverted index.
import { ROUND } from "../corpus/scoring/nearest.js";
import { Heap } from "../linalg/kernels/heap.js";
import { ranges, type Team } from "../linalg/kernels/team.js";
import { type CsrMatrix, transposeCsr } from "../linalg/matrix/csr.js";

export interface TermMatches {
  readonly documents: number[];
  readonly cosines: number[];
}

export interface TermMatcher {
  /** Finds the best matches of the documents of a round, on the team's threads. */
  readonly run: (round: Uint32Array) => void;
  /** All matches of the document at this place in the last round. It is among them itself. */
  readonly matches: (place: number, threshold: number) => TermMatches;
}

/** `profiles` has a unit vector of weighted terms for each document. A round keeps the `usual` best matches of each. */
export function termMatcher(profiles: CsrMatrix<Float32Array>, usual: number, team: Team): TermMatcher {
  const { rows, columns } = profiles;
  const heap = new Heap(
    16 * profiles.values.length + 4 * columns + 4 * rows * (team.size + 4) + 8 * ROUND * (usual + 1),
  );
  const [byRow, byColumn] = [profiles, transposeCsr(profiles)].map(
    ({ rowStarts, columnIndices, values }) =>
      [heap.copyIn(rowStarts), heap.copyIn(columnIndices), heap.copyIn(values)] as const,
  );
  const matrix = [...byRow, ...byColumn, rows] as const;
  // The kernel reads up to eight sums past the last.
  const sums = Array.from({ length: team.size }, () => heap.at(heap.allocate(Float32Array, rows + 8)));
  const chosen = heap.allocate(Uint32Array, ROUND);
  // A key is the complement of a document, and then its cosine.
  const usualKeys = heap.allocate(Int32Array, 2 * ROUND * usual);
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
            usual,
            heap.at(usualKeys, 2 * from * usual),
          ] as const,
      );
      team.run(heap, "largestDots", calls);
    },
    matches(place, threshold) {
      let found = read(usualKeys.subarray(2 * place * usual, 2 * (place + 1) * usual), threshold);
      for (let wanted = usual; found.documents.length === wanted && wanted < rows;) {
        wanted = Math.min(rows, 8 * wanted);
        heap.kernels.largestDots(...matrix, sums[0], heap.at(chosen, place), 1, wanted, heap.at(allKeys));
        found = read(allKeys.subarray(0, 2 * wanted), threshold);
      }
      return found;
    },
  };
}
