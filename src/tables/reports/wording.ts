/** The sentences that the reports and the terminal share. */
import { mention, worded } from "../../mentions.js";
import type { FactorResult } from "../factors/types.js";
import type { PcaResult } from "../pca/types.js";
import { percent, significant } from "./format.js";

type Classification = NonNullable<PcaResult["classification"]>;

const METHODS = { minres: "minimum residual", ml: "maximum likelihood", pa: "principal axis" };

function many(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function describePca({ variables, observations, image, scaled, k, cumulative }: PcaResult): string {
  const rows = observations === null ? "" : `${many(observations, image ? "image" : "row")} and `;
  const basis = scaled
    ? `scaled to unit variance (correlations; ${mention("scale: false")} keeps their units)`
    : `not scaled (covariances; ${mention("scale: true")} gives them equal weight)`;
  const kept = `${many(k, "component")} ${k === 1 ? "holds" : "hold"} ${percent(cumulative[k - 1])} of the variance.`;
  return `PCA of ${rows}${many(variables.length, image ? "pixel" : "variable")}, ${worded(basis)}.\n${kept}`;
}

export function describeRules({ rules, eigenvalues }: PcaResult): string {
  const pick = (count: number | null): string => String(count ?? `over ${eigenvalues.length}`);
  const share = `${Number((100 * rules.share).toPrecision(10))}%`;
  const picks = [
    `${share}: ${pick(rules.proportion)}`,
    `kaiser: ${pick(rules.kaiser)}`,
    `elbow: ${rules.elbow}`,
  ];
  return `What each rule for ${worded(mention("dimensions"))} keeps: ${[...picks, `parallel: ${rules.parallel ?? "not computed"}`].join(", ")}.`;
}

export function describeDistances(
  { outliers, robust, k }: PcaResult,
  { space, cutoff }: NonNullable<PcaResult["mahalanobis"]>,
): string {
  const found = outliers.length === 0 ? "No outliers" : many(outliers.length, "outlier");
  const where = space === "full" ? "" : ` within the ${many(k, "kept component")}`;
  if (robust && outliers.length === 0) return "The robust fit found no outliers.";
  if (robust) return `${found} left out of the robust fit, by Mahalanobis distance${where}.`;
  return `${found} beyond a Mahalanobis distance of ${cutoff.toFixed(2)}${where} (p < 0.001).`;
}

export function classifiers(found: Classification): [string, Classification["linear"]][] {
  return Object.entries({
    "nearest mean": found.nearestMean,
    linear: found.linear,
    quadratic: found.quadratic,
  });
}

export function isOblique({ rotation }: FactorResult): boolean {
  return rotation === "oblimin" || rotation === "promax";
}

export function describeFactors(result: FactorResult): string {
  const { variables, observations, k, method, rotation, proportion } = result;
  const rows = observations === null ? "" : `${many(observations, "row")} and `;
  const rotated = rotation === "none" ? "no rotation" : `${rotation} rotation`;
  const share = percent(proportion.reduce((total, part) => total + part));
  const found = `${many(k, "factor")} ${k === 1 ? "explains" : "explain"} ${share} of the variance.`;
  return `Factor analysis of ${rows}${many(variables.length, "variable")}, by ${METHODS[method]}, with ${rotated}.\n${found}`;
}

export function describeTests({ kmo, bartlett, mlTest, parallel, k }: FactorResult): string[] {
  const outcome = ({ statistic, df, p }: NonNullable<FactorResult["bartlett"]>): string =>
    p === null
      ? "there are no degrees of freedom"
      : `χ² = ${statistic.toFixed(2)}, df = ${df}, p ${p < 1e-300 ? "< 1e-300" : `= ${significant(p, 3)}`}`;
  return [
    parallel && `Parallel analysis suggests ${many(parallel.count, "factor")}.`,
    `Sampling adequacy (KMO): ${kmo.toFixed(3)}${kmo < 0.5 ? ", which is too low for reliable factors" : ""}.`,
    bartlett && `Bartlett's test that the variables are uncorrelated: ${outcome(bartlett)}.`,
    mlTest && `Test that ${many(k, "factor")} ${k === 1 ? "is" : "are"} enough: ${outcome(mlTest)}.`,
  ].filter((line) => line !== null);
}
