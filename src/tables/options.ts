// The names, allowed values and defaults of the options for PCA, factor analysis and the SVD. The first of
// `MISSING_POLICIES`, `METHODS` and `ROTATIONS` is the default, except that PCA does not rotate by default.
import { JOB_OPTIONS, optionNames } from "../options.js";

export const DEFAULT_RULE = "90%";
export const MISSING_POLICIES = ["drop", "mean", "pairwise"] as const;
/** The SVD solver's tolerance for tables, which are small enough to be decomposed in float64. */
export const TABLE_TOLERANCE = 1e-10;

export const METHODS = ["minres", "ml", "pa"] as const;
/** A method of factor extraction: minimum residual, maximum likelihood or iterated principal axis. */
export type Method = (typeof METHODS)[number];
export const ROTATIONS = ["oblimin", "varimax", "promax", "none"] as const;
/** A rotation of factors or components. Varimax is orthogonal; oblimin and promax are oblique. */
export type Rotation = (typeof ROTATIONS)[number];

export const ANALYSIS_OPTIONS = { ...JOB_OPTIONS, ...optionNames("missing", "seed", "na", "allValues") };
const FIT_OPTIONS = { ...ANALYSIS_OPTIONS, ...optionNames("matrix", "observations", "columns", "exclude") };
export const PCA_OPTIONS = {
  ...FIT_OPTIONS,
  ...optionNames("dimensions", "scale", "whiten", "robust", "discriminant", "rotate"),
};
export const FACTOR_OPTIONS = { ...FIT_OPTIONS, ...optionNames("factors", "method", "rotate") };
export const NAME_OPTIONS = optionNames("variables", "rowNames", "labels", "classes");
