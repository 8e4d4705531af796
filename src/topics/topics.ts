import { invalidOption } from "../errors.js";
import { type DenseMatrix, type Floats, row, zeros32 } from "../linalg/matrix/dense.js";
import { mention, worded } from "../mentions.js";
import { checkOptions, optionNames, wholeNumber } from "../options.js";
import type { JobOptions } from "../progress.js";
import { columnOf } from "../search/fields.js";
import { topScores } from "../search/ranking/select.js";
import type { Snapshot } from "../search/snapshot.js";
import { listedTitle } from "../model/reader.js";
import { isReadable, wordOf } from "../terms/term.js";
import { breakDown, type Breakdown } from "./breakdown.js";
import { documentTopics, leadingTermVectors } from "./documents.js";
import { defaultTopicCount } from "./fit.js";

export const DEFAULT_TOPIC_TERMS = 10;
export const DEFAULT_TOPIC_DOCUMENTS = 3;
/** A weight this small is rounding error. */
const NO_WEIGHT = 1e-7;

export interface TopicOptions extends Pick<JobOptions, "threads"> {
  /** Default: by the size of the corpus. At most the index's dimensions. */
  readonly count?: number;
  /** Terms for each topic. Default 10. */
  readonly terms?: number;
  /** Typical documents for each topic. Default 3. */
  readonly documents?: number;
  /** The singular vectors themselves, in place of topics. */
  readonly raw?: boolean;
  /** Adds each document's strongest topic. */
  readonly assign?: boolean;
  /** Adds the topics' spread over this field. */
  readonly by?: string;
}

export interface WeightedTerm {
  readonly term: string;
  readonly weight: number;
}

export interface Topic {
  /** From 1. */
  readonly id: number;
  /** Of the documents that have a topic; for a singular vector, its energy. */
  readonly share: number;
  readonly terms: WeightedTerm[];
  /** For a singular vector: the terms from the most negative weight on. */
  readonly opposite?: WeightedTerm[];
  readonly documents: { readonly id: string; readonly title: string; readonly weight: number }[];
}

export interface TopicsResult {
  readonly topics: Topic[];
  /** The topic is null for a document that has no term of the model. */
  readonly assignments?: { readonly id: string; readonly topic: number | null }[];
  readonly by?: Breakdown;
  readonly warnings: string[];
}

/** The number of topics to make: as asked or by default, and no more than there are dimensions. */
export function topicCount({ reader }: Snapshot, asked: number | undefined): number {
  return Math.min(reader.dimensions, wholeNumber("count", asked ?? defaultTopicCount(reader.state.liveRows)));
}

function column({ rows, columns, values }: DenseMatrix<Floats>, j: number, sign: number = 1): Float32Array {
  return new Float32Array(rows).map((_, i) => sign * values[i * columns + j]);
}

/** The heaviest terms that read as words. */
function heaviestTerms(
  { reader }: Snapshot,
  weights: Float32Array,
  count: number,
  sign: number = 1,
): WeightedTerm[] {
  for (let looked = 2 * count; ; looked *= 4) {
    const top = topScores(weights, looked, NO_WEIGHT);
    const terms = top.flatMap(({ index, score }) => {
      const entry = reader.term(index);
      return entry && isReadable(entry) ? [{ term: wordOf(entry), weight: sign * score }] : [];
    });
    if (terms.length >= count || top.length < looked) return terms.slice(0, count);
  }
}

export function topics(snapshot: Snapshot, options: TopicOptions): TopicsResult {
  const { wholeDocuments, reader } = snapshot;
  const { state } = reader;
  checkOptions(options, optionNames("count", "terms", "documents", "raw", "assign", "by", "threads"));
  const count = topicCount(snapshot, options.count);
  const termCount = wholeNumber("terms", options.terms ?? DEFAULT_TOPIC_TERMS);
  const typical = wholeNumber("documents", options.documents ?? DEFAULT_TOPIC_DOCUMENTS);
  if (options.raw && (options.assign || options.by !== undefined)) {
    throw invalidOption(
      `Singular vectors do not label documents. Leave out ${mention("raw")} to use ${mention("assign")} or ${mention("by")}.`,
    );
  }
  const field = options.by === undefined ? undefined : columnOf(snapshot, options.by, "by");
  const lowered = `The index has ${count} dimensions, so there are ${count} topics. Index with a higher ${mention("dimensions")} for more.`;
  const warnings = count < (options.count ?? 0) && state.documents > 0 ? [worded(lowered)] : [];
  const keys = wholeDocuments.firstRows.map((row) => reader.owners[row]);
  const heaviestDocuments = (weights: Float32Array): Topic["documents"] =>
    topScores(weights, typical, NO_WEIGHT).map(({ index, score }) => {
      const head = reader.head(keys[index]);
      return { id: head.id, title: listedTitle(reader, head), weight: score };
    });

  if (options.raw) {
    const v = leadingTermVectors(snapshot, count);
    const placed = zeros32(wholeDocuments.count, count);
    for (let i = 0; i < wholeDocuments.count; i++)
      placed.values.set(wholeDocuments.vector(i).subarray(0, count), i * count);
    const vectors = state.model.singularValues.slice(0, count).map((sigma, j) => ({
      id: j + 1,
      share: (sigma * sigma) / state.model.squaredNorm,
      terms: heaviestTerms(snapshot, column(v, j), termCount),
      opposite: heaviestTerms(snapshot, column(v, j, -1), termCount, -1),
      documents: heaviestDocuments(column(placed, j)),
    }));
    return { topics: vectors, warnings };
  }

  const { terms, weights, strongest, order, sizes } = documentTopics(snapshot, count, options.threads);
  const assigned = sizes.reduce((sum, size) => sum + size, 0);
  const found = order.map((j, place) => ({
    id: place + 1,
    share: sizes[j] / Math.max(1, assigned),
    terms: heaviestTerms(snapshot, column(terms, j), termCount),
    documents: heaviestDocuments(
      column(weights, j).map((weight, i) => (strongest[i] === j || sizes[j] === 0 ? weight : 0)),
    ),
  }));
  const places = keys.map((key, i) => [key, order.indexOf(strongest[i])] as const);
  const withTopic = places.filter(([, place]) => place >= 0);
  const assignments =
    options.assign && snapshot.ids().map((id, i) => ({ id, topic: places[i][1] + 1 || null }));
  return {
    topics: found,
    ...(assignments && { assignments: assignments.sort((a, b) => (a.id < b.id ? -1 : 1)) }),
    ...(field && { by: breakDown(field, withTopic, count) }),
    warnings,
  };
}

export type ShareOptions = Pick<TopicOptions, "count" | "threads">;

export interface TopicShares {
  /** Largest first, with the ids that `topics` gives. Empty for a document that has no term of the model. */
  readonly topics: { readonly id: number; readonly share: number }[];
}

export function topicShares(snapshot: Snapshot, id: string, options: ShareOptions): TopicShares {
  checkOptions(options, optionNames("count", "threads"));
  const document = snapshot.numberOf(id);
  const { shares, order } = documentTopics(snapshot, topicCount(snapshot, options.count), options.threads);
  const own = row(shares, document);
  const total = own.reduce((sum, share) => sum + share, 0);
  const topics = Array.from(own, (share, j) => ({ id: order.indexOf(j) + 1, share: share / total }));
  return { topics: topics.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share) };
}
