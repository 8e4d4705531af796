import { invalidInput, limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";
import { guardOutputs, writeChunks } from "../outputs/file.js";
import { textChunks, wholeText } from "../sources/decode.js";
import { limits } from "../sources/limits.js";
import type { FactorModel } from "./factors/types.js";
import type { PcaModel } from "./pca/types.js";

/** Maps each `kind` that `loadModel` accepts to the type of model that it returns. */
interface Models {
  /** A model fitted by principal component analysis. */
  readonly pca: PcaModel;
  /** A model fitted by factor analysis. */
  readonly fa: FactorModel;
}

/** The maximum number of entries in a saved model's axes, which keeps the file small enough for JSON.parse. */
const MAX_NUMBERS = 20_000_000;

/**
 * Writes a fitted model to a JSON file, which `loadModel` can read back.
 *
 * @param path The file to write. An existing file is replaced.
 * @param model The `model` returned by `pca` or `factorAnalysis`.
 * @throws A LatentError with the code `LIMIT_EXCEEDED` if the axes of a PCA model have more than 20 million
 * entries, or `UNWRITABLE` if the file cannot be written.
 */
export async function saveModel(path: string, model: PcaModel | FactorModel): Promise<void> {
  if (model.kind === "pca" && model.axes.length * model.variables.length > MAX_NUMBERS) {
    throw limitExceeded(
      `A saved model holds up to ${MAX_NUMBERS / 1e6} million numbers. Keep fewer components.`,
    );
  }
  await guardOutputs([path]);
  await writeChunks(path, [JSON.stringify(model), "\n"]);
}

/**
 * Reads a model that `saveModel` wrote, and checks that it is complete.
 *
 * @param path The JSON file to read.
 * @param kind The kind of model expected: "pca", or "fa" for factor analysis.
 * @returns The model, ready for `applyPca` or `applyFactors`.
 * @throws A LatentError with the code `UNREADABLE` if the file cannot be read, or `INVALID_INPUT` if it does
 * not contain a complete model of that kind and of a supported version.
 */
export async function loadModel<Kind extends keyof Models>(path: string, kind: Kind): Promise<Models[Kind]> {
  const text = await wholeText(textChunks(path), path, limits.fileBytes);
  let cause: unknown;
  try {
    const model = JSON.parse(text) as PcaModel | FactorModel;
    if (model.kind === kind && model.version === 1 && isWellFormed(model)) return model as Models[Kind];
  } catch (error) {
    cause = error;
  }
  throw invalidInput(
    `${path} is not a whole ${kind} model of this version. Make one with ${mention("save")}.`,
    { cause },
  );
}

/**
 * Returns true if every array that is needed to score new rows is finite and has the right shape. Throws a
 * TypeError if a required field is absent.
 */
function isWellFormed(model: PcaModel | FactorModel): boolean {
  const isVector = (values: readonly number[], length: number): boolean =>
    values.length === length && values.every(Number.isFinite);
  const isMatrix = (rows: readonly (readonly number[])[], height: number, width: number): boolean =>
    rows.length === height && rows.every((values) => isVector(values, width));
  const width = model.variables.length;
  const isNamed = model.variables.every((name) => typeof name === "string");
  const scales = model.coding?.scales ?? [];
  if (
    !scales.every(
      ({ columns, levels }) => Array.isArray(columns) && Object.values(levels).every(Number.isFinite),
    )
  )
    return false;
  if (!isNamed || !isMatrix([model.centre, model.scale], 2, width)) return false;
  if (model.kind === "fa") {
    const { k, loadings, variables } = model.summary;
    return isMatrix(loadings, variables.length, k) && (!model.weights || isMatrix(model.weights, k, width));
  }
  const { axes, metric, classifier, fisher, gallery, rotation } = model;
  const { k, eigenvalues } = model.spectrum;
  /** Checks the shape of `height` rows of weights on the scores of the model's leading components. */
  const isScoreWeights = (rows: readonly (readonly number[])[], height: number): boolean =>
    rows[0].length >= 1 && rows[0].length <= axes.length && isMatrix(rows, height, rows[0].length);
  return (
    k >= 1 &&
    k <= axes.length &&
    isMatrix(axes, axes.length, width) &&
    isVector(eigenvalues.slice(0, k), k) &&
    (!metric || isScoreWeights([metric.variances], 1)) &&
    (!classifier ||
      (isScoreWeights(classifier.weights, classifier.classes.length) &&
        isVector(classifier.offsets, classifier.classes.length))) &&
    (!fisher || isScoreWeights(fisher.axes, fisher.proportion.length)) &&
    (!rotation ||
      (isMatrix(rotation.transform, k, k) &&
        isMatrix(rotation.correlations, k, k) &&
        isVector(rotation.variance, k))) &&
    (!gallery || isMatrix(gallery.scores, gallery.rows.length, k))
  );
}
