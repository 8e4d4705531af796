// The ranked hits of one query, computed lazily. Only the hits that are asked for are ranked, and counting
// them needs almost no ranking.
import type { ScoredPassage, MatchedRow } from "../corpus/hits/hits.js";
import { type IndexReader, rowsOfSameDocument } from "../model/reader.js";
import type { Constraints } from "./constraints.js";
import { type RowFilter, rankedAmong, rankedRows, type Ranking } from "./ranking/modes.js";
import type { RelevanceScorer } from "./relevance.js";

/** A query that has been parsed and scored, from which hits can be listed and counted. */
export interface Search {
  readonly reader: IndexReader;
  readonly ranking: Ranking;
  /**
   * Returns the query's relevance scorer. `only` may list the passages that it will be asked about, to save
   * work.
   */
  readonly judge: (only?: readonly number[]) => Pick<RelevanceScorer, "of" | "rowsReaching">;
  /** Returns true if a passage's document passes the filter and `constraints.mayMatch`. */
  readonly allows: RowFilter["allows"];
  /** The query's required words and phrases and its exclusions, if it has any. */
  readonly constraints: Constraints | undefined;
  /** The maximum number of hits from one document. */
  readonly passages: number;
}

/** The hits of a search that reach a minimum relevance. */
export class HitList {
  readonly #search: Search;
  readonly #minRelevance: number;
  #relevant: ReadonlySet<number> | undefined;

  constructor(search: Search, minRelevance: number) {
    this.#search = search;
    this.#minRelevance = minRelevance;
  }

  /**
   * Returns the first `count` hits. `documents` restricts them to some documents, each given by its first
   * row.
   */
  first(count: number, documents?: readonly number[]): ScoredPassage[] {
    const hits: ScoredPassage[] = [];
    const candidates = documents ?? (this.#minRelevance > 0 ? this.#candidates() : undefined);
    for (const hit of this.#hits(candidates, count)) {
      hits.push(hit);
      if (hits.length === count) break;
    }
    return hits;
  }

  /**
   * Returns the number of hits in each document that has any, by the document's first row. The minimum
   * relevance must be above 0.
   */
  count(): Map<number, number> {
    const { reader, ranking, constraints } = this.#search;
    const { owners } = reader;
    const single: number[] = [];
    const several: number[] = [];
    for (const row of this.#candidates()) (owners[row + 1] === owners[row] ? several : single).push(row);
    const counts = new Map<number, number>();
    for (const row of rankedAmong(ranking, single))
      if (constraints?.matchingRows(row, ranking.keyword)?.length !== 0) counts.set(row, 1);
    // Only a document's top-ranked passages can be hits, and the relevant passage may not be among them. So
    // the documents that have several passages must be ranked to be counted.
    const firstRows = new Map(several.map((row) => [owners[row], row]));
    for (const { index } of several.length > 0 ? this.#hits(several, several.length) : []) {
      const row = firstRows.get(owners[index]) as number;
      counts.set(row, (counts.get(row) ?? 0) + 1);
    }
    return counts;
  }

  get #relevantRows(): ReadonlySet<number> {
    return (this.#relevant ??= this.#search.judge().rowsReaching(this.#minRelevance));
  }

  /**
   * Returns the first row of each document that `allows` accepts and that has a passage with enough
   * relevance.
   */
  #candidates(): number[] {
    const { reader, allows } = this.#search;
    const { owners } = reader;
    const firstRows: number[] = [];
    let latest = 0;
    for (let row of new Uint32Array([...this.#relevantRows]).sort()) {
      if (owners[row] === latest || !(allows?.(row) ?? true)) continue;
      latest = owners[row];
      while (owners[row - 1] === latest) row--;
      firstRows.push(row);
    }
    return firstRows;
  }

  /**
   * Yields the best passages of each document, in order of rank. If the query requires a phrase, each is
   * replaced by a passage of the same document that contains the phrase.
   */
  *#hits(documents: readonly number[] | undefined, expected: number): Generator<ScoredPassage> {
    const { reader, ranking, constraints, passages, allows } = this.#search;
    const { owners } = reader;
    const relevant = this.#minRelevance > 0 ? this.#relevantRows : undefined;
    // A document leaves this set once it has all its hits, so that its other passages need no exact score.
    const unfinished = documents && new Set(documents.map((row) => owners[row]));
    const admission = unfinished
      ? {
          allows: (row: number): boolean => unfinished.has(owners[row]),
          among: documents.flatMap((row) => rowsOfSameDocument(reader, row)),
        }
      : { allows };
    const seen = new Map<number, { taken: number; phraseRows: MatchedRow[] | undefined }>();
    const swapped = new Map<number, number>();
    for (const { index, score } of rankedRows(ranking, admission, expected)) {
      const document = seen.get(owners[index]) ?? {
        taken: 0,
        phraseRows: constraints?.matchingRows(index, ranking.keyword),
      };
      seen.set(owners[index], document);
      const maxHits = Math.min(passages, document.phraseRows?.length ?? passages);
      if (document.taken + 1 >= maxHits) unfinished?.delete(owners[index]);
      if (document.taken >= maxHits) continue;
      const shown = swapped.get(index) ?? (document.taken === 0 ? ranking.passageToShow(index) : index);
      swapped.set(shown, index);
      // Rounding error can make a cosine slightly greater than 1.
      const hit = { index: shown, score: Math.min(1, score), ...document.phraseRows?.[document.taken] };
      document.taken++;
      if (relevant?.has(hit.index) ?? true) yield hit;
      if (unfinished?.size === 0) return;
    }
  }
}
