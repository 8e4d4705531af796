/** Sentences and tables that describe a result, shared by the HTML reports and the terminal output. */
import { mention, formatMentions } from "../../mentions.js";
import type { FactorResult } from "../factors/types.js";
import type { PcaResult } from "../pca/types.js";
import { fixed, percent, significant, withDecimals } from "./format.js";

type Classification = NonNullable<PcaResult["classification"]>;

/** A table of formatted text: its column headings, and its rows of cells. */
export interface Cells {
  readonly head: readonly string[];
  readonly cells: readonly (readonly string[])[];
}

const METHODS = { minres: "minimum residual", ml: "maximum likelihood", pa: "principal axis" };

function pluralise(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function componentPrefix({ rotated }: PcaResult): string {
  return rotated ? "RC" : "PC";
}

export function describePca({
  variables,
  observations,
  image,
  scaled,
  k,
  cumulative,
  rotation,
}: PcaResult): string {
  const rows = observations === null ? "" : `${pluralise(observations, image ? "image" : "row")} and `;
  const basis = scaled
    ? `scaled to unit variance (correlations; ${mention("scale: false")} keeps their units)`
    : `not scaled (covariances; ${mention("scale: true")} gives them equal weight)`;
  const kept = `${pluralise(k, "component")} ${k === 1 ? "holds" : "hold"} ${percent(cumulative[k - 1])} of the variance${rotation === "none" ? "" : `, and are rotated by ${rotation}`}.`;
  return `PCA of ${rows}${pluralise(variables.length, image ? "pixel" : "variable")}, ${formatMentions(basis)}.\n${kept}`;
}

export function describeRules({ rules, eigenvalues, borderline }: PcaResult): string {
  const pick = (count: number | null): string => String(count ?? `over ${eigenvalues.length}`);
  const share = `${Number((100 * rules.share).toPrecision(10))}%`;
  const picks = [
    `${share}: ${pick(rules.proportion)}`,
    `kaiser: ${pick(rules.kaiser)}`,
    `elbow: ${rules.elbow}`,
  ];
  const close =
    borderline === undefined || rules.parallel === null ? "" : ` (borderline: nearly ${borderline})`;
  return `What each rule for ${formatMentions(mention("dimensions"))} keeps: ${[...picks, `parallel: ${rules.parallel ?? "not computed"}${close}`].join(", ")}.`;
}

export function describeDistances(
  { outliers, robust, k, remoteness, classification }: PcaResult,
  { space, cutoff }: NonNullable<PcaResult["mahalanobis"]>,
): string {
  const found = outliers.length === 0 ? "No outliers" : pluralise(outliers.length, "outlier");
  const where = space === "full" ? "" : ` within the ${pluralise(k, "kept component")}`;
  if (robust && outliers.length === 0) return "The robust fit found no outliers.";
  if (robust && classification)
    return `${found} left out of the robust fit, each judged within its class. Distances are from the centre of all classes.`;
  if (robust)
    return `${found} left out of the robust fit, by Mahalanobis distance${where}${where && ", or by distance from those or from the other rows"}.`;
  const remote = remoteness
    ? `, or over ${remoteness.cutoff.toFixed(2)} times as remote from the others as the median row`
    : "";
  return `${found} beyond a Mahalanobis distance of ${cutoff.toFixed(2)}${where} (p < 0.001)${remote}.`;
}

/** Returns a table of the `limit` most extreme outliers. If the rows have names, it also shows their numbers. */
export function outlierTable(result: PcaResult, limit: number): Cells {
  const { outliers, rowNumbers, remoteness, labels, reconstruction, image } = result;
  const isNamed = !image && outliers.some(({ row, index }) => row !== String(rowNumbers[index]));
  const columns: [string, false | undefined | ((index: number) => string)][] = [
    ["row", (index) => result.rows[index]],
    ["number", isNamed && ((index) => String(rowNumbers[index]))],
    ["group", !image && labels && ((index) => labels[index])],
    ["distance", (index) => fixed(result.mahalanobis!.distances[index])],
    ["remoteness", remoteness && ((index) => fixed(remoteness.distances[index]))],
    [
      "squared error",
      reconstruction &&
        ((index) =>
          significant(
            reconstruction.errors[index] < 1e-20 * result.totalVariance ? 0 : reconstruction.errors[index],
          )),
    ],
  ];
  const shown = columns.flatMap(([heading, cell]) => (cell ? [{ heading, cell }] : []));
  return {
    head: shown.map(({ heading }) => heading),
    cells: outliers.slice(0, limit).map(({ index }) => shown.map(({ cell }) => cell(index))),
  };
}

export function describeValidation({ folds, chosen, linear }: Classification): string {
  return chosen
    ? `Classification by ${folds}-fold cross-validation, with the components chosen inside each fold`
    : `Classification on ${pluralise(linear.components, "component")}, by ${folds}-fold cross-validation`;
}

export function accuracyTable({ nearestMean, linear, quadratic, baseline, chosen }: Classification): Cells {
  const rows = Object.entries({ "nearest mean": nearestMean, linear, quadratic }).map(([name, found]) => [
    name,
    percent(found.accuracy),
    String(found.components),
  ]);
  const width = chosen ? 3 : 2;
  return {
    head: ["", "accuracy", "components"].slice(0, width),
    cells: [...rows, ["majority baseline", percent(baseline), ""]].map((cells) => cells.slice(0, width)),
  };
}

export function describeFisherScores({ crossValidated }: NonNullable<PcaResult["discriminant"]>): string {
  return crossValidated
    ? "The scores are cross-validated: each row's come from axes fitted without it, since the fitted ones would flatter."
    : "The scores part the classes as well under cross-validation as they do here.";
}

export function describeFactors(result: FactorResult): string {
  const { variables, observations, k, method, rotation, proportion } = result;
  const rows = observations === null ? "" : `${pluralise(observations, "row")} and `;
  const rotated = rotation === "none" ? "no rotation" : `${rotation} rotation`;
  const share = percent(proportion.reduce((total, part) => total + part));
  const found = `${pluralise(k, "factor")} ${k === 1 ? "explains" : "explain"} ${share} of the variance.`;
  return `Factor analysis of ${rows}${pluralise(variables.length, "variable")}, by ${METHODS[method]}, with ${rotated}.\n${found}`;
}

function describeFit({ rmsr, rmsea, tli, bic }: NonNullable<FactorResult["fit"]>): string {
  const indices = Object.entries({ RMSR: rmsr, RMSEA: rmsea, TLI: tli, BIC: bic }).flatMap(([name, value]) =>
    value === null ? [] : [`${name} ${withDecimals(value, name === "BIC" ? 1 : 3)}`],
  );
  return `Fit: ${indices.join(", ")}.`;
}

export function describeTests({ kmo, bartlett, mlTest, parallel, fit, k }: FactorResult): string[] {
  const outcome = ({ statistic, df, p }: NonNullable<FactorResult["bartlett"]>): string =>
    p === null
      ? "there are no degrees of freedom"
      : `χ² = ${statistic.toFixed(2)}, df = ${df}, p ${p < 1e-300 ? "< 1e-300" : `= ${significant(p, 3)}`}`;
  const other = parallel?.borderline ?? null;
  const close = other === null ? "" : ` That is borderline: it nearly suggests ${other}.`;
  return [
    parallel && `Parallel analysis suggests ${pluralise(parallel.count, "factor")}.${close}`,
    fit ? describeFit(fit) : null,
    `Sampling adequacy (KMO): ${kmo.toFixed(3)}${kmo < 0.5 ? ", which is too low for reliable factors" : ""}.`,
    bartlett && `Bartlett's test that the variables are uncorrelated: ${outcome(bartlett)}.`,
    mlTest && `Test that ${pluralise(k, "factor")} ${k === 1 ? "is" : "are"} enough: ${outcome(mlTest)}.`,
  ].filter((line) => line !== null);
}
