import { extname } from "node:path";
import type { Snapshot, Source } from "../corpus/snapshot.js";
import { invalidOption } from "../errors.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { type DenseMatrix, row } from "../linalg/matrix/dense.js";
import { mention } from "../mentions.js";
import { exactVectors } from "../model/projection.js";
import { checkOptions, optionNames, rejectOptions } from "../options.js";
import { csvChunks } from "../outputs/csv.js";
import { type Chunks, guardOutputs, writeChunks } from "../outputs/file.js";
import { matrixMarketChunks } from "../outputs/matrix-market.js";
import { npyChunks } from "../outputs/npy.js";
import { wordOf } from "../terms/term.js";
import { escapeField, escapeLine } from "../text/escapes.js";
import type { FitOptions } from "../topics/documents.js";
import { FIT_OPTIONS } from "../topics/topics.js";
import { topicWarnings } from "../topics/warnings.js";
import { topicTable } from "./topic-table.js";

const EXPORTABLES = ["matrix", "documents", "terms", "topics"] as const;
/**
 * The data that can be exported: the passage–term matrix, the vectors of the documents or of the terms, or
 * each document's topics.
 */
export type Exportable = (typeof EXPORTABLES)[number];

/**
 * The options of an export. `count` and `where` apply only to an export of topics, and `raw` only to the
 * matrix.
 */
export interface ExportOptions extends FitOptions {
  /** If true, the matrix is written as raw term counts instead of weights. Default false. */
  readonly raw?: boolean;
}

/** The result of an export: the size of the data and the files that were written. */
export interface ExportReport {
  /**
   * The number of rows written: passages for the matrix, terms for term vectors or a model, and otherwise
   * documents.
   */
  readonly rows: number;
  /**
   * The number of columns written: terms for the matrix, latent dimensions for vectors or a model, and CSV
   * columns for topics.
   */
  readonly columns: number;
  /**
   * The paths that were written: the requested file, followed by any text files that label its rows and
   * columns.
   */
  readonly files: string[];
  /** Caveats about the topics. They are present only in an export of topics. */
  readonly warnings?: string[];
}

/** Returns row `i` rounded to nine significant digits, which is enough to recover a float32 exactly. */
const roundedRow = (vectors: LabelledVectors, i: number): number[] =>
  Array.from(row(vectors, i), (value) => Number(value.toPrecision(9)));

function* eachRow<Item>(
  vectors: LabelledVectors,
  make: (label: string, values: number[]) => Item,
): Generator<Item> {
  for (let i = 0; i < vectors.rows; i++) yield make(vectors.labels[i], roundedRow(vectors, i));
}

function* word2vec(vectors: LabelledVectors): Generator<string> {
  yield `${vectors.rows} ${vectors.columns}\n`;
  yield* eachRow(vectors, (label, values) => `${escapeField(label)} ${values.join(" ")}\n`);
}

/**
 * The function that writes vectors for each file extension. `key` is the name of the label column, "id" or
 * "term".
 */
const VECTOR_FORMATS: Readonly<Record<string, (vectors: LabelledVectors, key: string) => Chunks>> = {
  ".npy": (vectors) =>
    npyChunks(
      "float32",
      [vectors.rows, vectors.columns],
      Array.from(vectors.labels.keys(), (i) => row(vectors, i)),
    ),
  ".csv": (vectors, key) =>
    csvChunks(
      [key, ...Array.from({ length: vectors.columns }, (_, j) => `d${j + 1}`)],
      eachRow(vectors, (label, values) => [label, ...values]),
    ),
  ".jsonl": (vectors, key) =>
    eachRow(vectors, (label, vector) => `${JSON.stringify({ [key]: label, vector })}\n`),
  ".txt": word2vec,
};

const lines = (labels: readonly string[]): string[] => [
  labels.map((label) => `${escapeLine(label)}\n`).join(""),
];

export async function exportTo(
  { read, inputs, signal }: Source,
  what: Exportable,
  path: string,
  options: ExportOptions,
): Promise<ExportReport> {
  const { raw = false } = checkOptions(options, { ...FIT_OPTIONS, ...optionNames("raw") });
  const choose = (what: string, value: string, choices: readonly string[]): void => {
    if (!choices.includes(value))
      throw invalidOption(`${what} must be one of ${choices.join(", ")}, not ${value}.`);
  };
  if (!EXPORTABLES.includes(what))
    throw invalidOption(
      `What to export must be one of ${EXPORTABLES.join(", ")}, not ${what}. There are also ${mention("exportSite()")} and ${mention("exportModel()")}.`,
    );
  if (raw && what !== "matrix")
    throw invalidOption(`Only the matrix has a raw form. Leave out ${mention("raw")}.`);
  if (what !== "topics") rejectOptions(options, ["count", "where"], "is for topics only");
  const extension = extname(path).toLowerCase();
  let extensions = Object.keys(VECTOR_FORMATS);
  if (what === "matrix") extensions = [".mtx"];
  else if (what === "topics") extensions = [".csv"];
  choose(
    `The extension of a file of ${what === "matrix" ? "the matrix" : what}`,
    extension || "none",
    extensions,
  );
  let labelLists: string[] = [];
  if (what === "matrix") labelLists = ["ids", "terms"];
  else if (extension === ".npy") labelLists = [what === "terms" ? "terms" : "ids"];
  const files = [path, ...labelLists.map((list) => `${path.slice(0, -extension.length)}.${list}.txt`)];
  await guardOutputs(files, inputs);

  if (what === "topics") {
    const { rows, columns, chunks, warnings } = read((snapshot) => ({
      ...topicTable(snapshot, options),
      warnings: topicWarnings(snapshot, options),
    }));
    await writeChunks(path, chunks, signal);
    return { rows, columns, files, warnings };
  }
  const { rows, columns, contents } = read((snapshot) => {
    if (what === "matrix") {
      const { matrix, ids, terms } = gatherMatrix(snapshot, raw);
      return { ...matrix, contents: [matrixMarketChunks(matrix), lines(ids), lines(terms)] };
    }
    const vectors = what === "terms" ? gatherTerms(snapshot) : gatherDocuments(snapshot);
    return {
      ...vectors,
      contents: [VECTOR_FORMATS[extension](vectors, what === "terms" ? "term" : "id"), lines(vectors.labels)],
    };
  });
  for (const [i, file] of files.entries()) await writeChunks(file, contents[i], signal);
  return { rows, columns, files };
}

interface LabelledMatrix {
  readonly matrix: CsrMatrix;
  /** The id of each row's document. */
  readonly ids: string[];
  readonly terms: string[];
}

interface LabelledVectors extends DenseMatrix<Float32Array> {
  readonly labels: string[];
}

/**
 * Returns the term number and the display word of each model term, except those that were dropped when their
 * last documents were removed.
 */
function liveTerms({ reader }: Snapshot): { id: number; word: string }[] {
  return Array.from({ length: reader.modelTerms }, (_, id) => reader.term(id)).flatMap((entry, id) =>
    entry ? [{ id, word: wordOf(entry) }] : [],
  );
}

/**
 * Returns the passages × model terms matrix, without the rows and columns that were emptied by removing
 * documents.
 */
function gatherMatrix(snapshot: Snapshot, raw: boolean): LabelledMatrix {
  const { reader, wholeDocuments } = snapshot;
  const whole = snapshot.modelMatrix(raw ? "counts" : "weighted");
  const terms = liveTerms(snapshot);
  const ids = snapshot.ids();
  const newColumns = new Uint32Array(reader.modelTerms);
  terms.forEach(({ id }, place) => (newColumns[id] = place));
  const rows = Array.from(reader.owners.keys()).filter((row) => reader.owners[row] !== 0);
  const matrix = {
    rows: rows.length,
    columns: terms.length,
    rowStarts: Uint32Array.from([...rows, whole.rows], (row) => whole.rowStarts[row]),
    columnIndices: whole.columnIndices.map((term) => newColumns[term]),
    values: raw ? new Uint32Array(whole.values) : whole.values,
  };
  return {
    matrix,
    ids: rows.map((row) => ids[wholeDocuments.ofRow[row]]),
    terms: terms.map(({ word }) => word),
  };
}

/** Returns each document's vector: the sum of its passages' rows of U · Σ. */
function gatherDocuments(snapshot: Snapshot): LabelledVectors {
  const { reader, wholeDocuments } = snapshot;
  const labels = snapshot.ids();
  const columns = reader.dimensions;
  const values = new Float32Array(labels.length * columns);
  let row = 0;
  // A removed passage has a zero vector, so it adds nothing to any sum.
  for (const vector of exactVectors(reader, snapshot.modelMatrix("weighted"))) {
    const start = wholeDocuments.ofRow[row++] * columns;
    for (let j = 0; j < columns; j++) values[start + j] += vector[j];
  }
  return { rows: labels.length, columns, values, labels };
}

/** Returns each model term's vector: its row of V · Σ. */
function gatherTerms(snapshot: Snapshot): LabelledVectors {
  const { reader } = snapshot;
  const terms = liveTerms(snapshot);
  const { singularValues } = reader.state.model;
  const columns = reader.dimensions;
  const values = new Float32Array(terms.length * columns);
  terms.forEach(({ id }, i) =>
    reader.termVector(id).forEach((value, j) => (values[i * columns + j] = value * singularValues[j])),
  );
  return { rows: terms.length, columns, values, labels: terms.map(({ word }) => word) };
}
