import type { ImageSize, SetAside } from "../../sources/numeric/dataset.js";
import type { MatrixOptions } from "../covariance.js";
import type { AnalysisOptions } from "../input.js";
import type { Picks, Rule } from "../stats/choose.js";
import type { CrossValidation } from "../stats/cross-validation.js";
import type { LinearRule } from "../stats/discrimination.js";
import type { Metric } from "../stats/gaussian.js";

export interface PcaSettings extends AnalysisOptions, MatrixOptions {
  /** How many components to keep: a number, a share such as "90%" (the default), or a rule. */
  readonly dimensions?: Rule;
  /** Analyse correlations, not covariances. Default: true, except for images. */
  readonly scale?: boolean;
  /** Give the scores unit variance. */
  readonly whiten?: boolean;
  /** Find outliers robustly, and leave them out of the fit. */
  readonly robust?: boolean;
  /** Add Fisher's discriminant axes for the classes. */
  readonly discriminant?: boolean;
}

/** What was done with the input. */
export interface InputNotes {
  readonly setAside: readonly SetAside[];
  readonly missing: { readonly cells: number; readonly rowsDropped: number };
  readonly warnings: readonly string[];
}

export interface PcaSpectrum {
  /** The rows in the fit; null for a covariance matrix of unknown origin. */
  readonly observations: number | null;
  readonly k: number;
  readonly scaled: boolean;
  readonly whitened: boolean;
  readonly robust: boolean;
  /** All of them if `complete`, else the leading ones. */
  readonly eigenvalues: readonly number[];
  readonly complete: boolean;
  readonly totalVariance: number;
  /** What each rule would pick. `proportion` is the pick that reaches `share` of the variance. */
  readonly rules: Picks & { readonly share: number };
  /** The eigenvalues that parallel analysis expects noise to stay below. */
  readonly noise?: readonly number[];
  readonly image?: ImageSize;
}

/** A fitted PCA, as plain data that survives JSON. */
export interface PcaModel {
  readonly kind: "pca";
  readonly version: 1;
  readonly spectrum: PcaSpectrum;
  /** Every input column. One that was constant under scaling has the scale 0, and is not analysed. */
  readonly variables: readonly string[];
  readonly centre: readonly number[];
  readonly scale: readonly number[];
  /** The k components, and then any others that `metric` uses. */
  readonly axes: readonly (readonly number[])[];
  /** Absent in the model of a covariance matrix, which has no centre and takes no rows. */
  readonly metric?: Metric;
  /** The linear classifier, on the k scores. */
  readonly classifier?: LinearRule & { readonly classes: readonly string[] };
  /** Fisher's axes, on the scores of all of `axes`. */
  readonly fisher?: { readonly axes: readonly (readonly number[])[]; readonly proportion: readonly number[] };
  /** The fitted images, among which a new one finds its nearest match. */
  readonly gallery?: {
    readonly rows: readonly string[];
    readonly labels?: readonly string[];
    readonly scores: readonly (readonly number[])[];
  };
}

export interface PcaResult extends PcaSpectrum, InputNotes {
  /** The analysed variables. */
  readonly variables: readonly string[];
  /** Each eigenvalue's share of the whole variance, and their running sum. */
  readonly proportion: readonly number[];
  readonly cumulative: readonly number[];
  /** k unit vectors, each with an entry for each variable. */
  readonly components: readonly (readonly number[])[];
  /** A row for each variable: component × √eigenvalue. If scaled, its correlations with the scores. */
  readonly loadings: readonly (readonly number[])[];
  /** The name of each row that has scores, or its number among the rows of data. */
  readonly rows: readonly string[];
  readonly labels?: readonly string[];
  readonly scores: readonly (readonly number[])[];
  readonly mahalanobis?: {
    readonly space: Metric["space"];
    readonly cutoff: number;
    readonly distances: readonly number[];
  };
  /** Farthest first. `index` is the position in `rows`. */
  readonly outliers: readonly { readonly row: string; readonly index: number; readonly distance: number }[];
  /** Squared errors of rebuilding each row from k components, in the analysed (scaled) units. */
  readonly reconstruction?: { readonly errors: readonly number[]; readonly total: number };
  readonly classification?: CrossValidation & { readonly classes: readonly string[] };
  readonly discriminant?: {
    /** One array for each axis. A score is its product with the row less the mean, in the data's own units. */
    readonly axes: readonly (readonly number[])[];
    /** Each axis's share of the variance between the classes. */
    readonly proportion: readonly number[];
    readonly scores: readonly (readonly number[])[];
  };
  /** From a saved model that has classes: the likeliest class of each row. */
  readonly predicted?: readonly string[];
  /** From a saved model of images: the nearest fitted image to each new one. */
  readonly matches?: readonly {
    readonly row: string;
    readonly match: string;
    readonly label?: string;
    readonly distance: number;
  }[];
}
