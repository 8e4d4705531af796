export { type ErrorCode, LatentError } from "./errors.js";
export type { JobOptions, Progress } from "./progress.js";

export { type IndexedDocument, LatentIndex, type OpenOptions, type SyncReport } from "./latent-index.js";
export type { Exportable, ExportOptions, ExportReport } from "./export/export.js";
export type { NewDocument } from "./indexing/add.js";
export type { Removal } from "./indexing/remove.js";
export type { SyncOptions } from "./indexing/sync.js";
export type { WriteOptions, WriteReport } from "./indexing/write.js";
export type { CheckReport, IndexInfo } from "./model/info.js";
export { readJudgements, readQueries } from "./sources/inputs.js";
export type { DocumentMap, MapOptions, MapPoint } from "./topics/map/map.js";
export type { Evaluation, Judgements, Query } from "./search/evaluate.js";
export type { Explanation, Hit, Metadata } from "./search/hits.js";
export type { Suggestion } from "./search/query-terms.js";
export type { Ranked, RankOptions, SearchOptions, SearchResult } from "./search/search.js";
export type {
  NeighbourOptions,
  RelatedOptions,
  RelatedResult,
  SimilarResult,
} from "./search/neighbours/similar.js";
export type { Projection, TermsResult } from "./search/neighbours/terms.js";
export type { Breakdown } from "./topics/breakdown.js";
export type { ShareOptions, TopicShares } from "./topics/topics.js";
export type { Topic, TopicOptions, TopicsResult, WeightedTerm } from "./topics/topics.js";
export type { Mode } from "./search/ranking/modes.js";
export type { Settings } from "./model/state.js";
export type { Weighting } from "./terms/weighting.js";

export type { CsrMatrix } from "./linalg/matrix/csr.js";
export type { DenseMatrix } from "./linalg/matrix/dense.js";
export type { MatrixInput } from "./linalg/matrix/input.js";
export { type Convergence, type Svd, type SvdOptions, truncatedSvd } from "./linalg/svd/truncated.js";

export * from "./tables/index.js";
