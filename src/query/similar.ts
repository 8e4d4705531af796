import type { Scored } from "./corpus.js";
import { addRarePartners, type Documents, poolSize, type Whole } from "./neighbours.js";
import { Probe } from "./resolutions.js";
import type { Scanner } from "./scanner.js";
import { topScores } from "./select.js";

/** The documents most like one text, apart from those in `except`. `frequency` is the rows that hold a term. */
export function findSimilar(
  documents: Documents,
  scanner: Scanner,
  query: Whole,
  {
    limit,
    except,
    frequency,
  }: { limit: number; except: readonly number[]; frequency: (term: number) => number },
): Scored[] {
  const { corpus, firstRows, endRows, ofRow } = documents;
  const probe = new Probe(query.vector);
  const rows = scanner.scan(probe);
  const rough = new Float32Array(documents.count).map((_, document) =>
    endRows[document] === firstRows[document] + 1
      ? rows[firstRows[document]]
      : probe.similarity(documents.vector(document)),
  );
  const candidates = new Map(
    topScores(rough, poolSize(limit) + except.length, 0).map(({ index, score }) => [index, score]),
  );
  const own = new Map<number, number>();
  for (const document of except) {
    for (let row = firstRows[document]; row < endRows[document]; row++) {
      for (const term of corpus.counts(row).indices) own.set(term, (own.get(term) ?? 0) + 1);
    }
  }
  const holders = {
    count: (term: number): number => frequency(term) - (own.get(term) ?? 0),
    of: (term: number): number[] => [...new Set(corpus.postings(term).indices.map((row) => ofRow[row]))],
  };
  addRarePartners(query.profile, holders, 0, candidates);
  for (const document of except) candidates.delete(document);
  return documents.best(query, candidates, limit, (document) => documents.whole(document));
}
