import type { IndexReader } from "../../model/reader.js";

/**
 * The tunable constants of ranking. docs/how-it-works.md explains how they work together, and docs/quality.md
 * how they were chosen.
 */
export interface RankingParameters {
  /**
   * The maximum number of passages in a corpus that is treated as small. A larger corpus is a better guide to
   * its own synonyms and word weights than general English is.
   */
  readonly smallCorpus: number;
  readonly bm25: {
    /** BM25's k₁, which sets how quickly the score saturates as the term frequency grows. */
    readonly k1: number;
    /** BM25's b, the strength of length normalisation (from 0 to 1), in hybrid mode. */
    readonly b: number;
    /** BM25's b, the strength of length normalisation, in keyword and semantic mode. */
    readonly keywordB: number;
    /**
     * The amount added to a term's frequency if the term is in the title, and again if it is in a heading.
     * The frequency already includes those occurrences once.
     */
    readonly emphasis: number;
    /**
     * The weight of a word in a document's aliases (other names for it) or tags, where a body word has weight
     * 1.
     */
    readonly labelCount: number;
    /**
     * The bonus for a passage whose labels (headings, aliases, tags and other searched fields) contain the
     * whole query, as a fraction of the best BM25 score. The bonus for a title is at most 1 on this scale.
     */
    readonly labelBonus: number;
  };
  /** The weights of a query's words in BM25, where an ordinary word has weight 1. */
  readonly words: {
    /** The weight of a stop word in a hybrid query that also has other words. */
    readonly stopWord: number;
    /**
     * The maximum document frequency of a stop word that is scored. A commoner one says too little to justify
     * reading its postings.
     */
    readonly stopWordRows: number;
    /**
     * The factor on the weight of a query word whose stem has a global weight of 0, such as a function word
     * of another language in the corpus.
     */
    readonly foreign: number;
    /** The match weight of a word that occurs inside another word, as "invoice" does in "fetchInvoice". */
    readonly inside: number;
    /**
     * The total weight of a query word's parts ("fetch", "invoice") if the index has the whole
     * ("fetchInvoice").
     */
    readonly parts: number;
    /** The match weight that an inflection of the typed word loses, divided by √n in a query of n words. */
    readonly inflectionLoss: number;
    /**
     * The match weight lost by a word that shares the typed word's stem but is not an inflection of it,
     * divided by √n in a query of n words.
     */
    readonly derivationLoss: number;
    /**
     * The strength, in passages, of the prior that smooths a term's burstiness (its mean frequency in the
     * passages that contain it) toward the mean of all terms.
     */
    readonly burstinessPrior: number;
    /**
     * The rarity (idf in general text) of an ordinary word. In a small corpus, a query word is weighted by
     * its specificity, (its rarity / `usualRarity`) ^ `rarityPower`.
     */
    readonly usualRarity: number;
    /** The exponent in a word's specificity: see `usualRarity`. */
    readonly rarityPower: number;
  };
  /**
   * The parameters of soft matching, in which a related word matches in place of a query word. In a large
   * corpus, word vectors are used only for query words that the index lacks.
   */
  readonly relatedWords: {
    /** The fraction of its BM25 score that a related word from word vectors gets at a similarity of 1. */
    readonly weight: number;
    /**
     * The similarity at which a related word scores 0. The score rises linearly from there to a similarity of
     * 1.
     */
    readonly zeroAt: number;
    /** The fraction of its BM25 score that a synonym from the user's list gets. */
    readonly synonymWeight: number;
    /**
     * The cap on a related word's score, as a fraction of the lowest score that the typed word gives any
     * passage.
     */
    readonly ceiling: number;
  };
  /** The parameters of hybrid mode, which blends latent similarity with the keyword score. */
  readonly hybrid: {
    /** The weight of latent similarity in the hybrid score. The normalised keyword score has the rest. */
    readonly latentShare: number;
    /**
     * The number of top keyword matches that get a hybrid score in the first pass, which chooses passages for
     * feedback.
     */
    readonly firstPass: number;
    /** In a small corpus, the number of top passages of the first pass that keep their ranks after feedback. */
    readonly keptTopRows: number;
  };
  /**
   * The parameters of Rocchio pseudo-relevance feedback, which moves the query vector toward the top passages
   * of a first pass, and of query expansion, which adds terms from those passages.
   */
  readonly feedback: {
    /** The number of top passages of the first pass that are assumed to be relevant. */
    readonly rows: number;
    /**
     * The weight of the feedback passages' unit centroid (Rocchio's β), where the unit query vector has
     * weight 1.
     */
    readonly centroidWeight: number;
    /** The number of terms that query expansion adds. */
    readonly terms: number;
    /** The total weight of the expansion terms, where the query's own words have a total weight of 1. */
    readonly termWeight: number;
  };
  /**
   * The parameters of score smoothing: each of the top `rows` passages takes the fraction `share` of its
   * score from its `neighbours` most similar passages among them.
   */
  readonly smoothing: { readonly rows: number; readonly neighbours: number; readonly share: number };
  /**
   * The parameters of document similarity, the blend of latent similarity and term cosine that `similar`,
   * `related` and `classify` use.
   */
  readonly documentSimilarity: {
    /** The weight of latent similarity in document similarity. The term cosine has the rest. */
    readonly latentShare: number;
    /**
     * In a small corpus, the weight that is moved from latent similarity to the cosine of the mean word
     * vectors.
     */
    readonly generalShare: number;
    /** The maximum number of distinct weighted terms in a short text, which is compared by its stop words too. */
    readonly shortText: number;
    /** The global weight of a stop word in a short text, as a fraction of the weight of the rarest term. */
    readonly stopWord: number;
  };
  /**
   * The parameters of relevance, which measures how much of the query a passage covers: see
   * search/relevance.ts.
   */
  readonly relevance: {
    /** The relevance below which a hit is marked `weak`, and is left out of a search's `total`. */
    readonly weak: number;
    /**
     * The credit (the fraction of a query word that counts as covered) for one occurrence in a passage. The
     * credit approaches 1 with more occurrences.
     */
    readonly firstUse: number;
    /**
     * The exponent p in the factor similarity ^ p, which reduces the credit for a related word of a query
     * word.
     */
    readonly relatedWordPower: number;
    /**
     * The number of words of the highest idf that fully cover any query. It caps the total weight of a
     * query's words, so that a long query need not match in full.
     */
    readonly enoughWords: number;
    /**
     * The passage length, in words, at which coverage is not scaled. Coverage is multiplied by (length /
     * `usualLength`) ^ −`lengthExponent`, since a long passage contains more query words by chance.
     */
    readonly usualLength: number;
    /** The length, in words, that a shorter passage is taken to have in the formula of `usualLength`. */
    readonly minLength: number;
    /** The strength of the length normalisation of coverage: see `usualLength`. */
    readonly lengthExponent: number;
    /**
     * The relevance that a latent cosine of 1 gives in hybrid mode. It is reduced in proportion if the model
     * has fewer than `MAX_DEFAULT_DIMENSIONS` dimensions.
     */
    readonly latent: number;
  };
}

export const RANKING: RankingParameters = {
  smallCorpus: 1000,
  bm25: { k1: 1.2, b: 0.6, keywordB: 0.75, emphasis: 1, labelCount: 2, labelBonus: 0.5 },
  words: {
    stopWord: 0.4,
    stopWordRows: 1000,
    foreign: 0.2,
    inside: 0.5,
    parts: 0.2,
    inflectionLoss: 0.1,
    derivationLoss: 0.8,
    burstinessPrior: 3,
    usualRarity: 6,
    rarityPower: 0.7,
  },
  relatedWords: { weight: 0.7, zeroAt: 0.2, synonymWeight: 0.9, ceiling: 0.95 },
  hybrid: { latentShare: 0.3, firstPass: 50, keptTopRows: 10 },
  feedback: { rows: 5, centroidWeight: 2, terms: 20, termWeight: 1 / 3 },
  smoothing: { rows: 100, neighbours: 10, share: 0.3 },
  documentSimilarity: { latentShare: 0.5, generalShare: 0.3, shortText: 8, stopWord: 0.25 },
  relevance: {
    weak: 0.28,
    firstUse: 0.7,
    relatedWordPower: 3,
    enoughWords: 3,
    usualLength: 30,
    minLength: 8,
    lengthExponent: 0.2,
    latent: 0.6,
  },
};

/** Returns true if the corpus has so few passages that ranking also relies on pretrained word vectors. */
export function isSmall({ state }: IndexReader): boolean {
  return state.liveRows <= RANKING.smallCorpus;
}
