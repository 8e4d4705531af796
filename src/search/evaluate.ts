import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, LatentError } from "../errors.js";
import type { JobOptions } from "../progress.js";
import { escapeField, unescapeField } from "../text/escapes.js";
import { type Mode, MODES } from "./options.js";
import { rankIds } from "./search.js";

/**
 * Relevance judgements (qrels): a map from each query's id to a map from document ids to relevance grades. A
 * grade above 0 means that the document is relevant.
 */
export type Judgements = ReadonlyMap<string, ReadonlyMap<string, number>>;

/**
 * The result of `evaluate`: the retrieval measures of each search mode, under `hybrid`, `semantic` and
 * `keyword`.
 */
export interface Evaluation extends Readonly<Record<Mode, Measures>> {
  /** The measures of hybrid mode, the default, which blends BM25 with latent similarity. */
  readonly hybrid: Measures;
  /** The measures of semantic mode, which ranks by the cosine in the latent space. */
  readonly semantic: Measures;
  /** The measures of keyword mode, which ranks by BM25. */
  readonly keyword: Measures;
  /** The number of queries that have a relevant document. The measures are means over these queries. */
  readonly queries: number;
  /** The number of relevant documents that the index lacks. They count as not retrieved. */
  readonly missingDocuments: number;
}

/**
 * Runs the judged queries in every mode, and returns the mean retrieval measures. Throws `INVALID_INPUT` if
 * no query has a relevant document, and `UNKNOWN_ID` if the index has none of the relevant documents.
 */
export function evaluate(
  snapshot: Snapshot,
  queries: readonly { readonly id: string; readonly text: string }[],
  judgements: Judgements,
  { onProgress }: JobOptions = {},
): Evaluation {
  // Judgements from another tool or from a TREC run may spell an id with or without its percent escapes.
  const spellings = (id: string): string[] => [id, unescapeField(id), escapeField(id)];
  const resolve = (id: string): string =>
    spellings(id).find((name) => snapshot.reader.findDocument(name)) ?? id;
  const judged = queries.flatMap(({ id, text }) => {
    const [own = []] = spellings(id).flatMap((name) => judgements.get(name) ?? []);
    const relevant = [...own].filter(([, gain]) => gain > 0);
    return relevant.length > 0
      ? [{ text, gains: new Map(relevant.map(([document, gain]) => [resolve(document), gain])) }]
      : [];
  });
  if (judged.length === 0) {
    throw invalidInput(
      "No query has a relevant document. Check that the queries and the judgements use the same query ids.",
    );
  }
  const relevant = new Set(judged.flatMap(({ gains }) => [...gains.keys()]));
  const missing = [...relevant].filter((id) => !snapshot.reader.findDocument(id));
  if (missing.length === relevant.size) {
    throw new LatentError(
      "UNKNOWN_ID",
      `The index has none of the judged documents, such as ${JSON.stringify(missing[0])}. Check that both use the same ids.`,
    );
  }
  let done = 0;
  const meanOf = (mode: Mode): Measures => {
    const ranking = (text: string): string[] => {
      onProgress?.({ phase: "comparing", done: done++, total: MODES.length * judged.length });
      return rankIds(snapshot, text, { mode, limit: DEPTH }).map(({ id }) => id);
    };
    const all = judged.map(({ text, gains }) => measure(ranking(text), gains));
    const mean = (name: keyof Measures): number =>
      all.reduce((sum, measures) => sum + measures[name], 0) / all.length;
    return { ndcg10: mean("ndcg10"), map: mean("map"), recall100: mean("recall100") };
  };
  const modes = { hybrid: meanOf("hybrid"), semantic: meanOf("semantic"), keyword: meanOf("keyword") };
  return { ...modes, queries: judged.length, missingDocuments: missing.length };
}

/** Standard measures of retrieval quality, each from 0 to 1, computed as trec_eval does. */
export interface Measures {
  /** The normalised discounted cumulative gain of the top 10 documents (nDCG@10), with the grade as the gain. */
  readonly ndcg10: number;
  /** The mean average precision (MAP) over the top 1,000 documents. */
  readonly map: number;
  /** The fraction of the relevant documents that are in the top 100 (recall@100). */
  readonly recall100: number;
}

/** The number of documents that are retrieved for each query in an evaluation. */
export const DEPTH = 1000;

const discounted = (gains: readonly number[]): number =>
  gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** Scores one ranking as trec_eval does. A grade above 0 is relevant, and `judged` must have at least one. */
export function measure(ranking: readonly string[], judged: ReadonlyMap<string, number>): Measures {
  const ideal = [...judged.values()].filter((gain) => gain > 0).sort((a, b) => b - a);
  const gains = ranking.slice(0, DEPTH).map((id) => Math.max(0, judged.get(id) ?? 0));
  const ranks = gains.flatMap((gain, rank) => (gain > 0 ? [rank + 1] : []));
  return {
    ndcg10: discounted(gains) / discounted(ideal),
    map: ranks.reduce((sum, rank, found) => sum + (found + 1) / rank, 0) / ideal.length,
    recall100: ranks.filter((rank) => rank <= 100).length / ideal.length,
  };
}
