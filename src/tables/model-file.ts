import { invalidInput, pastLimit } from "../errors.js";
import { mention } from "../mentions.js";
import { guardOutputs, writeChunks } from "../outputs/file.js";
import { textChunks, wholeText } from "../sources/decode.js";
import { limits } from "../sources/limits.js";
import type { FactorModel } from "./factors/types.js";
import type { PcaModel } from "./pca/types.js";

interface Models {
  readonly pca: PcaModel;
  readonly fa: FactorModel;
}

/** Keeps the file within what JSON.parse can read back. */
const MAX_NUMBERS = 20_000_000;

export async function saveModel(path: string, model: PcaModel | FactorModel): Promise<void> {
  if (model.kind === "pca" && model.axes.length * model.variables.length > MAX_NUMBERS) {
    throw pastLimit(`A saved model holds up to ${MAX_NUMBERS / 1e6} million numbers. Keep fewer components.`);
  }
  await guardOutputs([path]);
  await writeChunks(path, [JSON.stringify(model), "\n"]);
}

export async function loadModel<Kind extends keyof Models>(path: string, kind: Kind): Promise<Models[Kind]> {
  const text = await wholeText(textChunks(path), path, limits.fileBytes);
  let cause: unknown;
  try {
    const model = JSON.parse(text) as PcaModel | FactorModel;
    if (model.kind === kind && model.version === 1 && isWhole(model)) return model as Models[Kind];
  } catch (error) {
    cause = error;
  }
  throw invalidInput(
    `${path} is not a whole ${kind} model of this version. Make one with ${mention("save")}.`,
    { cause },
  );
}

/** Whether the numbers that new rows meet have the right shapes. Throws if a part is absent. */
function isWhole(model: PcaModel | FactorModel): boolean {
  const vector = (values: readonly number[], length: number): boolean =>
    values.length === length && values.every(Number.isFinite);
  const matrix = (rows: readonly (readonly number[])[], height: number, width: number): boolean =>
    rows.length === height && rows.every((values) => vector(values, width));
  const width = model.variables.length;
  const isNamed = model.variables.every((name) => typeof name === "string");
  const scales = model.coding?.scales ?? [];
  if (
    !scales.every(
      ({ columns, levels }) => Array.isArray(columns) && Object.values(levels).every(Number.isFinite),
    )
  )
    return false;
  if (!isNamed || !matrix([model.centre, model.scale], 2, width)) return false;
  if (model.kind === "fa") {
    const { k, loadings, variables } = model.summary;
    return matrix(loadings, variables.length, k) && (!model.weights || matrix(model.weights, k, width));
  }
  const { axes, metric, classifier, fisher, gallery, rotation } = model;
  const { k, eigenvalues } = model.spectrum;
  /** Rows that weigh the leading scores. */
  const onScores = (rows: readonly (readonly number[])[], height: number): boolean =>
    rows[0].length >= 1 && rows[0].length <= axes.length && matrix(rows, height, rows[0].length);
  return (
    k >= 1 &&
    k <= axes.length &&
    matrix(axes, axes.length, width) &&
    vector(eigenvalues.slice(0, k), k) &&
    (!metric || onScores([metric.variances], 1)) &&
    (!classifier ||
      (onScores(classifier.weights, classifier.classes.length) &&
        vector(classifier.offsets, classifier.classes.length))) &&
    (!fisher || onScores(fisher.axes, fisher.proportion.length)) &&
    (!rotation ||
      (matrix(rotation.transform, k, k) &&
        matrix(rotation.correlations, k, k) &&
        vector(rotation.variance, k))) &&
    (!gallery || matrix(gallery.scores, gallery.rows.length, k))
  );
}
