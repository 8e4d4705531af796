// Finds the related words that may match in place of a query word: its nearest neighbours in the corpus by
// word vector, and the user's synonyms.
import { RANKING } from "../../corpus/scoring/parameters.js";
import type { RelatedTerms } from "../../corpus/words/clauses.js";
import type { IndexReader } from "../../model/reader.js";
import { fold, spelling } from "../../text/folding.js";
import type { Meaning } from "../../thesaurus/thesaurus.js";

/**
 * Returns the index's words that are nearest to a query word by word vector. `stem` is the query word's own
 * term, which is left out.
 */
export function relatedWordsOf(reader: IndexReader, meaning: Meaning, stem: string): RelatedTerms[] {
  const { weight, zeroAt } = RANKING.relatedWords;
  return meaning.relatedWords().flatMap(({ term, similarity }) => {
    const id = term === stem ? undefined : reader.findTerm(term);
    return id === undefined
      ? []
      : { terms: [id], similarity, strength: (weight * (similarity - zeroAt)) / (1 - zeroAt) };
  });
}

/**
 * Finds the entries of the user's synonym list that occur in a query. Returns a map from each term of such an
 * entry to the entry's synonyms that the index has.
 */
export function synonymsIn(reader: IndexReader, text: string): Map<string, RelatedTerms[]> {
  const found = new Map<string, RelatedTerms[]>();
  if (reader.synonyms.length === 0) return found;
  const termsOf = (entry: string): string[] => reader.analyser.tokens(entry).map(({ term }) => term);
  const tokens = reader.analyser.tokens(text);
  const query = ` ${tokens.map(({ term }) => term).join(" ")} `;
  // Stemming a long synonym list would take longer than the search, so only the entries whose first letters
  // match those of a query word are stemmed.
  const startOf = (word: string): string => fold(spelling(word.slice(0, 2)));
  const starts = new Set(
    tokens.flatMap(({ word, term }) => [word, term].flatMap((form) => [startOf(form), startOf(form[0])])),
  );
  for (const [from, to] of reader.synonyms) {
    for (const entry of from.filter((one) => starts.has(startOf(/[\p{L}\p{N}]+/u.exec(one)?.[0] ?? "")))) {
      const terms = termsOf(entry);
      if (!query.includes(` ${terms.join(" ")} `)) continue;
      const synonyms = to.flatMap((other) =>
        other === entry ? [] : (synonymFor(reader, termsOf(other)) ?? []),
      );
      for (const term of terms) found.set(term, [...(found.get(term) ?? []), ...synonyms]);
    }
  }
  return found;
}

/**
 * Returns a synonym's terms as a `RelatedTerms`, or undefined if the index lacks any of them. Stop words are
 * required too, since "days off" must not match "days" alone.
 */
function synonymFor(reader: IndexReader, terms: readonly string[]): RelatedTerms | undefined {
  const ids = terms.flatMap((term) => reader.findTerm(term) ?? []);
  if (ids.length === 0 || ids.length < terms.length) return undefined;
  const frequencyOf = (id: number): number => reader.term(id)?.documentFrequency ?? 0;
  ids.sort((a, b) => frequencyOf(a) - frequencyOf(b));
  return { terms: ids, similarity: 1, strength: RANKING.relatedWords.synonymWeight };
}
