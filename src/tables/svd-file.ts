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
import { type AnalysisOptions, handleMissingValues } from "./input/prepare.js";
import { readDataset } from "./input/read.js";
import { inputNotes, type InputNotes } from "./model.js";
import { ANALYSIS_OPTIONS, TABLE_TOLERANCE } from "./options.js";
import { isSparse, sum } from "./stats/data.js";
import { project, reconstructRow, squaredErrors } from "./stats/projection.js";
import {
  componentPictures,
  generate,
  guardFiles,
  numberedSeries,
  writeColumns,
  writeReconstruction,
} from "./writers.js";

/** The options of `svdFile`. */
export interface SvdFileOptions extends AnalysisOptions, Omit<ReadOptions, "matrix" | "classify"> {
  /** The number of singular values to compute, k. If the rank is lower, k is reduced with a warning. */
  readonly dimensions: number;
  /**
   * The maximum residual of each singular triplet, relative to its singular value. Default: 1e-3 for a Matrix
   * Market file, and 1e-10 for tables and images.
   */
  readonly tolerance?: number;
  /** A folder to which the factors are written in float64: u.npy (rows × k), s.npy and vt.npy (k × columns). */
  readonly out?: string;
  /** The path of a CSV file to which the reduced data A·V is written. */
  readonly scores?: string;
  /**
   * The path to which the rank-k approximation is written: a .csv, .npy or .mtx file, or a folder if the
   * input is images.
   */
  readonly reconstruct?: string;
}

/** The result of `svdFile`: a summary of the truncated SVD A ≈ U·Σ·Vᵀ. */
export interface SvdResult extends InputNotes, Pick<Svd, "singularValues" | "residuals" | "convergence"> {
  /** The number of rows in the matrix that was decomposed. */
  readonly rows: number;
  /** The number of columns in the matrix that was decomposed. */
  readonly columns: number;
  /** The number of singular values returned: `dimensions`, or the rank of the matrix if that is lower. */
  readonly k: number;
  /** The names of the analysed columns. Present only if the input is a table. */
  readonly variables?: readonly string[];
  /** The k right singular vectors, each with an entry for each variable. Present only for a table. */
  readonly components?: readonly (readonly number[])[];
  /** Each dimension's share of the squared Frobenius norm, σ²/‖A‖²_F, from 0 to 1. */
  readonly energy: readonly number[];
  /** The error of the rank-k approximation Aₖ. */
  readonly error: {
    /** The Frobenius norm of the error, ‖A − Aₖ‖_F. */
    readonly frobenius: number;
    /** The relative error ‖A − Aₖ‖_F / ‖A‖_F, from 0 to 1. */
    readonly relative: number;
  };
  /** The time that the solver took, in seconds. Reading and writing files is not included. */
  readonly solveSeconds: number;
}

/**
 * Computes the truncated SVD of a file, as `latent svd` does, and writes the outputs that the options name.
 * The data is neither centred nor scaled.
 *
 * @param path A CSV, TSV, XLSX or Matrix Market file, a folder of images, or "-" for standard input.
 * @param options The number of dimensions (required), how to read the file, and the output paths.
 * @returns The singular values, the approximation error and the solver's convergence record. Use `out` to get
 * U and V as files.
 * @throws A LatentError with the code `INVALID_OPTION` or `UNKNOWN_FIELD` for a bad option or column name;
 * `UNREADABLE`, `INVALID_INPUT` or `AMBIGUOUS_INPUT` for a problem with the input; `LIMIT_EXCEEDED` if it is
 * too large; `UNWRITABLE` if an output cannot be written; or `NOT_CONVERGED` if the solver fails.
 */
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
  const dataset = handleMissingValues(input, options, 1);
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
  const unstandardised = {
    centre: new Float64Array(values.columns),
    scale: new Float64Array(values.columns).fill(1),
  };
  const total = squaredNorm(values);
  // The squared error is ‖A‖²_F − Σσ², which is cheap to compute but loses a small error to cancellation. For
  // a dense matrix, a small error is therefore recomputed by summing the squared residuals.
  let squaredError =
    k < dimensions || k === Math.min(values.rows, values.columns)
      ? 0
      : Math.max(0, total - sum(singularValues.map((value) => value ** 2)));
  if (!isSparse(values) && squaredError < 1e-4 * total)
    squaredError = sum(squaredErrors(values, unstandardised, axes, project(values, unstandardised, axes)));

  if (options.scores !== undefined || options.reconstruct !== undefined) {
    const scores = project(values, unstandardised, axes);
    if (options.reconstruct !== undefined) {
      const rowNames = dataset.missing.rowsDropped > 0 ? dataset.rowNames : input.rowNames;
      const rows = {
        rowNames,
        rows: values.rows,
        row: (i: number) => reconstructRow(row(scores, i), unstandardised, axes),
      };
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
