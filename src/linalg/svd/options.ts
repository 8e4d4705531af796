// What the solver is asked, and what it answers.
import type { JobOptions } from "../../progress.js";
import type { DenseMatrix, Floats } from "../matrix/dense.js";

export const DEFAULT_TOLERANCE = 1e-3;
export const DEFAULT_SEED = 1;

export interface SvdOptions extends JobOptions {
  /** How many triplets to find. Fewer are returned if the rank is lower. */
  readonly dimensions: number;
  /** The largest residual, relative to its own singular value. Default 1e-3. */
  readonly tolerance?: number;
  readonly seed?: number;
  /** "double" rules out float32, which is otherwise tried first when the tolerance is 1e-4 or more. */
  readonly precision?: "auto" | "double";
  /** With false, U has no rows. That saves its memory. */
  readonly leftVectors?: boolean;
}

export interface Effort {
  /** Panels that the basis grew by. */
  steps: number;
  restarts: number;
}

export interface Convergence extends Readonly<Effort> {
  readonly method: "lanczos" | "golub-kahan";
  readonly precision: "single" | "double";
  readonly tolerance: number;
  readonly seed: number;
  readonly worstResidual: number;
}

/** A ≈ U · diag(singularValues) · Vᵀ. */
export interface Svd {
  readonly singularValues: number[];
  /** rows × k. */
  readonly u: DenseMatrix<Floats>;
  /** columns × k. The largest entry of each column is positive. */
  readonly v: DenseMatrix<Floats>;
  /** The size of A·v − σ·u and Aᵀ·u − σ·v, over σ, measured on the result. */
  readonly residuals: number[];
  readonly convergence: Convergence;
}
