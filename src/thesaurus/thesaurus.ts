/** A word of the corpus that may stand for another. */
export interface RelatedWord {
  readonly term: string;
  /** The cosine of the two words' vectors. */
  readonly similarity: number;
}

export interface Meaning {
  /** How rare the word is in general text, from 0 to `MOST_RARITY`. */
  readonly rarity: number;
  /** The nearest words of the corpus, nearest first. They are found when they are first asked for. */
  readonly relatives: () => readonly RelatedWord[];
}

/** What an index knows of words from outside its corpus. */
export interface Thesaurus {
  /** `form` is a word without its accents, and `stem` is its term. Undefined for a word that has no vector. */
  meaningOf(form: string, stem: string): Meaning | undefined;
}

/** Whether a word is spelt right. An index has this only for a language whose words Latent has a list of. */
export type WordList = (form: string) => boolean;
