import { type DenseMatrix, row, transpose, zeros } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { leadingEigen, type LeadingEigen } from "../../linalg/svd/eigen.js";
import type { JobOptions } from "../../progress.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { at, dot, range, rowProducts } from "./data.js";
import { chiSquare, normal } from "./distributions.js";
import { columnMoments } from "./moments.js";

/** Horn's parallel analysis: keep the leading eigenvalues that beat those of uncorrelated noise. */
export interface ParallelAnalysis {
  /** How many do, which may be none. */
  readonly count: number;
  /** One more or one fewer, if that eigenvalue is within the noise's standard deviation of its threshold. */
  readonly borderline?: number | null;
  readonly observed: readonly number[];
  /** The 95th percentile of each eigenvalue of the noise. */
  readonly thresholds: readonly number[];
}

type Simulation = JobOptions & { readonly seed: number };

/** About the multiplications of one replicate. */
export function simulationCost(observations: number, variables: number): number {
  return variables * Math.min(variables, observations - 1) ** 2;
}

/** For principal components. The noise has the data's own `variances`. */
export function parallelComponents(
  eigenvalues: readonly number[],
  observations: number,
  variances: readonly number[],
  options: Simulation,
): Promise<ParallelAnalysis> {
  const eigen = leadingEigen(Math.min(variances.length, observations - 1), 0);
  return compare(eigenvalues, observations, variances, options, (root) => {
    const shorter = root.columns < root.rows ? transpose(root) : root;
    const products = rowProducts(shorter, shorter);
    return eigen((i, j) => at(products, i, j)).values;
  });
}

/** For common factors, as psych's `fa.parallel` does: the communalities of one factor replace the diagonal. */
export function parallelFactors(
  correlation: DenseMatrix,
  observations: number,
  options: Simulation,
): Promise<ParallelAnalysis> {
  const ones = range(correlation.rows).map(() => 1);
  const eigen = leadingEigen(correlation.rows, 1);
  return compare([...reducedEigenvalues(correlation, eigen)], observations, ones, options, (root) =>
    reducedEigenvalues(rowProducts(root, root), eigen),
  );
}

async function compare(
  observed: readonly number[],
  observations: number,
  variances: readonly number[],
  options: Simulation,
  spectrumOf: (root: DenseMatrix) => Float64Array,
): Promise<ParallelAnalysis> {
  // The eigenvalues of a large matrix vary little from one replicate to the next.
  const total = simulationCost(observations, variances.length) > 1e5 ? 20 : 200;
  const uniform = uniformStream(options.seed);
  const spectra: Float64Array[] = [];
  while (spectra.length < total) {
    spectra.push(spectrumOf(noiseRoot(uniform, observations, variances)));
    await checkpoint(options, { phase: "decomposing", done: spectra.length, total });
  }
  const thresholds = observed.map(
    (_, i) => Float64Array.from(spectra, (values) => values[i] ?? 0).sort()[0.95 * total - 1],
  );
  const firstLost = observed.findIndex((value, i) => value <= thresholds[i]);
  const count = firstLost < 0 ? observed.length : firstLost;
  const margin = (i: number): number => {
    if (i < 0 || i >= observed.length) return Infinity;
    const values = Float64Array.from(spectra, (spectrum) => spectrum[i] ?? 0);
    const [variance] = columnMoments({ rows: total, columns: 1, values }).variances;
    return variance > 0 ? Math.abs(observed[i] - thresholds[i]) / Math.sqrt(variance) : Infinity;
  };
  const fewer = margin(count - 1);
  const more = margin(count);
  const borderline = Math.min(fewer, more) >= 1 ? null : fewer < more ? count - 1 : count + 1;
  return { count, borderline, observed, thresholds };
}

/**
 * L such that L·Lᵀ has the sample correlations of n independent normal rows, and the given variances.
 * Bartlett's decomposition of a Wishart matrix draws it directly, in a time that does not grow with n.
 */
function noiseRoot(uniform: () => number, observations: number, variances: readonly number[]): DenseMatrix {
  const root = zeros(variances.length, Math.min(variances.length, observations - 1));
  variances.forEach((variance, i) => {
    const entries = row(root, i);
    for (let j = 0; j < Math.min(i, root.columns); j++) entries[j] = normal(uniform);
    if (i < root.columns) entries[i] = Math.sqrt(chiSquare(uniform, observations - 1 - i));
    const factor = Math.sqrt(variance / dot(entries, entries));
    entries.set(entries.map((value) => value * factor));
  });
  return root;
}

/** The one factor is fitted by least squares, a loading at a time: lᵢ = Σ rᵢⱼ·lⱼ / Σ lⱼ² over j ≠ i. */
function reducedEigenvalues(correlation: DenseMatrix, eigen: LeadingEigen): Float64Array {
  const size = correlation.rows;
  const { vectors } = eigen((i, j) => at(correlation, i, j));
  const loadings = Float64Array.from(range(size), (i) => at(vectors, i, 0));
  for (let sweep = 0; sweep < 50; sweep++) {
    for (let i = 0; i < size; i++) {
      loadings[i] = 0;
      const best = dot(row(correlation, i), loadings) / (dot(loadings, loadings) || 1);
      loadings[i] = Math.max(-1, Math.min(1, best));
    }
  }
  return eigen((i, j) => (i === j ? loadings[i] ** 2 : at(correlation, i, j))).values;
}
