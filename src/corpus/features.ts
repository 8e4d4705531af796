// Feature vectors whose dot product closely approximates document similarity (see
// neighbours/document-similarity.ts). Each latent dimension appears once, scaled by the square root of its
// total weight in the resolutions (the first k/8, k/4, k/2 and k dimensions) that include it.
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { resolutionsOf } from "../model/resolutions.js";
import type { WholeDocuments } from "./documents.js";
import { latentShareOf, similarityProfilesOf } from "./profiles.js";

/**
 * Returns a function that builds the feature matrix of some documents, with a row for each. The columns are
 * the k latent dimensions, and then the weighted terms that occur in more than one document.
 */
export function featureMaker(
  documents: WholeDocuments,
): (chosen: readonly number[]) => CsrMatrix<Float32Array> {
  const { reader } = documents;
  const k = reader.dimensions;
  const ends = resolutionsOf(reader.dimensions);
  const latentShare = latentShareOf(reader);
  const profiles = similarityProfilesOf(reader, documents.allCounts());
  // A term that occurs in only one document adds nothing to that document's similarity to any other, so it
  // gets no column. In ridge regression it would only add to the Gram matrix's diagonal, as the penalty does.
  const columnOf = new Int32Array(profiles.columns);
  for (const term of profiles.columnIndices) columnOf[term]++;
  let columns = k;
  columnOf.forEach((documentFrequency, term) => (columnOf[term] = documentFrequency > 1 ? columns++ : -1));

  return (chosen) => {
    const maxEntries = chosen.reduce(
      (sum, i) => sum + k + profiles.rowStarts[i + 1] - profiles.rowStarts[i],
      0,
    );
    const rowStarts = new Uint32Array(chosen.length + 1);
    const columnIndices = new Uint32Array(maxEntries);
    const values = new Float32Array(maxEntries);
    let end = 0;
    chosen.forEach((document, row) => {
      const vector = documents.vector(document);
      let square = 0;
      let j = 0;
      const inverses = ends.map((to) => {
        for (; j < to; j++) square += vector[j] * vector[j];
        return square > 0 ? 1 / square : 0;
      });
      ends.forEach((to, r) => {
        const factor = Math.sqrt(
          (latentShare * inverses.slice(r).reduce((sum, inverse) => sum + inverse, 0)) / ends.length,
        );
        for (let column = ends[r - 1] ?? 0; column < to && square > 0; column++, end++) {
          columnIndices[end] = column;
          values[end] = factor * vector[column];
        }
      });
      for (let at = profiles.rowStarts[document]; at < profiles.rowStarts[document + 1]; at++) {
        if (columnOf[profiles.columnIndices[at]] < 0) continue;
        columnIndices[end] = columnOf[profiles.columnIndices[at]];
        values[end++] = Math.sqrt(1 - latentShare) * profiles.values[at];
      }
      rowStarts[row + 1] = end;
    });
    return {
      rows: chosen.length,
      columns,
      rowStarts,
      columnIndices: columnIndices.subarray(0, end),
      values: values.subarray(0, end),
    };
  };
}

/** The number of documents whose feature vectors are built at a time, which bounds the memory that they use. */
export const FEATURE_BATCH_SIZE = 8192;
