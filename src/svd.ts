// The entry point latent-lsa/svd exports only the SVD solver, and so loads no SQLite.
import "./linalg/kernels/node-host.js";

export { type ErrorCode, LatentError } from "./errors.js";
export type { CsrMatrix } from "./linalg/matrix/csr.js";
export type { DenseMatrix } from "./linalg/matrix/dense.js";
export type { Svd, SvdOptions } from "./linalg/svd/options.js";
export { truncatedSvd } from "./linalg/svd/truncated.js";
export type { Progress } from "./progress.js";
