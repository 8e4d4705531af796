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

/** The settings of a principal component analysis, shared by `pca` and `pcaFile`. */
export interface PcaSettings extends AnalysisOptions, MatrixOptions {
  /**
   * The number of components to retain: a count, a share of the variance such as "90%", or one of the rules
   * "kaiser", "elbow" and "parallel". Default: "90%", or "parallel" if the components are rotated.
   */
  readonly dimensions?: Rule;
  /**
   * If true, each variable is scaled to unit variance, so that correlations are analysed instead of
   * covariances. Default: true, except for images.
   */
  readonly scale?: boolean;
  /** If true, the scores on each component are scaled to unit variance. Default: false. */
  readonly whiten?: boolean;
  /** The rotation to apply to the retained components. Rotated scores have unit variance. Default: "none". */
  readonly rotate?: Rotation;
  /**
   * If true, outliers are detected by the minimum covariance determinant and left out of the fit. They still
   * get scores. This needs at least 8 rows. Default: false.
   */
  readonly robust?: boolean;
  /** If true, the result includes Fisher's linear discriminant axes for the rows' classes. Default: false. */
  readonly discriminant?: boolean;
}

/** The eigenvalues of a PCA, the number of components that it retained, and the settings that it used. */
export interface PcaSpectrum {
  /**
   * The number of rows in the fit, after incomplete rows and any outliers of a robust fit were left out. Null
   * for a covariance matrix whose sample size was not given.
   */
  readonly observations: number | null;
  /** The number of retained components. */
  readonly k: number;
  /** True if the variables were scaled to unit variance, so that correlations were analysed. */
  readonly scaled: boolean;
  /** True if the scores have unit variance, because they were whitened or rotated. */
  readonly whitened: boolean;
  /** True if the fit was robust, so that any outliers were left out of it. */
  readonly robust: boolean;
  /**
   * The variance along each component, in descending order. If `complete` is false, only the leading
   * eigenvalues are included.
   */
  readonly eigenvalues: readonly number[];
  /** True if all the eigenvalues were computed. For large data, only the leading ones are. */
  readonly complete: boolean;
  /** The sum of the analysed variables' variances, which equals the sum of all the eigenvalues. */
  readonly totalVariance: number;
  /** The number of components that each retention rule would keep. */
  readonly rules: Picks & {
    /** The target share of the variance for `proportion`: the one given in `dimensions`, or else 0.9. */
    readonly share: number;
  };
  /**
   * The thresholds of parallel analysis: the 95th percentile of each eigenvalue in uncorrelated random data.
   * Absent if parallel analysis was not run.
   */
  readonly noise?: readonly number[];
  /** The number of components that parallel analysis nearly chose. Absent unless the decision was close. */
  readonly borderline?: number;
  /** The size of the images, if each row is an image. */
  readonly image?: ImageSize;
}

/** A fitted PCA model. It is plain data, and can be serialised as JSON. */
export interface PcaModel extends Columns {
  /** Identifies the model as a PCA model. */
  readonly kind: "pca";
  /** The version of the model format. `loadModel` rejects any other version. */
  readonly version: 1;
  /** The eigenvalues, the number of retained components and the settings of the fit. */
  readonly spectrum: PcaSpectrum;
  /**
   * The principal axes, as unit vectors with an entry for each column. The k retained components come first.
   * They are followed by any further ones that `metric`, `classifier`, `fisher` or a biplot needs, each of
   * which uses a prefix of this list.
   */
  readonly axes: readonly (readonly number[])[];
  /** The rotation of the retained components. Absent if they were not rotated. */
  readonly rotation?: {
    /** The rotation that was applied: "varimax", "oblimin" or "promax". */
    readonly method: Rotation;
    /** The k × k matrix T such that rotated loadings = unrotated loadings × T. */
    readonly transform: readonly (readonly number[])[];
    /** The k × k correlation matrix of the rotated components. */
    readonly correlations: readonly (readonly number[])[];
    /** The variance that each rotated component explains. */
    readonly variance: readonly number[];
  };
  /**
   * The variances and outlier cutoffs for Mahalanobis distances. Absent if the model was fitted to a
   * covariance matrix: such a model has no means, and cannot be applied to rows.
   */
  readonly metric?: Metric;
  /**
   * The linear discriminant classifier, which takes component scores that are neither whitened nor rotated.
   * Present if the model was fitted with classes.
   */
  readonly classifier?: LinearRule & {
    /** The class names, in the order of `weights` and `offsets`. */
    readonly classes: readonly string[];
  };
  /** Fisher's linear discriminant axes. Present if the model was fitted with `discriminant`. */
  readonly fisher?: {
    /** The discriminant axes, as weights on the leading component scores, before whitening or rotation. */
    readonly axes: readonly (readonly number[])[];
    /** Each discriminant axis's share of the between-class variance, from 0 to 1. */
    readonly proportion: readonly number[];
  };
  /** The images on which the model was fitted, in which a new image's nearest neighbour is looked up. */
  readonly gallery?: {
    /** The file name of each image, relative to the input folder. */
    readonly rows: readonly string[];
    /** The label of each image, which is the name of its subfolder. */
    readonly labels?: readonly string[];
    /** The k component scores of each image, neither whitened nor rotated. */
    readonly scores: readonly (readonly number[])[];
  };
}

/** The result of fitting a PCA, or of applying a fitted PCA model to new rows. */
export interface PcaResult extends PcaSpectrum, InputNotes {
  /** The names of the analysed variables. */
  readonly variables: readonly string[];
  /** Each eigenvalue's share of the total variance, from 0 to 1. */
  readonly proportion: readonly number[];
  /** The cumulative share of the total variance: the running sum of `proportion`. */
  readonly cumulative: readonly number[];
  /**
   * The k retained eigenvectors, unrotated. Each is a unit vector with an entry for each variable, and its
   * entry of largest magnitude is positive.
   */
  readonly components: readonly (readonly number[])[];
  /**
   * The loadings, with a row for each variable and k columns: eigenvector × √eigenvalue, followed by any
   * rotation. If the data was scaled and the rotation is not oblique, they are the correlations between the
   * variables and the scores.
   */
  readonly loadings: readonly (readonly number[])[];
  /** The rotation that was applied. It is "none" if only one component was retained. */
  readonly rotation: Rotation;
  /** Statistics of the rotated components. Absent if there was no rotation. */
  readonly rotated?: {
    /** The variance that each rotated component explains. */
    readonly variance: readonly number[];
    /** Each rotated component's share of the total variance, from 0 to 1. */
    readonly proportion: readonly number[];
    /** The k × k correlation matrix of the rotated components. */
    readonly correlations: readonly (readonly number[])[];
  };
  /**
   * The structure matrix: each variable's covariances with the scores, or its correlations if the data was
   * scaled. Null unless the rotation is oblique.
   */
  readonly structure: readonly (readonly number[])[] | null;
  /** The name of each scored row. If the rows have no names, their row numbers are used. */
  readonly rows: readonly string[];
  /** The position of each scored row in the input data, from 1. Rows that were left out are counted. */
  readonly rowNumbers: readonly number[];
  /** The group label of each scored row or, if there are no labels, its class. */
  readonly labels?: readonly string[];
  /** The k component scores of each row, after any whitening or rotation. Empty for a covariance matrix. */
  readonly scores: readonly (readonly number[])[];
  /**
   * A second outlier measure: each row's distance from all the other rows. It is computed only during a fit
   * to at least 6 rows, and only if `mahalanobis.space` is "retained".
   */
  readonly remoteness?: Remoteness;
  /** Each row's Mahalanobis distance from the centre of the fit. Absent for a covariance matrix. */
  readonly mahalanobis?: {
    /**
     * The components that the distance uses: "full" for all of them, or "retained" for the first k (the score
     * distance). The latter is used if the rows are too few or only leading components were computed.
     */
    readonly space: Metric["space"];
    /** The distance that a row of multivariate normal data exceeds with probability 0.001. */
    readonly cutoff: number;
    /** The distance of each row, in the order of `rows`. The distances are not squared. */
    readonly distances: readonly number[];
  };
  /**
   * The rows whose distance in `mahalanobis` or `remoteness` exceeds its cutoff, most extreme first. After a
   * robust fit, they are the rows that the fit left out.
   */
  readonly outliers: readonly {
    /** The name of the outlying row. */
    readonly row: string;
    /** The row's index in `rows` and `scores`, from 0. */
    readonly index: number;
    /** The row's Mahalanobis distance. */
    readonly distance: number;
  }[];
  /**
   * The error of reconstructing the rows from the k retained components, in the analysed units (standardised,
   * if the data was scaled). Absent for a covariance matrix.
   */
  readonly reconstruction?: {
    /** Each row's squared reconstruction error: its squared orthogonal distance from the components. */
    readonly errors: readonly number[];
    /** The sum of the squared errors over all rows. */
    readonly total: number;
  };
  /**
   * The cross-validated performance of three Gaussian classifiers on the component scores: `nearestMean`,
   * `linear` (LDA) and `quadratic` (QDA). Present if the fit was given classes.
   */
  readonly classification?: Record<
    Classifier,
    Performance & {
      /** The number of leading components that the classifier uses. */
      readonly components: number;
    }
  > & {
    /** The class names, in the order of the rows and columns of each confusion matrix. */
    readonly classes: readonly string[];
    /** The number of cross-validation folds: 10, or the number of classified rows if that is fewer. */
    readonly folds: number;
    /** The accuracy of always predicting the largest class, from 0 to 1. */
    readonly baseline: number;
    /**
     * True if each classifier chose its number of components by an inner cross-validation, which happens
     * unless `dimensions` is given. Its `components` is then the number that it chose on all the rows.
     */
    readonly chosen: boolean;
  };
  /** Fisher's linear discriminant analysis of the classes. Present if the fit used `discriminant`. */
  readonly discriminant?: {
    /**
     * The discriminant axes, each with a weight for each variable. A row's score is the dot product of the
     * axis with (row − mean), in the data's original units.
     */
    readonly axes: readonly (readonly number[])[];
    /** Each discriminant axis's share of the between-class variance, from 0 to 1. */
    readonly proportion: readonly number[];
    /** The scores of each row on the discriminant axes. */
    readonly scores: readonly (readonly number[])[];
    /**
     * True if the in-sample scores would overstate how well the classes separate. Each classified row's
     * scores then come from axes that were fitted without that row.
     */
    readonly crossValidated: boolean;
  };
  /** The most probable class of each row. Present when a model that was fitted with classes is applied. */
  readonly predicted?: readonly string[];
  /** The nearest fitted image to each new image. Present when a model that was fitted to images is applied. */
  readonly matches?: readonly {
    /** The name of the new image. */
    readonly row: string;
    /** The name of the nearest fitted image. */
    readonly match: string;
    /** The label of the nearest fitted image, if the fitted images had labels. */
    readonly label?: string;
    /** The Euclidean distance between the two images' scores on the k retained components. */
    readonly distance: number;
  }[];
}
