export { type ErrorCode, LatentError } from "./errors.js";
export type { JobOptions, Progress } from "./progress.js";

export { type IndexedDocument, LatentIndex, type OpenOptions, type SyncReport } from "./api/latent-index.js";
export type { Exportable, ExportOptions, ExportReport } from "./api/export/export.js";
export type { NewDocument } from "./api/indexing/add.js";
export type { Removal } from "./api/indexing/remove.js";
export type { SyncOptions } from "./api/indexing/sync.js";
export type { WriteOptions, WriteReport } from "./api/indexing/write.js";
export type { CheckReport, IndexInfo } from "./api/info.js";
export { readJudgements, readQueries } from "./api/inputs.js";
export type { DocumentMap, MapOptions, MapPoint } from "./api/map/map.js";
export type { Evaluation, Judgements, Query } from "./api/search/evaluate.js";
export type { Explanation, Hit, Metadata } from "./api/search/hits.js";
export type { Suggestion } from "./api/search/query-terms.js";
export type { Ranked, RankOptions, SearchOptions, SearchResult } from "./api/search/search.js";
export type { NeighbourOptions, RelatedOptions, RelatedResult, SimilarResult } from "./api/search/similar.js";
export type { Projection, TermsResult } from "./api/search/terms.js";
export type { Breakdown } from "./api/topics/breakdown.js";
export type { ShareOptions, TopicShares } from "./api/topics/shares.js";
export type { Topic, TopicOptions, TopicsResult, WeightedTerm } from "./api/topics/topics.js";
export type { Mode } from "./query/ranking.js";
export type { Settings } from "./store/state.js";
export type { Weighting } from "./terms/weighting.js";

export type { CsrMatrix } from "./matrix/csr.js";
export type { DenseMatrix } from "./matrix/dense.js";
export type { MatrixInput } from "./matrix/input.js";
export { type Convergence, type Svd, type SvdOptions, truncatedSvd } from "./svd/truncated.js";

export * from "./api/tables/index.js";
