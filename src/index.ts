/**
 * For text, start with `LatentIndex.open`. For a table of numbers, start with `pca` or `factorAnalysis`, and for
 * a matrix, with `truncatedSvd`.
 *
 * The package `latent-lsa` exports every class, function and type below. The reference also describes
 * "Supporting types", which it does not export. To name one of those, go through its call, as in
 * `Parameters<LatentIndex["similar"]>[1]`.
 *
 * @packageDocumentation
 */
export * from "./svd.js";
export * from "./tables.js";

export { LatentIndex, type OpenOptions } from "./latent-index.js";
export { buildSite } from "./build-site.js";
export { compare } from "./compare-texts.js";
export { fitOnSpark } from "./build/spark/submit.js";
export { readJudgements, readQueries } from "./sources/inputs.js";

export type { NewDocument } from "./sync/add.js";
export type { WriteReport } from "./sync/update-model.js";
export type { SyncOptions, SyncReport } from "./sync/sync.js";
export type { WriteOptions } from "./sync/write.js";

export type { Filter } from "./corpus/exact-filter.js";
export type { Where } from "./corpus/filter.js";
export type { Hit } from "./corpus/hits/hits.js";
export type { IndexedDocument } from "./corpus/hits/places.js";
export type { DocumentList, ListOptions } from "./corpus/list.js";
export type { Facets } from "./corpus/pages.js";
export type { IndexInfo } from "./model/info.js";
export type { Metadata } from "./model/reader.js";
export type { RelatedResult } from "./neighbours/related.js";
export type { SimilarResult } from "./neighbours/similar.js";
export type { SearchHit, SearchOptions, SearchResult } from "./search/search.js";
export type { Topic, TopicOptions, TopicsResult } from "./topics/types.js";
