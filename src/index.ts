import "./linalg/kernels/node-host.js";

export { type ErrorCode, LatentError } from "./errors.js";
export type { JobOptions, Progress } from "./progress.js";

export { LatentIndex, type OpenOptions } from "./latent-index.js";
export type { Exportable, ExportOptions, ExportReport } from "./export/export.js";
export type { ClassifyOptions } from "./export/predictions.js";
export type { SiteOptions, SiteReport } from "./site/writer/site.js";
export type { SourceChanges } from "./sync/survey.js";
export type { NewDocument } from "./sync/add.js";
export type { Removal } from "./sync/remove.js";
export type { SyncOptions, SyncReport } from "./sync/sync.js";
export type { WatchOptions } from "./sync/watch.js";
export type { WriteReport } from "./sync/settle.js";
export type { BorrowOptions, WriteOptions } from "./sync/write.js";
export type { CheckReport, IndexInfo } from "./model/info.js";
export { readJudgements, readQueries } from "./sources/inputs.js";
export type { DocumentMap, MapOptions, MapPoint } from "./topics/map/map.js";
export type { Evaluation, Judgements } from "./search/evaluate.js";
export type { Query } from "./sources/queries.js";
export type { Explanation, Hit } from "./corpus/hits/hits.js";
export type { FieldValue, ValueOptions } from "./corpus/field-values.js";
export type { IndexedDocument, Place, ShowOptions } from "./corpus/hits/places.js";
export type { Metadata } from "./model/reader.js";
export type { Where } from "./corpus/filter.js";
export type { EmptyFilter } from "./corpus/conditions.js";
export type { Correction } from "./search/query/query.js";
export type { Suggestion } from "./corpus/words/spelling.js";
export type { RankOptions, SearchHit, SearchOptions, SearchResult } from "./search/search.js";
export type { Ranked } from "./corpus/top-k.js";
export type { NarrowOptions, NeighbourOptions } from "./corpus/options.js";
export type { DuplicateGroups, Neighbour, RelatedOptions, RelatedResult } from "./neighbours/related.js";
export type { SimilarOptions, SimilarResult } from "./neighbours/similar.js";
export type { Projection, TermsResult } from "./neighbours/terms.js";
export type { Breakdown } from "./topics/breakdown.js";
export type { FitOptions, FitOptions as ShareOptions } from "./topics/documents.js";
export type { GroupTerms } from "./topics/keyness.js";
export type { WeightedTerm } from "./topics/labels.js";
export type { Topic, TopicComparison, TopicOptions, TopicShares, TopicsResult } from "./topics/types.js";
export type { TopicDocument } from "./topics/typical.js";
export type { Classification, Prediction } from "./predict/classify.js";
export type { Mode } from "./search/options.js";
export type { Settings } from "./model/settings.js";
export type { Weighting } from "./terms/weighting.js";

export type { SparkOptions, SparkReport } from "./build/spark/job.js";
export { fitOnSpark } from "./build/spark/submit.js";

export type { CsrMatrix } from "./linalg/matrix/csr.js";
export type { DenseMatrix } from "./linalg/matrix/dense.js";
export type { MatrixInput } from "./linalg/matrix/operator.js";
export { type Convergence, type Svd, type SvdOptions } from "./linalg/svd/options.js";
export { truncatedSvd } from "./linalg/svd/truncated.js";

export * from "./tables/index.js";
