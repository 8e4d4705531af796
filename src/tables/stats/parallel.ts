import { type DenseMatrix, row, transpose, zeros } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { leadingEigen, type LeadingEigen } from "../../linalg/svd/eigen.js";
import type { JobOptions } from "../../progress.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { at, dot, range, rowProducts } from "./data.js";
import { chiSquare, normal } from "./distributions.js";
import { columnMoments } from "./moments.js";

/**
 * The outcome of Horn's parallel analysis, which retains the leading eigenvalues that exceed those of
 * uncorrelated random data of the same size.
 */
export interface ParallelAnalysis {
  /** The number of leading eigenvalues that exceed their thresholds. It may be 0. */
  readonly count: number;
  /**
   * The count that was nearly chosen instead, `count` ± 1, or null if the decision was clear. A decision is
   * close if the deciding eigenvalue is within one simulated standard deviation of its threshold.
   */
  readonly borderline?: number | null;
  /**
   * The eigenvalues of the data, in descending order. For factor analysis, they are those of the correlation
   * matrix with one-factor communalities on its diagonal.
   */
  readonly observed: readonly number[];
  /** The 95th percentile of each eigenvalue in the simulated random data. */
  readonly thresholds: readonly number[];
}

type Simulation = JobOptions & { readonly seed: number };

/** Estimates the number of multiplications in one replicate of the parallel analysis simulation. */
export function simulationCost(observations: number, variables: number): number {
  return variables * Math.min(variables, observations - 1) ** 2;
}

/** Runs parallel analysis for principal components. The simulated variables have the given `variances`. */
export function parallelComponents(
  eigenvalues: readonly number[],
  observations: number,
  variances: readonly number[],
  options: Simulation,
): Promise<ParallelAnalysis> {
  const eigen = leadingEigen(Math.min(variances.length, observations - 1), 0);
  return compareWithNoise(eigenvalues, observations, variances, options, (root) => {
    const shorter = root.columns < root.rows ? transpose(root) : root;
    const products = rowProducts(shorter, shorter);
    return eigen((i, j) => at(products, i, j)).values;
  });
}

/**
 * Runs parallel analysis for common factors. As in `fa.parallel` from R's psych package, the diagonal of each
 * correlation matrix is replaced by the communalities of a one-factor model.
 */
export function parallelFactors(
  correlation: DenseMatrix,
  observations: number,
  options: Simulation,
): Promise<ParallelAnalysis> {
  const ones = range(correlation.rows).map(() => 1);
  const eigen = leadingEigen(correlation.rows, 1);
  return compareWithNoise([...reducedEigenvalues(correlation, eigen)], observations, ones, options, (root) =>
    reducedEigenvalues(rowProducts(root, root), eigen),
  );
}

async function compareWithNoise(
  observed: readonly number[],
  observations: number,
  variances: readonly number[],
  options: Simulation,
  spectrumOf: (root: DenseMatrix) => Float64Array,
): Promise<ParallelAnalysis> {
  // A large matrix needs fewer replicates, because its eigenvalues vary little between them.
  const total = simulationCost(observations, variances.length) > 1e5 ? 20 : 200;
  const uniform = uniformStream(options.seed);
  const spectra: Float64Array[] = [];
  while (spectra.length < total) {
    spectra.push(spectrumOf(randomCovarianceRoot(uniform, observations, variances)));
    await checkpoint(options, { phase: "decomposing", done: spectra.length, total });
  }
  const thresholds = observed.map(
    (_, i) => Float64Array.from(spectra, (values) => values[i] ?? 0).sort()[0.95 * total - 1],
  );
  const firstBelowThreshold = observed.findIndex((value, i) => value <= thresholds[i]);
  const count = firstBelowThreshold < 0 ? observed.length : firstBelowThreshold;
  const margin = (i: number): number => {
    if (i < 0 || i >= observed.length) return Infinity;
    const values = Float64Array.from(spectra, (spectrum) => spectrum[i] ?? 0);
    const [variance] = columnMoments({ rows: total, columns: 1, values }).variances;
    return variance > 0 ? Math.abs(observed[i] - thresholds[i]) / Math.sqrt(variance) : Infinity;
  };
  const lastKeptMargin = margin(count - 1);
  const firstDroppedMargin = margin(count);
  const runnerUp = lastKeptMargin < firstDroppedMargin ? count - 1 : count + 1;
  const borderline = Math.min(lastKeptMargin, firstDroppedMargin) >= 1 ? null : runnerUp;
  return { count, borderline, observed, thresholds };
}

/**
 * Draws a random matrix L such that L·Lᵀ is a covariance matrix with the given variances, whose correlations
 * are those of a sample of `observations` independent normal rows. Bartlett's decomposition of the Wishart
 * distribution draws L directly, without generating the rows.
 */
function randomCovarianceRoot(
  uniform: () => number,
  observations: number,
  variances: readonly number[],
): DenseMatrix {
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

/**
 * Returns the eigenvalues of the reduced correlation matrix, whose diagonal contains the communalities of a
 * one-factor model. The factor is fitted by least squares with coordinate descent: lᵢ = Σ rᵢⱼ·lⱼ / Σ lⱼ²,
 * over j ≠ i.
 */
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
