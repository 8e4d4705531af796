import type { MatrixOptions } from "../covariance.js";
import type { AnalysisOptions } from "../input/prepare.js";
import type { Columns, InputNotes } from "../model.js";
import type { Method, Rotation } from "../options.js";
import type { ParallelAnalysis } from "../stats/parallel.js";
import type { ChiSquareTest } from "./adequacy.js";
import type { Fit } from "./fit.js";

/** The settings of a factor analysis, shared by `factorAnalysis` and `factorAnalysisFile`. */
export interface FactorSettings extends AnalysisOptions, MatrixOptions {
  /**
   * The number of factors to extract. Default: "parallel", the number that parallel analysis suggests, but at
   * least 1 and no more than the variables can identify.
   */
  readonly factors?: number | "parallel";
  /**
   * The extraction method: "minres" (minimum residual), "ml" (maximum likelihood) or "pa" (iterated principal
   * axis). Default: "minres".
   */
  readonly method?: Method;
  /**
   * The rotation: "oblimin" or "promax", which let the factors correlate, "varimax", which does not, or
   * "none". Default: "oblimin".
   */
  readonly rotate?: Rotation;
}

/** The estimates and tests of a factor analysis, without the scores of its rows. */
export interface FactorSummary {
  /** The names of the analysed variables. */
  readonly variables: readonly string[];
  /** The number of rows in the fit. Null for a correlation matrix whose sample size was not given. */
  readonly observations: number | null;
  /** The number of factors. */
  readonly k: number;
  /** The extraction method that was used. */
  readonly method: Method;
  /** The rotation that was applied. It is "none" if there is only one factor. */
  readonly rotation: Rotation;
  /** The pattern matrix, with a row for each variable and a column for each factor. */
  readonly loadings: readonly (readonly number[])[];
  /** The share of each variable's variance that the factors explain. It can exceed 1 in a Heywood case. */
  readonly communalities: readonly number[];
  /** The share of each variable's variance that the factors do not explain, from 0.005 to 1. */
  readonly uniquenesses: readonly number[];
  /** The k × k correlation matrix of the factors. It is the identity unless the rotation is oblique. */
  readonly factorCorrelations: readonly (readonly number[])[];
  /** The variance that each factor explains, where each standardised variable has a variance of 1. */
  readonly variance: readonly number[];
  /** Each factor's share of the total variance, from 0 to 1. */
  readonly proportion: readonly number[];
  /**
   * The Kaiser–Meyer–Olkin (KMO) measure of sampling adequacy, from 0 to 1. A value under 0.5 is too low for
   * reliable factors.
   */
  readonly kmo: number;
  /** The Kaiser–Meyer–Olkin measure of sampling adequacy for each variable, from 0 to 1. */
  readonly kmoByVariable: readonly number[];
  /**
   * Bartlett's test of sphericity, whose null hypothesis is that the variables are uncorrelated. Null if the
   * sample size is unknown.
   */
  readonly bartlett: ChiSquareTest | null;
  /**
   * The likelihood-ratio test whose null hypothesis is that k factors are sufficient. Null unless the method
   * is "ml" and the sample size is known.
   */
  readonly mlTest: ChiSquareTest | null;
  /** The fit indices RMSR, RMSEA, TLI and BIC. A model that was loaded from a file may lack them. */
  readonly fit?: Fit;
  /**
   * The outcome of parallel analysis, which runs even if `factors` is a number. Null if the sample size is
   * unknown.
   */
  readonly parallel: ParallelAnalysis | null;
  /** The names of the Heywood cases: variables whose uniqueness was clamped at its lower bound of 0.005. */
  readonly heywood: readonly string[];
}

/** A fitted factor model. It is plain data, and can be serialised as JSON. */
export interface FactorModel extends Columns {
  /** Identifies the model as a factor model. */
  readonly kind: "fa";
  /** The version of the model format. `loadModel` rejects any other version. */
  readonly version: 1;
  /** The loadings, tests and other estimates of the fit. */
  readonly summary: FactorSummary;
  /**
   * The regression weights that turn a standardised row into factor scores, with a row for each factor.
   * Absent if the model was fitted to a correlation matrix: such a model cannot be applied to rows.
   */
  readonly weights?: readonly (readonly number[])[];
}

/** The result of fitting a factor analysis, or of applying a fitted factor model to new rows. */
export interface FactorResult extends FactorSummary, InputNotes {
  /** The structure matrix: each variable's correlations with the factors. Null unless the rotation is oblique. */
  readonly structure: readonly (readonly number[])[] | null;
  /** The name of each scored row. If the rows have no names, their row numbers are used. */
  readonly rows: readonly string[];
  /** The position of each scored row in the input data, from 1. Rows that were left out are counted. */
  readonly rowNumbers: readonly number[];
  /** The group label of each scored row, if labels were given. */
  readonly labels?: readonly string[];
  /** The k factor scores of each row, by Thurstone's regression method. Empty for a correlation matrix. */
  readonly scores: readonly (readonly number[])[];
}
