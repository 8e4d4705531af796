/** PCA and factor analysis that read a file and write their outputs, as `latent pca` and `latent fa` do. */
import { basename } from "node:path";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, rejectOptions } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import type { JobOptions } from "../progress.js";
import { displayName } from "../sources/bytes.js";
import { checkNotCovariance } from "./covariance.js";
import { fitFactors, scoreDataset } from "./factors/analysis.js";
import type { FactorResult, FactorSettings } from "./factors/types.js";
import { type Dataset, READ_OPTIONS, type ReadOptions } from "./input/dataset.js";
import { readDataset } from "./input/read.js";
import { loadModel, saveModel } from "./model-file.js";
import { analysedColumns, type Columns } from "./model.js";
import { DEFAULT_RULE, FACTOR_OPTIONS, PCA_OPTIONS } from "./options.js";
import { fitPca } from "./pca/pca.js";
import { resultForBiplot, projectDataset, reconstructor } from "./pca/result.js";
import type { PcaResult, PcaSettings } from "./pca/types.js";
import { componentPrefix } from "./reports/wording.js";
import { checkRule } from "./stats/choose.js";
import {
  componentPictures,
  guardFiles,
  numberedSeries,
  writeColumns,
  writeReconstruction,
} from "./writers.js";

/** Options for reading the input file of an analysis, and the paths of its output files. */
export interface FileOptions extends ReadOptions {
  /** The path of a saved model. It is applied to the file's rows, and no model is fitted. */
  readonly model?: string;
  /** The path of a JSON file in which to save the fitted model. */
  readonly save?: string;
  /** The path of a CSV file to which each row's scores are written. */
  readonly scores?: string;
  /** The path of an HTML file to which a report with charts is written. */
  readonly report?: string;
}

/** The options of `pcaFile`. */
export interface PcaFileOptions extends PcaSettings, FileOptions {
  /**
   * The path to which the rows are written after reconstruction from the k retained components: a .csv, .npy
   * or .mtx file, or a folder if the input is images.
   */
  readonly reconstruct?: string;
}

/** The options of `factorAnalysisFile`. */
export interface FactorFileOptions extends FactorSettings, Omit<FileOptions, "classify"> {}

const FILE_OPTIONS = { ...READ_OPTIONS, ...optionNames("model", "save", "scores", "report") };
const CONFLICTS_WITH_MODEL = `does not go with ${mention("model")}, which is already fitted`;
const NEEDS_ROWS = "needs rows of data, not a covariance matrix";

/**
 * Runs principal component analysis on a file, as `latent pca` does, and writes the outputs that the options
 * name. With `model`, it applies a saved model instead of fitting one.
 *
 * @param path A CSV, TSV, XLSX or Matrix Market file, an image, a folder of images, or "-" for standard
 * input.
 * @param options How to read the file, the settings of the analysis, and the output paths.
 * @returns The same result as `pca`, without the model. Use `save` to keep the model.
 * @throws A LatentError with the code `UNREADABLE` if the input cannot be read, `AMBIGUOUS_INPUT` if an
 * option must say how to read it, `UNWRITABLE` if an output cannot be written, or any code that `pca` throws.
 */
export async function pcaFile(path: string, options: PcaFileOptions = {}): Promise<PcaResult> {
  checkOptions(options, { ...PCA_OPTIONS, ...FILE_OPTIONS, ...optionNames("classify", "reconstruct") });
  checkRule(options.dimensions ?? DEFAULT_RULE);
  if (options.matrix)
    rejectOptions(options, ["scores", "save", "reconstruct", "classify", "label"], NEEDS_ROWS);
  if (options.model !== undefined) {
    const scale = options.scale === undefined ? undefined : true;
    rejectOptions(
      { ...options, scale },
      [
        "dimensions",
        "scale",
        "robust",
        "classify",
        "discriminant",
        "matrix",
        "columns",
        "exclude",
        "save",
        "rotate",
        "levels",
      ],
      CONFLICTS_WITH_MODEL,
    );
  }
  await guardFiles(path, options);
  const loaded = options.model === undefined ? undefined : await loadModel(options.model, "pca");
  const saved =
    loaded && options.whiten ? { ...loaded, spectrum: { ...loaded.spectrum, whitened: true } } : loaded;
  const dataset = await readInput(path, options, saved);
  const { model, ...result } = saved
    ? { ...projectDataset(saved, dataset, options), model: saved }
    : await fitPca(dataset, options);

  if (options.reconstruct !== undefined) {
    const rebuild = reconstructor(model);
    const pictures = [
      { name: "mean", levels: model.centre, stretch: false },
      ...componentPictures(model.axes.slice(0, result.k)),
    ];
    const rowNames = dataset.rowNames || result.missing.rowsDropped > 0 ? result.rows : undefined;
    const rows = { rowNames, rows: result.rows.length, row: (i: number) => rebuild(result.scores[i]) };
    await writeReconstruction(
      options.reconstruct,
      { ...dataset, ...rows, variables: model.variables, pictures },
      path,
    );
  }
  if (options.save !== undefined) await saveModel(options.save, model);
  if (options.scores !== undefined) {
    await writeColumns(options.scores, [
      [dataset.rowHeading ?? "row", result.rows],
      [labelHeading(dataset, options), result.labels],
      ...numberedSeries(componentPrefix(result), result.scores),
      ...numberedSeries("LD", result.discriminant?.scores),
      ["mahalanobis", result.mahalanobis?.distances],
      ["remoteness", result.remoteness?.distances],
      ["squared error", result.reconstruction?.errors],
      ["predicted", result.predicted],
      ["match", result.matches?.map(({ match }) => match)],
    ]);
  }
  if (options.report !== undefined) {
    const { pcaReport } = await import("./reports/pca-report.js");
    await writeChunks(options.report, [
      pcaReport(result, basename(path), resultForBiplot(model, dataset, options)),
    ]);
  }
  return result;
}

/**
 * Runs exploratory factor analysis on a file, as `latent fa` does, and writes the outputs that the options
 * name. With `model`, it applies a saved model instead of fitting one.
 *
 * @param path A CSV, TSV, XLSX or Matrix Market file, or "-" for standard input.
 * @param options How to read the file, the settings of the analysis, and the output paths.
 * @returns The same result as `factorAnalysis`, without the model. Use `save` to keep the model.
 * @throws A LatentError with the code `UNREADABLE` if the input cannot be read, `AMBIGUOUS_INPUT` if an
 * option must say how to read it, `UNWRITABLE` if an output cannot be written, or any code that
 * `factorAnalysis` throws.
 */
export async function factorAnalysisFile(
  path: string,
  options: FactorFileOptions = {},
): Promise<FactorResult> {
  checkOptions(options, { ...FACTOR_OPTIONS, ...FILE_OPTIONS });
  if (options.matrix) rejectOptions(options, ["scores", "save", "label"], NEEDS_ROWS);
  if (options.model !== undefined)
    rejectOptions(
      options,
      ["factors", "method", "rotate", "matrix", "columns", "exclude", "save", "levels"],
      CONFLICTS_WITH_MODEL,
    );
  await guardFiles(path, options);
  const saved = options.model === undefined ? undefined : await loadModel(options.model, "fa");
  const dataset = await readInput(path, options, saved);
  const { model, ...result } = saved
    ? { ...scoreDataset(saved, dataset, options), model: saved }
    : await fitFactors(dataset, options);

  if (options.save !== undefined) await saveModel(options.save, model);
  if (options.scores !== undefined) {
    await writeColumns(options.scores, [
      [dataset.rowHeading ?? "row", result.rows],
      [labelHeading(dataset, options), result.labels],
      ...numberedSeries("F", result.scores),
    ]);
  }
  if (options.report !== undefined) {
    const { factorReport } = await import("./reports/factor-report.js");
    await writeChunks(options.report, [factorReport(result, basename(path))]);
  }
  return result;
}

/**
 * Reads the input of an analysis. For a saved `model`, the model's columns are found in the table by name. A
 * covariance matrix is read whole, because `covarianceOf` later selects its rows and columns together.
 */
async function readInput(path: string, options: ReadOptions & JobOptions, model?: Columns): Promise<Dataset> {
  if (options.matrix) return readDataset(path, { ...options, columns: undefined, exclude: undefined });
  const dataset = await readDataset(
    path,
    options,
    model && { ...model.coding, columns: analysedColumns(model).map((j) => model.variables[j]) },
  );
  if (options.matrix === undefined && !model) checkNotCovariance(dataset, displayName(path));
  return dataset;
}

function labelHeading({ image }: Dataset, { label, classify }: ReadOptions): string {
  return image ? "label" : (label ?? String(classify));
}
