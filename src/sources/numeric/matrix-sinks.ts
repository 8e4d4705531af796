/** Builders of a matrix from Matrix Market entries. An entry (i, j) also sets (j, i) to `mirror` times itself. */
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";

export interface Sink {
  /** The numbers in one entry. */
  readonly width: number;
  readonly entries: number;
  add(fields: readonly number[]): void;
  finish(): CsrMatrix | DenseMatrix;
}

/** Entries come a column at a time: from the diagonal down if symmetric, and from below it if skew. */
export function arraySink(rows: number, columns: number, mirror: number): Sink {
  const values = new Float64Array(rows * columns);
  const top = (column: number): number => (mirror === 0 ? 0 : column + Number(mirror < 0));
  let [i, j] = [top(0), 0];
  return {
    width: 1,
    entries: mirror === 0 ? rows * columns : (rows * (rows + mirror)) / 2,
    add(fields) {
      values[i * columns + j] = fields[0];
      if (mirror !== 0) values[j * columns + i] = mirror * fields[0];
      if (++i === rows) i = top(++j);
    },
    finish: () => ({ rows, columns, values }),
  };
}

export function coordinateSink(
  { rows, columns, entries }: { rows: number; columns: number; entries: number },
  mirror: number,
  pattern: boolean,
  fail: (problem: string) => Error,
): Sink {
  const room = mirror === 0 ? entries : 2 * entries;
  const [rowOf, columnOf, values] = [new Uint32Array(room), new Uint32Array(room), new Float64Array(room)];
  let size = 0;
  let side = 0;
  const put = (i: number, j: number, value: number): void => {
    rowOf[size] = i - 1;
    columnOf[size] = j - 1;
    values[size++] = value;
  };
  return {
    width: pattern ? 2 : 3,
    entries,
    add(fields) {
      const [i, j, value] = [fields[0], fields[1], pattern ? 1 : fields[2]];
      if (!Number.isInteger(i) || !Number.isInteger(j) || i < 1 || j < 1 || i > rows || j > columns) {
        throw fail(`(${i}, ${j}) is not a place in the ${rows} × ${columns} matrix. Indices start at 1.`);
      }
      put(i, j, value);
      if (mirror < 0 && i === j && value !== 0)
        throw fail("a skew-symmetric matrix has only zeros on its diagonal.");
      if (mirror === 0 || i === j) return;
      side ||= Math.sign(i - j);
      if (side !== Math.sign(i - j))
        throw fail(
          `a symmetric file lists one triangle, but this has both. Call it "general" in the header.`,
        );
      put(j, i, mirror * value);
    },
    finish: () => compress(rows, columns, rowOf.subarray(0, size), columnOf, values),
  };
}

/** A counting sort by row. Entries for the same place are added, as SciPy and MATLAB do. */
function compress(
  rows: number,
  columns: number,
  rowOf: Uint32Array,
  columnOf: Uint32Array,
  entries: Float64Array,
): CsrMatrix {
  const ends = new Uint32Array(rows + 1);
  for (let at = 0; at < rowOf.length; at++) ends[rowOf[at] + 1]++;
  for (let i = 0; i < rows; i++) ends[i + 1] += ends[i];
  const order = new Uint32Array(rowOf.length);
  for (let at = 0; at < rowOf.length; at++) order[ends[rowOf[at]]++] = at;

  const rowStarts = new Uint32Array(rows + 1);
  const [columnIndices, values] = [new Uint32Array(order.length), new Float64Array(order.length)];
  const latest = new Int32Array(columns).fill(-1);
  let size = 0;
  for (let i = 0, next = 0; i < rows; rowStarts[++i] = size) {
    for (; next < ends[i]; next++) {
      const j = columnOf[order[next]];
      if (latest[j] < rowStarts[i]) columnIndices[(latest[j] = size++)] = j;
      values[latest[j]] += entries[order[next]];
    }
  }
  return {
    rows,
    columns,
    rowStarts,
    columnIndices: columnIndices.subarray(0, size),
    values: values.subarray(0, size),
  };
}
