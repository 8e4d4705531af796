import type { Scored } from "./corpus.js";
import type { Documents, Whole } from "./documents.js";
import { mostAlike, poolSize, rarePartners } from "./neighbours.js";
import { Probe } from "./probe.js";
import type { Scanner } from "./scanner.js";
import { topScores } from "./select.js";
import { profileOf } from "./term-profile.js";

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
  scanner.begin();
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
  for (const partner of rarePartners(query.profile.terms, holders))
    if (!candidates.has(partner)) candidates.set(partner, 1);
  for (const document of except) candidates.delete(document);

  const weights = new Map(Array.from(query.profile.terms, (term, at) => [term, query.profile.values[at]]));
  const cosines = Array.from(candidates.keys(), (document) => {
    const { terms, values } = profileOf(corpus, documents.counts(document));
    return values.reduce((sum, value, at) => sum + value * (weights.get(terms[at]) ?? 0), 0);
  });
  const pool = { documents: [...candidates.keys()], rough: [...candidates.values()], cosines };
  return mostAlike(query.vector, pool, limit, (document) => documents.vector(document));
}
