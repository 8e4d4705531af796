/**
 * A reader for NIST's Matrix Market exchange format. It supports the coordinate and array layouts; real,
 * integer and pattern entries; and general, symmetric and skew-symmetric matrices.
 */
import { type LatentError, limitExceeded } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { invalidLine, lineBatches } from "../../sources/lines.js";
import { checkCells } from "./dataset.js";

export const BANNER = /^\s*%%?MatrixMarket\b/i;
const HEADER =
  /^%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)\s+(general|symmetric|skew-symmetric)$/i;
/** For each symmetry type in a file's header, entry (j, i) divided by entry (i, j), or 0 for no symmetry. */
const MIRRORS: Record<string, number> = { general: 0, symmetric: 1, "skew-symmetric": -1 };
const MAX_SIDE = 20_000_000;
const MAX_ENTRIES = 200_000_000;

type Fail = (problem: string) => LatentError;

export async function readMatrixMarket(
  chunks: AsyncIterable<string>,
  name: string,
): Promise<CsrMatrix | DenseMatrix> {
  let line = 0;
  const fail: Fail = (problem) => invalidLine(name, line || 1, problem);
  let header: string[] | undefined;
  let sink: Sink | undefined;
  let count = 0;
  const fields: number[] = [];
  for await (const { lines } of lineBatches(chunks, name)) {
    for (const raw of lines) {
      line++;
      const text = raw.trim();
      if (text === "" || (header && text.startsWith("%"))) continue;
      if (!header) header = readHeader(text, fail);
      else if (!sink) sink = openSink(header, fields.slice(0, readFields(text, fields, fail)), name, fail);
      else {
        if (readFields(text, fields, fail) !== sink.width)
          throw fail(`an entry has ${sink.width} numbers, but this is "${text.slice(0, 60)}".`);
        count++;
        if (count > sink.entries)
          throw fail(`there are more than the ${sink.entries} entries that the size line declares.`);
        sink.add(fields);
      }
    }
  }
  if (!sink) throw fail("the file ends before its size line.");
  if (count < sink.entries)
    throw fail(`the file ends after ${count} of its ${sink.entries} entries. It may be cut short.`);
  return sink.finish();
}

function readHeader(text: string, fail: Fail): string[] {
  const header = HEADER.exec(text.toLowerCase())?.slice(1);
  if (header && !(header[0] === "array" && header[1] === "pattern")) return header;
  throw fail(
    `expected a header such as "%%MatrixMarket matrix coordinate real general". Complex matrices are not read.`,
  );
}

function openSink([format, field, symmetry]: string[], size: number[], name: string, fail: Fail): Sink {
  const [rows, columns, entries] = size;
  const parts = format === "array" ? ["rows", "columns"] : ["rows", "columns", "entries"];
  if (
    size.length !== parts.length ||
    !size.every((value) => Number.isInteger(value) && value >= 0) ||
    rows * columns === 0
  ) {
    throw fail(
      `the size line must give the ${parts.join(", ")} as whole numbers, with at least one row and column.`,
    );
  }
  if (symmetry !== "general" && rows !== columns)
    throw fail(`a ${symmetry} matrix must be square, not ${rows} × ${columns}.`);
  if (format === "array") {
    checkCells(rows * columns, name);
    return arraySink(rows, columns, MIRRORS[symmetry]);
  }
  if (Math.max(rows, columns) > MAX_SIDE || entries > MAX_ENTRIES) {
    throw limitExceeded(`${name} is past the limit of 20 million rows or columns, or 200 million entries.`);
  }
  return coordinateSink({ rows, columns, entries }, MIRRORS[symmetry], field === "pattern", fail);
}

/**
 * Parses the numbers on a line into `fields`, and returns their count. For speed, an unsigned integer is
 * parsed without creating a substring.
 */
function readFields(text: string, fields: number[], fail: Fail): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let value = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= 32) break;
      value = code >= 48 && code <= 57 ? value * 10 + (code - 48) : NaN;
    }
    if (at === start) continue;
    if (!(value <= Number.MAX_SAFE_INTEGER)) {
      const word = text.slice(start, at);
      // Fortran writes exponents with D instead of E, as in 1.5D+03.
      value = Number(word) || Number(word.replace(/d/i, "e"));
      if (!Number.isFinite(value)) throw fail(`"${word.slice(0, 60)}" is not a finite number.`);
    }
    fields[count++] = value;
  }
  return count;
}

/** A builder that receives the entries of a Matrix Market file one at a time, and returns the matrix. */
interface Sink {
  /** The number of fields on each entry's line. */
  readonly width: number;
  readonly entries: number;
  add(fields: readonly number[]): void;
  finish(): CsrMatrix | DenseMatrix;
}

/**
 * Builds a dense matrix from the array layout, whose entries are in column-major order. Each column starts at
 * the diagonal if the matrix is symmetric (`mirror` 1), and just below it if skew-symmetric (`mirror` −1).
 */
function arraySink(rows: number, columns: number, mirror: number): Sink {
  const values = new Float64Array(rows * columns);
  const top = (column: number): number => (mirror === 0 ? 0 : column + Number(mirror < 0));
  let i = top(0);
  let j = 0;
  return {
    width: 1,
    entries: mirror === 0 ? rows * columns : (rows * (rows + mirror)) / 2,
    add(fields) {
      values[i * columns + j] = fields[0];
      if (mirror !== 0) values[j * columns + i] = mirror * fields[0];
      i++;
      if (i === rows) {
        j++;
        i = top(j);
      }
    },
    finish: () => ({ rows, columns, values }),
  };
}

/**
 * Builds a CSR matrix from the coordinate layout. Unless `mirror` is 0, each off-diagonal entry (i, j) also
 * sets (j, i) to `mirror` times its value.
 */
function coordinateSink(
  { rows, columns, entries }: { rows: number; columns: number; entries: number },
  mirror: number,
  pattern: boolean,
  fail: (problem: string) => Error,
): Sink {
  const capacity = mirror === 0 ? entries : 2 * entries;
  const rowOf = new Uint32Array(capacity);
  const columnOf = new Uint32Array(capacity);
  const values = new Float64Array(capacity);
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
      const i = fields[0];
      const j = fields[1];
      const value = pattern ? 1 : fields[2];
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
    finish: () => toCsr(rows, columns, rowOf.subarray(0, size), columnOf, values),
  };
}

/**
 * Converts coordinate entries to a CSR matrix, with a counting sort by row. Duplicate entries are summed, as
 * in SciPy and MATLAB.
 */
function toCsr(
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
  const columnIndices = new Uint32Array(order.length);
  const values = new Float64Array(order.length);
  const latest = new Int32Array(columns).fill(-1);
  let size = 0;
  for (let i = 0, next = 0; i < rows; i++) {
    for (; next < ends[i]; next++) {
      const j = columnOf[order[next]];
      if (latest[j] < rowStarts[i]) {
        latest[j] = size;
        columnIndices[size++] = j;
      }
      values[latest[j]] += entries[order[next]];
    }
    rowStarts[i + 1] = size;
  }
  return {
    rows,
    columns,
    rowStarts,
    columnIndices: columnIndices.subarray(0, size),
    values: values.subarray(0, size),
  };
}
