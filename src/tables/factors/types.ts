import type { MatrixOptions } from "../covariance.js";
import type { AnalysisOptions } from "../input/prepare.js";
import type { Columns, InputNotes } from "../model.js";
import type { Method, Rotation } from "../options.js";
import type { ParallelAnalysis } from "../stats/parallel.js";
import type { ChiSquareTest } from "./adequacy.js";
import type { Fit } from "./fit.js";

export interface FactorSettings extends AnalysisOptions, MatrixOptions {
  /** How many factors. Default: as many as parallel analysis finds. */
  readonly factors?: number | "parallel";
  /** Minimum residual (the default), maximum likelihood or principal axis. */
  readonly method?: Method;
  /** Default oblimin. */
  readonly rotate?: Rotation;
}

export interface FactorSummary {
  readonly variables: readonly string[];
  /** The rows in the fit; null for a correlation matrix of unknown origin. */
  readonly observations: number | null;
  readonly k: number;
  readonly method: Method;
  readonly rotation: Rotation;
  /** The pattern matrix, with a row for each variable. */
  readonly loadings: readonly (readonly number[])[];
  readonly communalities: readonly number[];
  readonly uniquenesses: readonly number[];
  /** The identity, unless the rotation is oblique. */
  readonly factorCorrelations: readonly (readonly number[])[];
  /** The variance that each factor explains, and its share of the whole. */
  readonly variance: readonly number[];
  readonly proportion: readonly number[];
  /** The Kaiser–Meyer–Olkin measure of sampling adequacy. */
  readonly kmo: number;
  readonly kmoByVariable: readonly number[];
  /** Tests that the variables are uncorrelated. Null without the number of observations. */
  readonly bartlett: ChiSquareTest | null;
  /** Tests that k factors suffice. Only for maximum likelihood. */
  readonly mlTest: ChiSquareTest | null;
  /** A saved model may lack it. */
  readonly fit?: Fit;
  readonly parallel: ParallelAnalysis | null;
  /** The variables whose uniqueness is held at its floor. */
  readonly heywood: readonly string[];
}

/** A fitted factor analysis, as plain data that survives JSON. */
export interface FactorModel extends Columns {
  readonly kind: "fa";
  readonly version: 1;
  readonly summary: FactorSummary;
  /** A row of regression weights for each factor. Absent in the model of a matrix, which takes no rows. */
  readonly weights?: readonly (readonly number[])[];
}

export interface FactorResult extends FactorSummary, InputNotes {
  /** After an oblique rotation, each variable's correlations with the factors. */
  readonly structure: readonly (readonly number[])[] | null;
  /** The name of each row that has scores, or its number among the rows of data. */
  readonly rows: readonly string[];
  /** Each one's number among the table's rows, which counts those that were left out. */
  readonly rowNumbers: readonly number[];
  readonly labels?: readonly string[];
  /** Regression scores. */
  readonly scores: readonly (readonly number[])[];
}
