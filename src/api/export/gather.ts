import type { CsrMatrix } from "../../matrix/csr.js";
import type { DenseMatrix } from "../../matrix/dense.js";
import { wordOf } from "../../terms/term.js";
import type { Snapshot } from "../snapshot.js";

export interface LabelledMatrix {
  readonly matrix: CsrMatrix;
  /** The document of each row, and the word of each column. */
  readonly ids: string[];
  readonly terms: string[];
}

export interface LabelledVectors extends DenseMatrix<Float32Array> {
  readonly labels: string[];
}

/** The model's terms that some document still holds. */
function liveTerms({ store, corpus }: Snapshot): { id: number; word: string }[] {
  return store.terms
    .leading(corpus.modelTerms)
    .flatMap((entry, id) => (entry ? [{ id, word: wordOf(entry) }] : []));
}

/** The passages × model terms matrix, without the rows and columns that removals have emptied. */
export function gatherMatrix(snapshot: Snapshot, raw: boolean): LabelledMatrix {
  const { corpus, wholes } = snapshot;
  const whole = snapshot.modelMatrix(raw ? "counts" : "weighted");
  const [terms, ids] = [liveTerms(snapshot), snapshot.ids()];
  const places = new Uint32Array(corpus.modelTerms);
  terms.forEach(({ id }, place) => (places[id] = place));
  const rows = Array.from(corpus.owners.keys()).filter((row) => corpus.owners[row] !== 0);
  const matrix = {
    rows: rows.length,
    columns: terms.length,
    rowStarts: Uint32Array.from([...rows, whole.rows], (row) => whole.rowStarts[row]),
    columnIndices: whole.columnIndices.map((term) => places[term]),
    values: raw ? new Uint32Array(whole.values) : whole.values,
  };
  return { matrix, ids: rows.map((row) => ids[wholes.ofRow[row]]), terms: terms.map(({ word }) => word) };
}

function stack(labels: string[], columns: number, vectorAt: (i: number) => Float32Array): LabelledVectors {
  const values = new Float32Array(labels.length * columns);
  labels.forEach((_, i) => values.set(vectorAt(i), i * columns));
  return { rows: labels.length, columns, values, labels };
}

/** The rows of U · Σ, summed over each document's passages. */
export function gatherDocuments(snapshot: Snapshot): LabelledVectors {
  return stack(snapshot.ids(), snapshot.corpus.dimensions, (document) => snapshot.wholes.vector(document));
}

/** The rows of V · Σ. */
export function gatherTerms(snapshot: Snapshot): LabelledVectors {
  const { corpus, state } = snapshot;
  const terms = liveTerms(snapshot);
  const scaled = (i: number): Float32Array =>
    corpus.termVector(terms[i].id).map((value, j) => value * state.model.singularValues[j]);
  return stack(
    terms.map(({ word }) => word),
    corpus.dimensions,
    scaled,
  );
}
