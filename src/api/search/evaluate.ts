import { LatentError } from "../../errors.js";
import { DEPTH, measure, type Measures } from "../../query/measures.js";
import type { Mode } from "../../query/ranking.js";
import type { Snapshot } from "../snapshot.js";
import { rankIds } from "./search.js";

export interface Query {
  readonly id: string;
  readonly text: string;
}

/** For each query's id, the judgement of each document's id. */
export type Judgements = ReadonlyMap<string, ReadonlyMap<string, number>>;

export interface Evaluation extends Readonly<Record<Mode, Measures>> {
  /** The queries that have a relevant document. The measures are means over these. */
  readonly queries: number;
  /** Relevant documents that the index lacks. They count as missed. */
  readonly missingDocuments: number;
}

export function evaluate(snapshot: Snapshot, queries: readonly Query[], judgements: Judgements): Evaluation {
  // A TREC file cannot hold an id with a space, so it may be percent-encoded there.
  const resolve = (id: string): string =>
    snapshot.documents.find(id) || !id.includes("%") ? id : decodeRunId(id);
  const judged = queries.flatMap(({ id, text }) => {
    const relevant = [...(judgements.get(id) ?? [])].filter(([, gain]) => gain > 0);
    return relevant.length > 0
      ? [{ text, gains: new Map(relevant.map(([document, gain]) => [resolve(document), gain])) }]
      : [];
  });
  if (judged.length === 0) {
    throw new LatentError(
      "INVALID_INPUT",
      "No query has a relevant document. Check that the queries and the judgements use the same query ids.",
    );
  }
  const relevant = new Set(judged.flatMap(({ gains }) => [...gains.keys()]));
  const missing = [...relevant].filter((id) => !snapshot.documents.find(id));
  if (missing.length === relevant.size) {
    throw new LatentError(
      "UNKNOWN_ID",
      `The index has none of the judged documents, such as ${JSON.stringify(missing[0])}. Check that both use the same ids.`,
    );
  }
  const meanOf = (mode: Mode): Measures => {
    const all = judged.map(({ text, gains }) =>
      measure(
        rankIds(snapshot, text, { mode, limit: DEPTH }).map(({ id }) => id),
        gains,
      ),
    );
    const mean = (name: keyof Measures): number =>
      all.reduce((sum, measures) => sum + measures[name], 0) / all.length;
    return { ndcg10: mean("ndcg10"), map: mean("map"), recall100: mean("recall100") };
  };
  const modes = { hybrid: meanOf("hybrid"), semantic: meanOf("semantic"), keyword: meanOf("keyword") };
  return { ...modes, queries: judged.length, missingDocuments: missing.length };
}

/** An id as one field of a TREC run. */
export function encodeRunId(id: string): string {
  return id.replace(/[\s\p{Cc}]/gu, encodeURIComponent);
}

function decodeRunId(id: string): string {
  return id.replace(/%(?:20|09)/g, decodeURIComponent);
}
