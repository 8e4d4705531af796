// The entry point latent-lsa/tables exports PCA and factor analysis, and loads no SQLite.
import "./linalg/kernels/node-host.js";

export { type ErrorCode, LatentError } from "./errors.js";
export {
  applyFactors,
  type FactorAnalysis,
  factorAnalysis,
  type FactorOptions,
} from "./tables/factors/analysis.js";
export type { FactorModel, FactorResult } from "./tables/factors/types.js";
export { factorAnalysisFile, pcaFile } from "./tables/files.js";
export { loadModel, saveModel } from "./tables/model-file.js";
export { type Pca, pca, type PcaOptions } from "./tables/pca/pca.js";
export { applyPca, reconstructRows } from "./tables/pca/result.js";
export type { PcaModel, PcaResult } from "./tables/pca/types.js";
export { svdFile, type SvdResult } from "./tables/svd-file.js";
