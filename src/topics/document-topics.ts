import type { WholeDocuments } from "../corpus/documents.js";
import type { Factor } from "../linalg/matrix/products.js";

/**
 * Topics over whole documents. They are numbered from 0, which is one less than their ids. Those of a fit come largest first,
 * and each has a document. Kept topics stay in their places, so some of those can be empty.
 */
export interface DocumentTopics {
  /** documents × topics: how much of a document a topic explains, and the document's share in it. */
  readonly weights: Factor;
  readonly shares: Factor;
  /** Each document's strongest topic, or −1 if it is left out or fits none. */
  readonly strongest: Int32Array;
  /** The documents of each topic, in order. */
  readonly members: readonly number[][];
}

/** A document is the mean of its passages, by their length. The result takes the place of the rows. */
export function meansOf(
  { columns, values }: Factor,
  documents: WholeDocuments,
  lengths: Uint32Array,
): Factor {
  const sums = new Float64Array(columns);
  for (let document = 0; document < documents.count; document++) {
    const first = documents.firstRows[document];
    const end = documents.endRows[document];
    let total = 0;
    for (let row = first; row < end; total += lengths[row++])
      for (let j = 0; j < columns; j++) sums[j] += lengths[row] * values[row * columns + j];
    for (let j = 0; j < columns; sums[j++] = 0) values[document * columns + j] = sums[j] / (total || 1);
  }
  return { rows: documents.count, columns, values };
}
