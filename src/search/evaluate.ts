import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, LatentError } from "../errors.js";
import type { JobOptions } from "../progress.js";
import { escapeField, unescapeField } from "../text/escapes.js";
import { type Mode, MODES } from "./options.js";
import { rankIds } from "./search.js";

/** For each query's id, the judgement of each document's id. */
export type Judgements = ReadonlyMap<string, ReadonlyMap<string, number>>;

export interface Evaluation extends Readonly<Record<Mode, Measures>> {
  /** The queries that have a relevant document. The measures are means over these. */
  readonly queries: number;
  /** Relevant documents that the index lacks. They count as missed. */
  readonly missingDocuments: number;
}

export function evaluate(
  snapshot: Snapshot,
  queries: readonly { readonly id: string; readonly text: string }[],
  judgements: Judgements,
  { onProgress }: JobOptions = {},
): Evaluation {
  // Judgements that were made elsewhere, or from a run, may have an id with or without its escapes.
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

export interface Measures {
  /** Normalised discounted cumulative gain of the top 10, with the judgement as the gain. */
  readonly ndcg10: number;
  /** Average precision over the top 1,000. */
  readonly map: number;
  readonly recall100: number;
}

export const DEPTH = 1000;

const discounted = (gains: readonly number[]): number =>
  gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** Scores one ranking as trec_eval does. A judgement above 0 is relevant, and there must be one. */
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
