// All the hits of one query, in order. Only those that are asked for are ranked, and counting them ranks next to none.
import type { Found, MatchedRow } from "../corpus/hits/hits.js";
import { type IndexReader, rowsAround } from "../model/reader.js";
import type { Constraints } from "./constraints.js";
import { type Admission, rankedAmong, rankedRows, type Ranking } from "./ranking/modes.js";
import type { Judge } from "./relevance.js";

export interface Search {
  readonly reader: IndexReader;
  readonly ranking: Ranking;
  /** Gives the judge of the rows. It may be told the only ones that it will be asked about. */
  readonly judge: (only?: readonly number[]) => Pick<Judge, "of" | "rowsReaching">;
  /** Whether a row meets the conditions, and may meet the demands. */
  readonly allows: Admission["allows"];
  readonly demands: Constraints | undefined;
  /** The most hits from one document. */
  readonly passages: number;
}

/** The hits of a search whose relevance is at least some figure. */
export class HitList {
  readonly #search: Search;
  readonly #least: number;
  #relevant: ReadonlySet<number> | undefined;

  constructor(search: Search, least: number) {
    this.#search = search;
    this.#least = least;
  }

  /** The first so many, of some documents or of all. A document is named by its first row. */
  first(count: number, documents?: readonly number[]): Found[] {
    const hits: Found[] = [];
    for (const hit of this.#hits(documents ?? (this.#least > 0 ? this.#candidates() : undefined), count))
      if (hits.push(hit) === count) break;
    return hits;
  }

  /** The number of hits of each document that has any, by its first row. The least relevance must be above 0. */
  count(): Map<number, number> {
    const { reader, ranking, demands } = this.#search;
    const { owners } = reader;
    const single: number[] = [];
    const several: number[] = [];
    for (const row of this.#candidates()) (owners[row + 1] === owners[row] ? several : single).push(row);
    const counts = new Map<number, number>();
    for (const row of rankedAmong(ranking, single))
      if (demands?.matchingRows(row, ranking.keyword)?.length !== 0) counts.set(row, 1);
    // Whether a longer document has a relevant hit depends on which of its passages ranks first.
    const firstRows = new Map(several.map((row) => [owners[row], row]));
    for (const { index } of several.length > 0 ? this.#hits(several, several.length) : []) {
      const row = firstRows.get(owners[index]) as number;
      counts.set(row, (counts.get(row) ?? 0) + 1);
    }
    return counts;
  }

  get #relevantRows(): ReadonlySet<number> {
    return (this.#relevant ??= this.#search.judge().rowsReaching(this.#least));
  }

  /** The first rows of the documents that are allowed, and have a passage that is relevant enough. */
  #candidates(): number[] {
    const { reader, allows } = this.#search;
    const { owners } = reader;
    const firstRows: number[] = [];
    let latest = 0;
    for (let row of new Uint32Array([...this.#relevantRows]).sort()) {
      if (owners[row] === latest || !(allows?.(row) ?? true)) continue;
      for (latest = owners[row]; owners[row - 1] === latest;) row--;
      firstRows.push(row);
    }
    return firstRows;
  }

  /** The best passages of each document. With a phrase, a passage that holds it stands in for each. */
  *#hits(documents: readonly number[] | undefined, expected: number): Generator<Found> {
    const { reader, ranking, demands, passages, allows } = this.#search;
    const { owners } = reader;
    const relevant = this.#least > 0 ? this.#relevantRows : undefined;
    // A document leaves this set once it has had its hits, which spares its other rows an exact score.
    const open = documents && new Set(documents.map((row) => owners[row]));
    const admission = open
      ? {
          allows: (row: number): boolean => open.has(owners[row]),
          among: documents.flatMap((row) => rowsAround(reader, row)),
        }
      : { allows };
    const met = new Map<number, { taken: number; holders: MatchedRow[] | undefined }>();
    const swapped = new Map<number, number>();
    for (const { index, score } of rankedRows(ranking, admission, expected)) {
      const document = met.get(owners[index]) ?? {
        taken: 0,
        holders: demands?.matchingRows(index, ranking.keyword),
      };
      met.set(owners[index], document);
      const most = Math.min(passages, document.holders?.length ?? passages);
      if (document.taken + 1 >= most) open?.delete(owners[index]);
      if (document.taken >= most) continue;
      const shown = swapped.get(index) ?? (document.taken === 0 ? ranking.standIn(index) : index);
      swapped.set(shown, index);
      // Rounding can take a cosine just past 1.
      const hit = { index: shown, score: Math.min(1, score), ...document.holders?.[document.taken] };
      document.taken++;
      if (relevant?.has(hit.index) ?? true) yield hit;
      if (open?.size === 0) return;
    }
  }
}
