import { invalidOption, limitExceeded } from "../../errors.js";
import { elbow } from "../../linalg/elbow.js";
import { mention } from "../../mentions.js";
import { DEFAULT_RULE } from "../options.js";
import { type AxesOptions, principalAxes, type PrincipalAxes, type Spectrum } from "./axes.js";
import { type Data, isSparse, sum } from "./data.js";
import { type ParallelAnalysis, parallelComponents, simulationCost } from "./parallel.js";

/**
 * A rule for how many components to retain: a fixed number, a share of the variance such as "90%", Kaiser's
 * criterion, the elbow of the scree plot, or parallel analysis.
 */
export type Rule = number | `${number}%` | "kaiser" | "elbow" | "parallel";

/**
 * The number of components that each retention rule would keep. An entry is null if the rule needs more
 * eigenvalues than were computed.
 */
export interface Picks {
  /** The smallest number of components that explain the target share of the variance. */
  readonly proportion: number | null;
  /** The number of eigenvalues that exceed the mean eigenvalue (Kaiser's criterion). It may be 0. */
  readonly kaiser: number | null;
  /**
   * The number of components before the elbow of the scree plot, which is the eigenvalue that lies farthest
   * below the line from the first eigenvalue to the last.
   */
  readonly elbow: number;
  /**
   * The number of components that parallel analysis keeps, which may be 0. Null if it needs more eigenvalues,
   * if the sample size is unknown, or if another rule was chosen and the simulation would be slow.
   */
  readonly parallel: number | null;
}

export interface Choice {
  readonly k: number;
  /** The target share of the variance, from 0 to 1, for which `picks.proportion` was computed. */
  readonly share: number;
  readonly picks: Picks;
  readonly parallel?: ParallelAnalysis;
}

/** The largest min(rows − 1, columns) at which `axesForRule` may compute all the axes, whatever the rule. */
const MAX_SIDE_FOR_ALL_AXES = 512;
const MAX_COMPONENTS = 1024;
const FIRST_BATCH = 64;
/** The relative tolerance for rounding in sums of eigenvalues, so that exactly 90% satisfies the rule "90%". */
const ROUNDING_TOLERANCE = 1e-10;

export function checkRule(rule: unknown): Rule {
  const named = rule === "kaiser" || rule === "elbow" || rule === "parallel";
  const percent = typeof rule === "string" && /^\d+(\.\d+)?%$/.test(rule) ? parseFloat(rule) : 0;
  if (named || (percent > 0 && percent <= 100) || (Number.isSafeInteger(rule) && (rule as number) > 0))
    return rule as Rule;
  throw invalidOption(
    `${mention("dimensions")} must be a positive whole number, a percentage such as 90%, kaiser, elbow or parallel, not ${String(rule)}.`,
  );
}

/**
 * Computes enough principal axes to decide how many `rule` retains. For small data, it computes all of them.
 * Otherwise it starts with at least `minAxes`, and doubles their number or more until that is enough.
 */
export async function axesForRule(
  data: Data,
  rule: Rule,
  minAxes: number,
  options: AxesOptions,
): Promise<PrincipalAxes> {
  const shorter = Math.min(data.rows - 1, data.columns);
  const small =
    shorter <= MAX_SIDE_FOR_ALL_AXES && (!isSparse(data) || data.rows * data.columns <= 4_000_000);
  if (small) return principalAxes(data, shorter, options);
  if (typeof rule === "number") return principalAxes(data, Math.max(rule, minAxes), options);
  if (rule === "parallel") checkSimulation(data.rows, data.columns);
  for (let count = Math.max(FIRST_BATCH, minAxes); ;) {
    const fit = await principalAxes(data, count, options);
    const needed = await minEigenvaluesNeeded(fit, rule, options);
    if (fit.complete || needed <= count) return fit;
    if (needed > MAX_COMPONENTS) {
      throw limitExceeded(
        `The rule ${rule} needs more than ${MAX_COMPONENTS} components of this data. Give their number, as in ${mention("dimensions: 50")}.`,
      );
    }
    count = Math.min(MAX_COMPONENTS, Math.max(2 * count, needed));
  }
}

/** Counts the components that each retention rule would keep. The returned `k` is that of `rule`, at least 1. */
export async function chooseComponentCount(
  spectrum: Spectrum,
  rule: Rule,
  options: AxesOptions,
): Promise<Choice> {
  const { eigenvalues, complete, variances, observations } = spectrum;
  const share = parseFloat(String(rule).endsWith("%") ? String(rule) : DEFAULT_RULE) / 100;
  const total = sum(variances);
  const ifDecided = (count: number): number | null => (count < eigenvalues.length || complete ? count : null);
  let reached = 0;
  const countBelowTarget = eigenvalues.filter((value) => {
    reached += value;
    return reached < total * (share - ROUNDING_TOLERANCE);
  }).length;
  if (rule === "parallel") checkSimulation(observations, variances.length);
  const simulate =
    observations !== null && (rule === "parallel" || simulationCost(observations, variances.length) <= 4e6);
  const parallel = simulate
    ? await parallelComponents(eigenvalues, observations, variances, options)
    : undefined;
  const countForShare = share === 1 ? eigenvalues.length : Math.min(countBelowTarget + 1, eigenvalues.length);
  const picks = {
    proportion: ifDecided(countBelowTarget) === null ? null : countForShare,
    kaiser: ifDecided(
      eigenvalues.filter((value) => value > (total / variances.length) * (1 + ROUNDING_TOLERANCE)).length,
    ),
    elbow: elbow(eigenvalues),
    parallel: parallel ? ifDecided(parallel.count) : null,
  };
  const wanted =
    typeof rule === "number" ? rule : picks[rule.endsWith("%") ? "proportion" : (rule as keyof Picks)];
  return { k: Math.max(1, Math.min(wanted ?? Infinity, eigenvalues.length)), share, picks, parallel };
}

/**
 * Returns a lower bound on the number of eigenvalues that are needed to decide the rule. The bound holds
 * because no uncomputed eigenvalue exceeds the last computed one.
 */
async function minEigenvaluesNeeded(
  spectrum: Spectrum,
  rule: Exclude<Rule, number>,
  options: AxesOptions,
): Promise<number> {
  const { eigenvalues, variances } = spectrum;
  const { k, share, picks } = await chooseComponentCount(spectrum, rule, options);
  if (!rule.endsWith("%")) return picks[rule as keyof Picks] === null ? k + 1 : k;
  if (picks.proportion !== null) return k;
  return k + Math.ceil((share * sum(variances) - sum(eigenvalues)) / eigenvalues[k - 1]);
}

function checkSimulation(observations: number | null, variables: number): void {
  if (observations === null) {
    throw invalidOption(
      `Parallel analysis of a matrix needs its sample size. Add ${mention("observations: N")}.`,
    );
  }
  if (simulationCost(observations, variables) > 2e9) {
    throw limitExceeded(
      `Parallel analysis of ${observations} rows and ${variables} variables is past its limit. Use ${mention('dimensions: "elbow"')} or a number.`,
    );
  }
}
