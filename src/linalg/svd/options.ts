import type { JobOptions } from "../../progress.js";
import type { DenseMatrix, Floats } from "../matrix/dense.js";

export const DEFAULT_TOLERANCE = 1e-3;
export const DEFAULT_SEED = 1;

/** The options of `truncatedSvd`. */
export interface SvdOptions extends JobOptions {
  /**
   * The number of singular triplets to compute (k), a positive integer. Fewer are returned if the rank is
   * lower.
   */
  readonly dimensions: number;
  /**
   * The maximum residual of each triplet, relative to its own singular value. Between 0 and 1. Default 1e-3.
   * A residual may exceed it where float64 can do no better: up to 4.4e-14 of the largest singular value.
   */
  readonly tolerance?: number;
  /** The seed for the solver's random starting vectors, a non-negative integer. Default 1. */
  readonly seed?: number;
  /**
   * The arithmetic to use. With "auto", the default, float32 is tried first if the tolerance is at least 1e-4
   * and the matrix has more than 96 rows and columns. With "double", only float64 is used.
   */
  readonly precision?: "auto" | "double";
  /** Set to false to omit the left singular vectors and save their memory; `u` then has no rows. Default true. */
  readonly leftVectors?: boolean;
}

/** The amount of work that the SVD solver did. */
export interface Effort {
  /**
   * The number of steps, each of which extends the Krylov basis by one block: 16 vectors in float32, 8 in
   * float64.
   */
  steps: number;
  /** The number of times that the Krylov basis was cut back to its best vectors and grown again. */
  restarts: number;
}

/** A record of how an SVD was computed, and how accurate it is. Attempts that failed are not counted. */
export interface Convergence extends Readonly<Effort> {
  /**
   * The algorithm that produced the result: block Lanczos on the Gram matrix, or block Golub–Kahan
   * bidiagonalisation.
   */
  readonly method: "lanczos" | "golub-kahan";
  /** The arithmetic that produced the result: "single" for float32, or "double" for float64. */
  readonly precision: "single" | "double";
  /** The maximum relative residual that was requested. */
  readonly tolerance: number;
  /** The seed of the solver's random starting vectors. */
  readonly seed: number;
  /** The largest residual of any returned triplet, relative to its own singular value. */
  readonly worstResidual: number;
}

/** A truncated singular value decomposition, A ≈ U · diag(singularValues) · Vᵀ, with k triplets. */
export interface Svd {
  /** The k largest singular values, in descending order. Any at or below 1e-10 of the largest are omitted. */
  readonly singularValues: number[];
  /** The left singular vectors, as the columns of a rows × k matrix. Empty if `leftVectors` was false. */
  readonly u: DenseMatrix<Floats>;
  /**
   * The right singular vectors, as the columns of a columns × k matrix. Signs are chosen so that the entry of
   * largest magnitude in each column is positive.
   */
  readonly v: DenseMatrix<Floats>;
  /**
   * The relative residual of each triplet, measured on the result: the norm of A·v − σ·u and Aᵀ·u − σ·v,
   * divided by σ.
   */
  readonly residuals: number[];
  /** The method and precision that produced the result, the work that it took, and the largest residual. */
  readonly convergence: Convergence;
}
