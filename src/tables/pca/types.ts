import type { MatrixOptions } from "../covariance.js";
import type { ImageSize } from "../input/dataset.js";
import type { AnalysisOptions } from "../input/prepare.js";
import type { Columns, InputNotes } from "../model.js";
import type { Rotation } from "../options.js";
import type { Picks, Rule } from "../stats/choose.js";
import type { Classifier } from "../stats/classifiers.js";
import type { Performance } from "../stats/cross-validation.js";
import type { LinearRule } from "../stats/discrimination.js";
import type { Metric } from "../stats/gaussian.js";
import type { Remoteness } from "../stats/remoteness.js";

export interface PcaSettings extends AnalysisOptions, MatrixOptions {
  /** How many components to keep: a number, a share such as "90%", or a rule. Default: "90%", or "parallel" to rotate. */
  readonly dimensions?: Rule;
  /** Analyse correlations, not covariances. Default: true, except for images. */
  readonly scale?: boolean;
  /** Give the scores unit variance. */
  readonly whiten?: boolean;
  /** Rotate the kept components, whose scores then have unit variance. Default none. */
  readonly rotate?: Rotation;
  /** Find outliers robustly, and leave them out of the fit. */
  readonly robust?: boolean;
  /** Add Fisher's discriminant axes for the classes. */
  readonly discriminant?: boolean;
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
  /** The count that parallel analysis nearly picked instead, if it was a close call. */
  readonly borderline?: number;
  readonly image?: ImageSize;
}

/** A fitted PCA, as plain data that survives JSON. */
export interface PcaModel extends Columns {
  readonly kind: "pca";
  readonly version: 1;
  readonly spectrum: PcaSpectrum;
  /** The k components, and then any others that the metric, the classes or a biplot use. Each of those uses the first. */
  readonly axes: readonly (readonly number[])[];
  readonly rotation?: {
    readonly method: Rotation;
    /** The rotated loadings are the plain ones times this. */
    readonly transform: readonly (readonly number[])[];
    readonly correlations: readonly (readonly number[])[];
    readonly variance: readonly number[];
  };
  /** Absent in the model of a covariance matrix, which has no centre and takes no rows. */
  readonly metric?: Metric;
  /** The linear classifier, on the plain scores. */
  readonly classifier?: LinearRule & { readonly classes: readonly string[] };
  /** Fisher's axes, on the plain scores. */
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
  /** A row for each variable: component × √eigenvalue, then rotated. If scaled and not oblique, its correlations with the scores. */
  readonly loadings: readonly (readonly number[])[];
  readonly rotation: Rotation;
  /** Of rotated components: the variance that each explains, its share, and their correlations. */
  readonly rotated?: {
    readonly variance: readonly number[];
    readonly proportion: readonly number[];
    readonly correlations: readonly (readonly number[])[];
  };
  /** After an oblique rotation, each variable's covariances with the scores: correlations, if it was scaled. */
  readonly structure: readonly (readonly number[])[] | null;
  /** The name of each row that has scores, or its number among the rows of data. */
  readonly rows: readonly string[];
  /** Each one's number among the table's rows, which counts those that were left out. */
  readonly rowNumbers: readonly number[];
  readonly labels?: readonly string[];
  readonly scores: readonly (readonly number[])[];
  /** In wide data, a second way to be an outlier. */
  readonly remoteness?: Remoteness;
  readonly mahalanobis?: {
    readonly space: Metric["space"];
    readonly cutoff: number;
    readonly distances: readonly number[];
  };
  /** Farthest first. `index` is the position in `rows`. */
  readonly outliers: readonly { readonly row: string; readonly index: number; readonly distance: number }[];
  /** Squared errors of rebuilding each row from k components, in the analysed (scaled) units. */
  readonly reconstruction?: { readonly errors: readonly number[]; readonly total: number };
  readonly classification?: Record<Classifier, Performance & { readonly components: number }> & {
    readonly classes: readonly string[];
    readonly folds: number;
    /** The accuracy of always naming the largest class. */
    readonly baseline: number;
    /** Whether each classifier chose its `components`. Those given are its choice on all the rows. */
    readonly chosen: boolean;
  };
  readonly discriminant?: {
    /** One array for each axis. A score is its product with the row less the mean, in the data's own units. */
    readonly axes: readonly (readonly number[])[];
    /** Each axis's share of the variance between the classes. */
    readonly proportion: readonly number[];
    readonly scores: readonly (readonly number[])[];
    /** True if the fitted scores would flatter. Each row's then come from axes that were fitted without it. */
    readonly crossValidated: boolean;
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
