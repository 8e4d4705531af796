import type { WholeDocuments } from "../corpus/documents.js";
import type { Factor } from "../linalg/matrix/products.js";

/**
 * The topics of whole documents, as opposed to passages. A topic's index in these arrays is its id minus 1.
 * Newly fitted topics are sorted largest first and are never empty. Topics stored in the index (kept topics)
 * retain their ids, so an id that was merged away leaves an empty topic.
 */
export interface DocumentTopics {
  /** A documents × topics matrix of how much of each document each topic explains. */
  readonly weights: Factor;
  /** A documents × topics matrix of each document's share in each topic. A row sums to 1 or is all zeros. */
  readonly shares: Factor;
  /** Each document's strongest topic, or −1 if the document was filtered out or fits no topic. */
  readonly strongest: Int32Array;
  /** For each topic, the numbers of the documents whose strongest topic it is, in ascending order. */
  readonly members: readonly number[][];
}

/**
 * Turns a matrix with a row per passage into one with a row per document, by averaging each document's
 * passages weighted by their `lengths`. The result overwrites the input's values.
 */
export function documentMeans(
  { columns, values }: Factor,
  documents: WholeDocuments,
  lengths: Uint32Array,
): Factor {
  const sums = new Float64Array(columns);
  for (let document = 0; document < documents.count; document++) {
    const first = documents.firstRows[document];
    const end = documents.endRows[document];
    let total = 0;
    for (let row = first; row < end; row++) {
      for (let j = 0; j < columns; j++) sums[j] += lengths[row] * values[row * columns + j];
      total += lengths[row];
    }
    for (let j = 0; j < columns; j++) {
      values[document * columns + j] = sums[j] / (total || 1);
      sums[j] = 0;
    }
  }
  return { rows: documents.count, columns, values };
}
