import { join } from "node:path";
import { invalidOption } from "../errors.js";
import { squaredNorm } from "../linalg/matrix/csr.js";
import { row, toRows, transpose } from "../linalg/matrix/dense.js";
import type { Svd } from "../linalg/svd/options.js";
import { truncatedSvd } from "../linalg/svd/truncated.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import { npyChunks } from "../outputs/npy.js";
import { READ_OPTIONS, type ReadOptions } from "./input/dataset.js";
import { type AnalysisOptions, complete } from "./input/prepare.js";
import { readDataset } from "./input/read.js";
import { inputNotes, type InputNotes } from "./model.js";
import { ANALYSIS_OPTIONS, TABLE_TOLERANCE } from "./options.js";
import { isSparse, sum } from "./stats/data.js";
import { project, restore, squaredErrors } from "./stats/projection.js";
import {
  componentPictures,
  generate,
  guardFiles,
  numberedSeries,
  writeColumns,
  writeReconstruction,
} from "./writers.js";

export interface SvdFileOptions extends AnalysisOptions, Omit<ReadOptions, "matrix" | "classify"> {
  readonly dimensions: number;
  /** Default: the solver's for Matrix Market, and 1e-10 (float64) for tables and images. */
  readonly tolerance?: number;
  /** A folder for u.npy (rows × k), s.npy and vt.npy (k × columns). */
  readonly out?: string;
  /** Where to write the reduced data A·V, as CSV. */
  readonly scores?: string;
  /** Where to write the rank-k approximation: .csv, .npy or .mtx, or a folder for images. */
  readonly reconstruct?: string;
}

export interface SvdResult extends InputNotes, Pick<Svd, "singularValues" | "residuals" | "convergence"> {
  readonly rows: number;
  readonly columns: number;
  readonly k: number;
  /** For a table: its analysed columns, and k unit vectors with a weight for each of them. */
  readonly variables?: readonly string[];
  readonly components?: readonly (readonly number[])[];
  /** Each σ²/‖A‖²_F. */
  readonly energy: readonly number[];
  /** ‖A − Aₖ‖_F of the rank-k approximation, and its ratio to ‖A‖_F. */
  readonly error: { readonly frobenius: number; readonly relative: number };
  /** From the matrix in memory to U, Σ and V in memory. */
  readonly solveSeconds: number;
}

/** The uncentred truncated SVD of a Matrix Market file, a table or a folder of images. */
export async function svdFile(path: string, options: SvdFileOptions): Promise<SvdResult> {
  checkOptions(options, {
    ...ANALYSIS_OPTIONS,
    ...READ_OPTIONS,
    ...optionNames("dimensions", "tolerance", "out", "scores", "reconstruct"),
  });
  const dimensions = wholeNumber("dimensions", options.dimensions);
  if (options.missing === "pairwise")
    throw invalidOption(
      `${mention('missing: "pairwise"')} is for correlations, and the SVD needs every cell. Use drop or mean.`,
    );
  const { out, onProgress, signal, threads, seed } = options;
  const factorFiles = out === undefined ? [] : ["u.npy", "s.npy", "vt.npy"].map((name) => join(out, name));
  await guardFiles(path, options, factorFiles);
  const input = await readDataset(path, options);
  const dataset = complete(input, options, 1);
  const { values } = dataset;
  const tolerance = options.tolerance ?? (dataset.matrixMarket ? undefined : TABLE_TOLERANCE);

  const start = performance.now();
  const svd = await truncatedSvd(values, { dimensions, tolerance, seed, onProgress, signal, threads });
  const solveSeconds = (performance.now() - start) / 1000;

  const { singularValues, residuals, convergence, u } = svd;
  const k = singularValues.length;
  const axes = transpose(svd.v);
  if (out !== undefined) {
    await writeChunks(factorFiles[0], npyChunks("float64", [u.rows, k], [u.values]));
    await writeChunks(factorFiles[1], npyChunks("float64", [k], [Float64Array.from(singularValues)]));
    await writeChunks(factorFiles[2], npyChunks("float64", [k, axes.columns], [axes.values]));
  }
  const plain = { centre: new Float64Array(values.columns), scale: new Float64Array(values.columns).fill(1) };
  const total = squaredNorm(values);
  // Subtracting Σσ² costs nothing, but loses a small error to rounding. A dense matrix can afford the direct sum.
  let squaredError =
    k < dimensions || k === Math.min(values.rows, values.columns)
      ? 0
      : Math.max(0, total - sum(singularValues.map((value) => value ** 2)));
  if (!isSparse(values) && squaredError < 1e-4 * total)
    squaredError = sum(squaredErrors(values, plain, axes, project(values, plain, axes)));

  if (options.scores !== undefined || options.reconstruct !== undefined) {
    const scores = project(values, plain, axes);
    if (options.reconstruct !== undefined) {
      const rowNames = dataset.missing.rowsDropped > 0 ? dataset.rowNames : input.rowNames;
      const rows = { rowNames, rows: values.rows, row: (i: number) => restore(row(scores, i), plain, axes) };
      const pictures = componentPictures([...generate(k, (c) => row(axes, c))]);
      await writeReconstruction(options.reconstruct, { ...dataset, ...rows, pictures }, path);
    }
    if (options.scores !== undefined) {
      await writeColumns(options.scores, [
        [dataset.rowHeading ?? "row", dataset.rowNames],
        [options.label ?? "label", dataset.labels],
        ...numberedSeries("SV", toRows(scores)),
      ]);
    }
  }
  return {
    rows: values.rows,
    columns: values.columns,
    k,
    ...(dataset.matrixMarket || dataset.image
      ? {}
      : { variables: dataset.variables, components: toRows(axes) }),
    singularValues,
    residuals,
    energy: singularValues.map((value) => value ** 2 / total),
    error: { frobenius: Math.sqrt(squaredError), relative: Math.sqrt(squaredError / (total || 1)) },
    solveSeconds,
    convergence,
    ...inputNotes(
      dataset,
      [],
      k < dimensions ? [`The matrix has rank ${k}, so k is lowered from ${dimensions} to ${k}.`] : [],
    ),
  };
}
