/** PCA and factor analysis from file to files: what `latent pca` and `latent fa` run. */
import { basename } from "node:path";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, refuse } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import type { JobOptions } from "../progress.js";
import { nameOf } from "../sources/bytes.js";
import { checkNotCovariance } from "./covariance.js";
import { fitFactors, scoreDataset } from "./factors/analysis.js";
import type { FactorResult, FactorSettings } from "./factors/types.js";
import { type Dataset, READ_OPTIONS, type ReadOptions } from "./input/dataset.js";
import { readDataset } from "./input/read.js";
import { loadModel, saveModel } from "./model-file.js";
import { analysedColumns, type Columns } from "./model.js";
import { DEFAULT_RULE, FACTOR_OPTIONS, PCA_OPTIONS } from "./options.js";
import { fitPca } from "./pca/pca.js";
import { firstPlane, projectDataset, reconstructor } from "./pca/result.js";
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

export interface FileOptions extends ReadOptions {
  /** A saved model to apply to the file's rows, instead of fitting one. */
  readonly model?: string;
  /** Where to save the fitted model, as JSON. */
  readonly save?: string;
  /** Where to write each row's scores, as CSV. */
  readonly scores?: string;
  /** Where to write a report with charts, as HTML. */
  readonly report?: string;
}

export interface PcaFileOptions extends PcaSettings, FileOptions {
  /** Where to write the rows as k components rebuild them: .csv, .npy or .mtx, or a folder for images. */
  readonly reconstruct?: string;
}

export interface FactorFileOptions extends FactorSettings, Omit<FileOptions, "classify"> {}

const FILE_OPTIONS = { ...READ_OPTIONS, ...optionNames("model", "save", "scores", "report") };
const SAVED = `does not go with ${mention("model")}, which is already fitted`;
const NO_ROWS = "needs rows of data, not a covariance matrix";

export async function pcaFile(path: string, options: PcaFileOptions = {}): Promise<PcaResult> {
  checkOptions(options, { ...PCA_OPTIONS, ...FILE_OPTIONS, ...optionNames("classify", "reconstruct") });
  checkRule(options.dimensions ?? DEFAULT_RULE);
  if (options.matrix) refuse(options, ["scores", "save", "reconstruct", "classify", "label"], NO_ROWS);
  if (options.model !== undefined) {
    const scale = options.scale === undefined ? undefined : true;
    refuse(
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
      SAVED,
    );
  }
  await guardFiles(path, options);
  const loaded = options.model === undefined ? undefined : await loadModel(options.model, "pca");
  const saved =
    loaded && options.whiten ? { ...loaded, spectrum: { ...loaded.spectrum, whitened: true } } : loaded;
  const dataset = await read(path, options, saved);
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
      pcaReport(result, basename(path), firstPlane(model, dataset, options)),
    ]);
  }
  return result;
}

export async function factorAnalysisFile(
  path: string,
  options: FactorFileOptions = {},
): Promise<FactorResult> {
  checkOptions(options, { ...FACTOR_OPTIONS, ...FILE_OPTIONS });
  if (options.matrix) refuse(options, ["scores", "save", "label"], NO_ROWS);
  if (options.model !== undefined)
    refuse(options, ["factors", "method", "rotate", "matrix", "columns", "exclude", "save", "levels"], SAVED);
  await guardFiles(path, options);
  const saved = options.model === undefined ? undefined : await loadModel(options.model, "fa");
  const dataset = await read(path, options, saved);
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

/** A saved model finds its columns in a table by name. A covariance matrix is read whole, and cut down later. */
async function read(path: string, options: ReadOptions & JobOptions, model?: Columns): Promise<Dataset> {
  if (options.matrix) return readDataset(path, { ...options, columns: undefined, exclude: undefined });
  const dataset = await readDataset(
    path,
    options,
    model && { ...model.coding, columns: analysedColumns(model).map((j) => model.variables[j]) },
  );
  if (options.matrix === undefined && !model) checkNotCovariance(dataset, nameOf(path));
  return dataset;
}

function labelHeading({ image }: Dataset, { label, classify }: ReadOptions): string {
  return image ? "label" : (label ?? String(classify));
}
