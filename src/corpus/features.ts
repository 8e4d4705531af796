// Documents as vectors whose dot product is their likeness (see neighbours/document-similarity.ts), very
// nearly. A dimension stands once, scaled by the root of what it counts for at all the resolutions that hold it.
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { resolutionsOf } from "../model/resolutions.js";
import type { WholeDocuments } from "./documents.js";
import { latentShareOf, similarityProfilesOf } from "./profiles.js";

/** Returns a function from some documents to their rows: the k latent columns, and then one for each term that has a weight. */
export function featureMaker(
  documents: WholeDocuments,
): (chosen: readonly number[]) => CsrMatrix<Float32Array> {
  const { reader } = documents;
  const k = reader.dimensions;
  const ends = resolutionsOf(reader.dimensions);
  const latentShare = latentShareOf(reader);
  const profiles = similarityProfilesOf(reader, documents.allCounts());
  // A term of one document makes it like no other. Such terms share no column, but the ridge stands in for them.
  const columnOf = new Int32Array(profiles.columns);
  for (const term of profiles.columnIndices) columnOf[term]++;
  let columns = k;
  columnOf.forEach((documentFrequency, term) => (columnOf[term] = documentFrequency > 1 ? columns++ : -1));

  return (chosen) => {
    const most = chosen.reduce((sum, i) => sum + k + profiles.rowStarts[i + 1] - profiles.rowStarts[i], 0);
    const rowStarts = new Uint32Array(chosen.length + 1);
    const columnIndices = new Uint32Array(most);
    const values = new Float32Array(most);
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

/** Documents are scored this many at a time, so that their features are never all in memory. */
export const CHUNK = 8192;
