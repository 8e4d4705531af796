// The words that may stand in for a query's: its nearest in the corpus by their word vectors, and the user's synonyms.
import { RANKING } from "../../corpus/scoring/parameters.js";
import type { StandIn } from "../../corpus/words/clauses.js";
import type { IndexReader } from "../../model/reader.js";
import { fold, spelling } from "../../text/folding.js";
import type { Meaning } from "../../thesaurus/thesaurus.js";

/** `stem` is the word's own term, which is no relative. */
export function relatedWordsOf(reader: IndexReader, meaning: Meaning, stem: string): StandIn[] {
  const { weight, zeroAt } = RANKING.relatedWords;
  return meaning.relatives().flatMap(({ term, similarity }) => {
    const id = term === stem ? undefined : reader.findTerm(term);
    return id === undefined
      ? []
      : { terms: [id], similarity, strength: (weight * (similarity - zeroAt)) / (1 - zeroAt) };
  });
}

/** For each term of a query that is in an entry of the user's list, the synonyms of that entry which the index has. */
export function synonymsIn(reader: IndexReader, text: string): Map<string, StandIn[]> {
  const found = new Map<string, StandIn[]>();
  if (reader.synonyms.length === 0) return found;
  const termsOf = (entry: string): string[] => reader.analyser.tokens(entry).map(({ term }) => term);
  const tokens = reader.analyser.tokens(text);
  const query = ` ${tokens.map(({ term }) => term).join(" ")} `;
  // Stemming a long list would take longer than the search, so an entry must first start like a word of the query.
  const startOf = (word: string): string => fold(spelling(word.slice(0, 2)));
  const starts = new Set(
    tokens.flatMap(({ word, term }) => [word, term].flatMap((form) => [startOf(form), startOf(form[0])])),
  );
  for (const [from, to] of reader.synonyms) {
    for (const entry of from.filter((one) => starts.has(startOf(/[\p{L}\p{N}]+/u.exec(one)?.[0] ?? "")))) {
      const terms = termsOf(entry);
      if (!query.includes(` ${terms.join(" ")} `)) continue;
      const standIns = to.flatMap((other) =>
        other === entry ? [] : (standInFor(reader, termsOf(other)) ?? []),
      );
      for (const term of terms) found.set(term, [...(found.get(term) ?? []), ...standIns]);
    }
  }
  return found;
}

/** Undefined if the index lacks one of the terms. Its stop words count too, since days off are not any days. */
function standInFor(reader: IndexReader, terms: readonly string[]): StandIn | undefined {
  const ids = terms.flatMap((term) => reader.findTerm(term) ?? []);
  if (ids.length === 0 || ids.length < terms.length) return undefined;
  const frequencyOf = (id: number): number => reader.term(id)?.documentFrequency ?? 0;
  ids.sort((a, b) => frequencyOf(a) - frequencyOf(b));
  return { terms: ids, similarity: 1, strength: RANKING.relatedWords.synonymWeight };
}
