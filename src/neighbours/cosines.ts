import { NEAREST_BATCH_SIZE } from "../corpus/scoring/nearest.js";
import { Heap } from "../linalg/kernels/heap.js";
import { ranges, type Team } from "../linalg/kernels/team.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";

/**
 * Computes the cosines between each document's weighted terms and those of its candidate neighbours, for one
 * batch of documents at a time. Each document has `width` entries in both `lists` and `cosines`.
 */
export interface CosineFinder {
  /**
   * The input, which the caller fills. For each document: its number, its count of candidates, then the
   * candidates.
   */
  readonly lists: Uint32Array;
  /** The output: for each document, the cosine with each of its candidates. */
  readonly cosines: Float32Array;
  readonly run: (documents: number) => void;
}

export function cosineFinder(profiles: CsrMatrix<Float32Array>, width: number, team: Team): CosineFinder {
  const { rowStarts, columnIndices, values, columns } = profiles;
  const heap = new Heap(
    rowStarts.byteLength + 2 * values.byteLength + 8 * NEAREST_BATCH_SIZE * width + 4 * columns * team.size,
  );
  const csr = [heap.copyIn(rowStarts), heap.copyIn(columnIndices), heap.copyIn(values)] as const;
  const lists = heap.allocate(Uint32Array, NEAREST_BATCH_SIZE * width);
  const cosines = heap.allocate(Float32Array, NEAREST_BATCH_SIZE * width);
  const denseRows = Array.from({ length: team.size }, () => heap.at(heap.allocate(Float32Array, columns)));
  const run = (documents: number): void => {
    const calls = ranges(documents, team.size, 1).map(([from, to], part) => {
      const list = heap.at(lists, from * width);
      const dots = heap.at(cosines, from * width);
      return [...csr, to - from, list, width, dots, denseRows[part]] as const;
    });
    team.run(heap, "sparseDots", calls);
  };
  return { lists, cosines, run };
}
