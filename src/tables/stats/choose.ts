import { invalidOption, pastLimit } from "../../errors.js";
import { elbow } from "../../linalg/elbow.js";
import { mention } from "../../mentions.js";
import { DEFAULT_RULE } from "../options.js";
import { type AxesOptions, principalAxes, type PrincipalAxes, type Spectrum } from "./axes.js";
import { type Data, isSparse, sum } from "./data.js";
import { type ParallelAnalysis, parallelComponents, simulationCost } from "./parallel.js";

/** How many components to keep: that many, enough for a share of the variance, or what a rule picks. */
export type Rule = number | `${number}%` | "kaiser" | "elbow" | "parallel";

/** What each rule picks. Null where the computed eigenvalues do not settle it, or the simulation would be slow. */
export interface Picks {
  readonly proportion: number | null;
  readonly kaiser: number | null;
  readonly elbow: number;
  readonly parallel: number | null;
}

export interface Choice {
  readonly k: number;
  /** The share of the variance that `picks.proportion` reaches. */
  readonly share: number;
  readonly picks: Picks;
  readonly parallel?: ParallelAnalysis;
}

const WHOLE_SPECTRUM = 512;
const MAX_COMPONENTS = 1024;
const FIRST_BATCH = 64;
/** Sums of eigenvalues carry rounding, and exactly 90% is enough. */
const SLACK = 1e-10;

export function checkRule(rule: unknown): Rule {
  const named = rule === "kaiser" || rule === "elbow" || rule === "parallel";
  const percent = typeof rule === "string" && /^\d+(\.\d+)?%$/.test(rule) ? parseFloat(rule) : 0;
  if (named || (percent > 0 && percent <= 100) || (Number.isSafeInteger(rule) && (rule as number) > 0))
    return rule as Rule;
  throw invalidOption(
    `${mention("dimensions")} must be a positive whole number, a percentage such as 90%, kaiser, elbow or parallel, not ${String(rule)}.`,
  );
}

/** All the axes if they are few; otherwise the `least` leading ones, doubling their number until they settle the rule. */
export async function axesForRule(
  data: Data,
  rule: Rule,
  least: number,
  options: AxesOptions,
): Promise<PrincipalAxes> {
  const shorter = Math.min(data.rows - 1, data.columns);
  const small = shorter <= WHOLE_SPECTRUM && (!isSparse(data) || data.rows * data.columns <= 4_000_000);
  if (small) return principalAxes(data, shorter, options);
  if (typeof rule === "number") return principalAxes(data, Math.max(rule, least), options);
  if (rule === "parallel") checkSimulation(data.rows, data.columns);
  for (let count = Math.max(FIRST_BATCH, least); ;) {
    const fit = await principalAxes(data, count, options);
    const needed = await leastNeeded(fit, rule, options);
    if (fit.complete || needed <= count) return fit;
    if (needed > MAX_COMPONENTS) {
      throw pastLimit(
        `The rule ${rule} needs more than ${MAX_COMPONENTS} components of this data. Give their number, as in ${mention("dimensions: 50")}.`,
      );
    }
    count = Math.min(MAX_COMPONENTS, Math.max(2 * count, needed));
  }
}

export async function choose(spectrum: Spectrum, rule: Rule, options: AxesOptions): Promise<Choice> {
  const { eigenvalues, complete, variances, observations } = spectrum;
  const share = parseFloat(String(rule).endsWith("%") ? String(rule) : DEFAULT_RULE) / 100;
  const total = sum(variances);
  const settled = (count: number): number | null => (count < eigenvalues.length || complete ? count : null);
  let reached = 0;
  const short = eigenvalues.filter((value) => (reached += value) < total * (share - SLACK)).length;
  if (rule === "parallel") checkSimulation(observations, variances.length);
  const simulate =
    observations !== null && (rule === "parallel" || simulationCost(observations, variances.length) <= 4e6);
  const parallel = simulate
    ? await parallelComponents(eigenvalues, observations, variances, options)
    : undefined;
  const picks = {
    proportion:
      settled(short) === null
        ? null
        : share === 1
          ? eigenvalues.length
          : Math.min(short + 1, eigenvalues.length),
    kaiser: settled(eigenvalues.filter((value) => value > (total / variances.length) * (1 + SLACK)).length),
    elbow: elbow(eigenvalues),
    parallel: parallel ? settled(parallel.count) : null,
  };
  const wanted =
    typeof rule === "number" ? rule : picks[rule.endsWith("%") ? "proportion" : (rule as keyof Picks)];
  return { k: Math.max(1, Math.min(wanted ?? Infinity, eigenvalues.length)), share, picks, parallel };
}

/** A lower bound on the eigenvalues that settle the rule: none yet to come exceeds the last one known. */
async function leastNeeded(
  spectrum: Spectrum,
  rule: Exclude<Rule, number>,
  options: AxesOptions,
): Promise<number> {
  const { eigenvalues, variances } = spectrum;
  const { k, share, picks } = await choose(spectrum, rule, options);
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
    throw pastLimit(
      `Parallel analysis of ${observations} rows and ${variables} variables is past its limit. Use ${mention('dimensions: "elbow"')} or a number.`,
    );
  }
}
