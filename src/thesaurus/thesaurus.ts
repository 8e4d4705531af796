/** A term of the corpus that may match in place of a query word, such as "physician" for "doctor". */
export interface RelatedWord {
  readonly term: string;
  /** The cosine between the vectors of this term and the query word. */
  readonly similarity: number;
}

/** A word's rarity and related words, according to the word vectors. */
export interface Meaning {
  /** The word's inverse document frequency in general text, from 0 to `MAX_RARITY`. */
  readonly rarity: number;
  /** Returns the related words in the corpus, nearest first. They are computed on the first call. */
  readonly relatedWords: () => readonly RelatedWord[];
}

/** A source of knowledge about words that comes from outside the corpus, by way of word vectors. */
export interface Thesaurus {
  /**
   * Looks up a word by its `form` (lower case, without accents) or its `stem`. Returns undefined if the word
   * has no vector.
   */
  meaningOf(form: string, stem: string): Meaning | undefined;
}

/** Tests whether a lower-case, unaccented word is correctly spelt. Latent has a word list only for English. */
export type WordList = (form: string) => boolean;
