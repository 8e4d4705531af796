// A · Aᵀ · X for a wide A whose columns are dealt out to the threads in turn: it is the sum of each thread's own such
// product. Only panels of the short side pass between cores, and the lines of a text's common terms stay in the cache.
import { Heap, LINE } from "../kernels/heap.js";
import { type Address, NONE } from "../kernels/signatures.js";
import type { CsrMatrix } from "./csr.js";
import type { Floats } from "./dense.js";
import { type Loading, sumPanels } from "./sharded.js";

export interface DealtMatrix {
  readonly heap: Heap;
  /** `between` receives Aᵀ · X. */
  readonly gram: (x: Floats, z: Floats, between?: Floats) => void;
}

export function deal(matrix: CsrMatrix, loading: Loading): DealtMatrix {
  const { rows, columns, rowStarts, columnIndices, values } = matrix;
  const { factor, precision, team, spare } = loading;
  const { type, width } = precision;
  const hands = team.size;
  const size = values.length;
  const heap = new Heap(
    size * (4 + type.BYTES_PER_ELEMENT) + hands * rows * (4 + LINE) + (rows + 2 * columns) * LINE,
    spare,
  );

  // The hands' matrices lie one below the other.
  const starts = heap.allocate(Uint32Array, hands * rows + 1);
  const indices = heap.allocate(Uint32Array, size);
  const entries = heap.allocate(type, size);
  const handOf = new Uint8Array(columns).map((_, j) => j % hands);
  const placeOf = new Uint32Array(columns).map((_, j) => j / hands);
  const next = new Uint32Array(hands + 1);
  for (let at = 0; at < size; at++) next[handOf[columnIndices[at]] + 1]++;
  for (let hand = 1; hand < hands; hand++) next[hand] += next[hand - 1];
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i], end = rowStarts[i + 1]; at < end; at++) {
      const to = next[handOf[columnIndices[at]]]++;
      indices[to] = placeOf[columnIndices[at]];
      entries[to] = values[at] * factor;
    }
    for (let hand = 0; hand < hands; hand++) starts[hand * rows + i + 1] = next[hand];
  }

  const panel = (lines: number): Floats => heap.allocate(type, lines * width);
  const [input, sums, whole] = [rows, hands * rows, columns].map(panel);
  const middles = Array.from({ length: hands }, (_, hand) => panel(Math.ceil((columns - hand) / hands)));
  const gram = (x: Floats, z: Floats, between?: Floats): void => {
    const from = heap.reading(x, input);
    const run = (copy: Address): void => {
      const calls = middles.map((y, hand) => {
        const csr = [heap.at(starts, hand * rows), heap.at(indices), heap.at(entries)] as const;
        const panels = [from, heap.at(y), heap.at(sums, hand * input.length), copy] as const;
        return [...csr, rows, y.length / width, ...panels, hand, hands] as const;
      });
      team.run(heap, `wideGram${precision.bits}`, calls);
    };
    if (between) heap.writing(between, whole, run);
    else run(NONE);
    sumPanels(heap, loading, sums, { panels: hands, length: input.length }, z);
  };
  return { heap, gram };
}
