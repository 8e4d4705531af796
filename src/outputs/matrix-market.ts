import type { CsrMatrix } from "../linalg/matrix/csr.js";

const CHUNK_LENGTH = 1 << 16;

/**
 * Yields a sparse matrix in chunks, as a Matrix Market file in coordinate format. `comment` must be a single
 * line.
 */
export function* matrixMarketChunks(matrix: CsrMatrix, comment?: string): Generator<string> {
  const { rows, columns, rowStarts, columnIndices, values } = matrix;
  let text = `%%MatrixMarket matrix coordinate ${values instanceof Uint32Array ? "integer" : "real"} general\n`;
  if (comment !== undefined) text += `% ${comment}\n`;
  text += `${rows} ${columns} ${rowStarts[rows]}\n`;
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
      text += `${i + 1} ${columnIndices[at] + 1} ${values[at]}\n`;
    }
    if (text.length < CHUNK_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Yields a dense matrix in chunks, as a Matrix Market file in array format, which is column-major. */
export function* denseMatrixMarketChunks(
  rows: number,
  columns: number,
  column: (j: number) => Float64Array,
): Generator<string> {
  yield `%%MatrixMarket matrix array real general\n${rows} ${columns}\n`;
  for (let j = 0; j < columns; j++) yield `${column(j).join("\n")}\n`;
}
