import type { IndexReader } from "../../model/reader.js";

/** Every constant of the ranking. docs/how-it-works.md says how they work together, and docs/quality.md how they were chosen. */
export interface RankingParameters {
  /** Up to so many rows, a corpus is small. A larger one knows its own synonyms and its words' worth better than general English does. */
  readonly smallCorpus: number;
  readonly bm25: {
    readonly k1: number;
    /** b in the default mode, and in keyword mode. */
    readonly b: number;
    readonly keywordB: number;
    /** What the title and a heading each add to a word's count, which already includes them once. */
    readonly emphasis: number;
    /** What an alias or a tag counts for, and the bonus for a label that holds the query, beside 1 for a title. */
    readonly labelCount: number;
    readonly labelBonus: number;
  };
  /** The weights of a query's words, beside 1 for an ordinary one. */
  readonly words: {
    readonly stopWord: number;
    /** A stop word that more rows hold than this says too little to be worth reading. */
    readonly stopWordRows: number;
    /** A function word of the corpus's other languages. */
    readonly foreign: number;
    /** A word inside another, and all the parts of a known word together. */
    readonly inside: number;
    readonly parts: number;
    /** What another form with the typed word's stem loses, divided by the root of the query's length. */
    readonly inflectionLoss: number;
    readonly derivationLoss: number;
    /** The rows' worth of the corpus's mean count that a word's own mean count is steadied with. */
    readonly burstinessPrior: number;
    /** In a small corpus, a word weighs (its general rarity / the usual one) to this power. */
    readonly usualRarity: number;
    readonly rarityPower: number;
  };
  /** Soft matching, by which a related word stands in for a word of the query. In a large corpus, only for one that it lacks. */
  readonly relatedWords: {
    /** A relative scores this share of its BM25, times its similarity on a scale from `zeroAt` to 1. */
    readonly weight: number;
    readonly zeroAt: number;
    /** The same share for a synonym from the user's list. */
    readonly synonymWeight: number;
    /** A relative scores at most this share of the lowest score that the typed word gives any row. */
    readonly ceiling: number;
  };
  readonly hybrid: {
    readonly latentShare: number;
    /** The first pass scores only so many of the best keyword matches. */
    readonly firstPass: number;
    /** In a small corpus, so many of its best keep their places. */
    readonly keptTopRows: number;
  };
  /** Rocchio's pseudo-relevance feedback, in the latent space and as query expansion. */
  readonly feedback: {
    readonly rows: number;
    readonly centroidWeight: number;
    readonly terms: number;
    /** The weight of the added terms together, beside 1 for the query's own. */
    readonly termWeight: number;
  };
  /** Each of the best rows takes a share of its score from its nearest among them. */
  readonly smoothing: { readonly rows: number; readonly neighbours: number; readonly share: number };
  /** The likeness of two documents, for `similar`, `related` and `classify`. */
  readonly documentSimilarity: {
    readonly latentShare: number;
    /** In a small corpus, the cosine of mean word vectors takes this much of the latent share. */
    readonly generalShare: number;
    /** In a text of up to so many different words, a stop word counts, with this share of the highest weight. */
    readonly shortText: number;
    readonly stopWord: number;
  };
  readonly relevance: {
    /** A hit is weak below this. */
    readonly weak: number;
    /** What one use of a word earns, beside 1 for very many. */
    readonly firstUse: number;
    /** A relative earns its similarity to this power. */
    readonly relatedWordPower: number;
    /** A long query needs to be covered only for the importance of so many of the rarest words. */
    readonly enoughWords: number;
    /** A passage earns (its words / the usual length) to the power −`lengthExponent` times as much, since a long one holds more by chance. */
    readonly usualLength: number;
    readonly leastLength: number;
    readonly lengthExponent: number;
    /** What the cosine in a latent space of the usual size earns. */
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
    leastLength: 8,
    lengthExponent: 0.2,
    latent: 0.6,
  },
};

export function isSmall({ state }: IndexReader): boolean {
  return state.liveRows <= RANKING.smallCorpus;
}
