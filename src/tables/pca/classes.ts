import { invalidInput } from "../../errors.js";
import { fromRows, leadingColumns, multiply, row, toRows } from "../../linalg/matrix/dense.js";
import { standardisationOf } from "../model.js";
import type { AxesOptions } from "../stats/axes.js";
import { crossValidate } from "../stats/cross-validation.js";
import { argmax, type Data, range, selectRows, sum } from "../stats/data.js";
import { describeClasses, fisherAxes, linearRule } from "../stats/discrimination.js";
import { project } from "../stats/projection.js";
import type { PcaModel, PcaResult } from "./types.js";

const MAX_CLASSES = 1000;

export interface KnownClasses {
  readonly names: readonly string[];
  /** The rows whose class is known, and the number of each one's class. */
  readonly rows: readonly number[];
  readonly classOf: readonly number[];
}

/** Numbers the classes of these rows, and checks that there is something to learn from them. */
export function knownClasses(classes: readonly string[], candidates: readonly number[]): KnownClasses {
  const rows = candidates.filter((i) => classes[i]);
  const names = [...new Set(rows.map((i) => classes[i]))].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  if (names.length < 2 || rows.length < 2 * names.length || names.length > MAX_CLASSES) {
    throw invalidInput(
      `Classifying needs 2 to ${MAX_CLASSES} classes with several rows each, and there are ${names.length} in ${rows.length} rows. Name a column of groups, or put images in a subfolder for each class.`,
    );
  }
  const numbers = new Map(names.map((name, c) => [name, c]));
  return { names, rows, classOf: rows.map((i) => numbers.get(classes[i])!) };
}

/** Cross-validates the classifiers, and fits the linear one and, on request, Fisher's axes to all known rows. */
export async function learnClasses(
  model: PcaModel,
  data: Data,
  { names, rows, classOf }: KnownClasses,
  options: AxesOptions & { readonly discriminant?: boolean },
): Promise<Pick<PcaModel, "classifier" | "fisher"> & Pick<PcaResult, "classification">> {
  const { k } = model.spectrum;
  const known = selectRows(data, rows);
  const axes = fromRows(model.axes);
  const scores = project(known, standardisationOf(model), axes);
  const classification = {
    classes: names,
    ...(await crossValidate(known, classOf, names.length, k, options)),
  };
  const classifier = { classes: names, ...linearRule(describeClasses(leadingColumns(scores, k), classOf)) };
  if (!options.discriminant) return { classification, classifier };

  const fisher = fisherAxes(describeClasses(scores, classOf));
  const byVariable = multiply(fisher.axes, axes);
  const pointed = range(byVariable.rows).map((c) => {
    const sign = Math.sign(row(byVariable, c)[argmax(row(byVariable, c).map(Math.abs))]);
    return row(fisher.axes, c).map((value) => sign * value);
  });
  const proportion = fisher.eigenvalues.map((value) => value / (sum(fisher.eigenvalues) || 1));
  return { classification, classifier, fisher: { axes: toRows(fromRows(pointed)), proportion } };
}
