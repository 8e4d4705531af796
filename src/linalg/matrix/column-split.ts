// Computes A · Aᵀ · X for a wide sparse matrix A whose columns are assigned to the threads round-robin. The
// result is the sum of Aₜ · Aₜᵀ · X over each thread's columns Aₜ. Only X and these sums, which are as short
// as A's columns, pass between cores, and the rows of Aₜᵀ · X for a corpus's common terms stay in the cache.
import { Heap, LINE } from "../kernels/heap.js";
import { type Address, NONE } from "../kernels/signatures.js";
import type { CsrMatrix } from "./csr.js";
import type { Floats } from "./dense.js";
import { type LoadSettings, sumPanels } from "./sharded.js";

/** A wide sparse matrix A, loaded into a heap with its columns divided among the threads. */
export interface ColumnSplitMatrix {
  readonly heap: Heap;
  /** Computes Z = A · Aᵀ · X. If `between` is given, it receives the intermediate product Aᵀ · X. */
  readonly gram: (x: Floats, z: Floats, between?: Floats) => void;
}

/** Loads a wide CSR matrix for threaded Gram products, with column j assigned to thread j mod the team's size. */
export function splitByColumns(matrix: CsrMatrix, loading: LoadSettings): ColumnSplitMatrix {
  const { rows, columns, rowStarts, columnIndices, values } = matrix;
  const { factor, precision, team, spare } = loading;
  const { type, width } = precision;
  const threads = team.size;
  const size = values.length;
  const heap = new Heap(
    size * (4 + type.BYTES_PER_ELEMENT) + threads * rows * (4 + LINE) + (rows + 2 * columns) * LINE,
    spare,
  );

  // The threads' submatrices are stacked vertically in one set of CSR arrays.
  const starts = heap.allocate(Uint32Array, threads * rows + 1);
  const indices = heap.allocate(Uint32Array, size);
  const entries = heap.allocate(type, size);
  const threadOf = new Uint8Array(columns).map((_, j) => j % threads);
  const localColumnOf = new Uint32Array(columns).map((_, j) => j / threads);
  const next = new Uint32Array(threads + 1);
  for (let at = 0; at < size; at++) next[threadOf[columnIndices[at]] + 1]++;
  for (let thread = 1; thread < threads; thread++) next[thread] += next[thread - 1];
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const to = next[threadOf[columnIndices[at]]]++;
      indices[to] = localColumnOf[columnIndices[at]];
      entries[to] = values[at] * factor;
    }
    for (let thread = 0; thread < threads; thread++) starts[thread * rows + i + 1] = next[thread];
  }

  const panel = (lines: number): Floats => heap.allocate(type, lines * width);
  const [input, sums, whole] = [rows, threads * rows, columns].map(panel);
  const intermediates = Array.from({ length: threads }, (_, thread) =>
    panel(Math.ceil((columns - thread) / threads)),
  );
  const gram = (x: Floats, z: Floats, between?: Floats): void => {
    const from = heap.inputAddress(x, input);
    const run = (copy: Address): void => {
      const calls = intermediates.map((y, thread) => {
        const csr = [heap.at(starts, thread * rows), heap.at(indices), heap.at(entries)] as const;
        const panels = [from, heap.at(y), heap.at(sums, thread * input.length), copy] as const;
        return [...csr, rows, y.length / width, ...panels, thread, threads] as const;
      });
      team.run(heap, `wideGram${precision.bits}`, calls);
    };
    if (between) heap.withOutputAddress(between, whole, run);
    else run(NONE);
    sumPanels(heap, loading, sums, { panels: threads, length: input.length }, z);
  };
  return { heap, gram };
}
