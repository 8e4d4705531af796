// The two comparisons that `related` needs for every document, on a team's threads, a round of documents at a time.
import { Heap, LINE } from "../../linalg/kernels/heap.js";
import { NONE } from "../../linalg/kernels/signatures.js";
import { ranges, type Team } from "../../linalg/kernels/team.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { codeEnds, codeSizes, resolutionsOf } from "../../model/resolutions.js";

/** The kernel takes this many documents at once. */
const GROUP = 16;
const GROUPS = 64;
export const ROUND = GROUPS * GROUP;

/** For each document of a round, `wanted` pairs of a rough similarity and a document: best first, then zeros. */
export interface Nearest {
  readonly scores: Float32Array;
  /** The same memory. A pair's document is its second entry. */
  readonly documents: Uint32Array;
}

/** Returns a function that finds the nearest in the latent space for the documents from..to. */
export function nearestFinder(
  vectors: DenseMatrix<Float32Array>,
  wanted: number,
  team: Team,
): (from: number, to: number, meanwhile?: () => void) => Nearest {
  const { rows: count, columns: k } = vectors;
  const { head, tail } = codeSizes(k);
  const size = head + tail;
  const scratchBytes = 8 * LINE + 36 * size;
  const heap = new Heap((count + 1) * size + 4 * k + ROUND * wanted * 8 + GROUPS * scratchBytes);
  const codes = heap.allocate(Uint8Array, (count + 1) * size);
  const [vector, resolutions] = [heap.allocate(Float32Array, k), resolutionsOf(k)];
  for (let i = 0, code = 0; i < count; i++, code += size) {
    vector.set(row(vectors, i));
    const [heads, tails] = [heap.at(codes, code), heap.at(codes, code + head)];
    heap.kernels.encodeRows(heap.at(vector), 0, 1, ...resolutions, heads, size, tails, size, NONE);
  }
  const ends = heap.copyIn(Uint32Array.from(codeEnds(k)));
  const scores = heap.allocate(Float32Array, ROUND * wanted * 2);
  const scratch = Array.from({ length: GROUPS }, () => heap.reserve(scratchBytes));
  return (first, last, meanwhile) => {
    const calls = ranges(last - first, GROUPS, GROUP).map(([from, to], group) => {
      const lists = heap.at(scores, 2 * from * wanted);
      return [heap.at(codes), count, ends, first + from, first + to, wanted, lists, scratch[group]] as const;
    });
    team.run(heap, "nearestCodes", calls, meanwhile);
    return { scores, documents: new Uint32Array(scores.buffer, scores.byteOffset, scores.length) };
  };
}

/** Cosines of term profiles. Each document of a round has `width` entries in both arrays. */
export interface CosineFinder {
  /** To be filled: the number of candidates, and then the candidates. */
  readonly lists: Uint32Array;
  readonly cosines: Float32Array;
  run(from: number, to: number): void;
}

export function cosineFinder(profiles: CsrMatrix<Float32Array>, width: number, team: Team): CosineFinder {
  const { rowStarts, columnIndices, values, columns } = profiles;
  const heap = new Heap(
    rowStarts.byteLength + 2 * values.byteLength + 8 * ROUND * width + 4 * columns * team.size,
  );
  const csr = [heap.copyIn(rowStarts), heap.copyIn(columnIndices), heap.copyIn(values)] as const;
  const lists = heap.allocate(Uint32Array, ROUND * width);
  const cosines = heap.allocate(Float32Array, ROUND * width);
  const spreads = Array.from({ length: team.size }, () => heap.at(heap.allocate(Float32Array, columns)));
  const run = (first: number, last: number): void => {
    const calls = ranges(last - first, team.size, 1).map(([from, to], part) => {
      const [list, dots] = [heap.at(lists, from * width), heap.at(cosines, from * width)];
      return [...csr, first + from, first + to, list, width, dots, spreads[part]] as const;
    });
    team.run(heap, "sparseDots", calls);
  };
  return { lists, cosines, run };
}
