import type { Breakdown } from "./breakdown.js";
import type { FitOptions } from "./documents.js";
import type { WeightedTerm } from "./labels.js";
import type { TopicDocument } from "./typical.js";

export const DEFAULT_TOPIC_TERMS = 10;
export const DEFAULT_TOPIC_DOCUMENTS = 3;

/** The options of `topics`, which finds the subjects that the documents are about. */
export interface TopicOptions extends FitOptions {
  /** The number of words and phrases to return for each topic. Default 10. */
  readonly terms?: number;
  /** The number of typical documents to return for each topic. Default 3, or all of them with `topic`. */
  readonly documents?: number;
  /** The id of the only topic to return. Its documents are then listed with the most typical first. */
  readonly topic?: number;
  /**
   * If true, returns the singular vectors instead of topics. It cannot be combined with `assign`, `by`,
   * `topic`, `where` or `stability`.
   */
  readonly raw?: boolean;
  /** If true, the result includes `assignments`, which lists each document's strongest topic. */
  readonly assign?: boolean;
  /**
   * The name of a field. The result then includes `by`, the topics' shares for each value of that field. A
   * date field may be followed by a unit: day, week, month, quarter or year, as in "created:month".
   */
  readonly by?: string;
  /** The path of an HTML file to which a report on the topics is also written. */
  readonly report?: string;
  /** If true, each topic includes its `stability`, which takes ten more fits. */
  readonly stability?: boolean;
}

/** A topic, or a singular vector if the option `raw` was set. */
export interface Topic {
  /** The topic's id, counted from 1. It survives changes to the documents only if the index stores the topics. */
  readonly id: number;
  /** The name that the user gave the topic. Only a topic stored in the index by `editTopics` can have one. */
  readonly name?: string;
  /**
   * The topic's share of the documents that have a topic, from 0 to 1. For a singular vector, this is its
   * share of the weighted matrix's squared norm.
   */
  readonly share: number;
  /** The number of documents whose strongest topic this is. Absent for a singular vector. */
  readonly size?: number;
  /**
   * The share of the topic's documents that contain at least one of its first five words, from 0 to 1. A
   * phrase counts as two words. Absent for a singular vector.
   */
  readonly coverage?: number;
  /**
   * How often the topic's first ten words occur in the same documents, as their mean normalised pointwise
   * mutual information (NPMI). It runs from −1 to 1, where 0 is chance. Absent for a singular vector.
   */
  readonly coherence?: number;
  /**
   * How well the topic is reproduced by fits to random halves of the documents, as a mean Jaccard similarity
   * from 0 to 1. Present only if the option `stability` was set.
   */
  readonly stability?: number;
  /** Present if the topic clearly mixes two subjects: a list of a few words for each subject. */
  readonly mixed?: string[][];
  /** The words and phrases that describe the topic, best first. */
  readonly terms: WeightedTerm[];
  /** For a singular vector only: the terms with negative weights, most negative first. */
  readonly opposite?: WeightedTerm[];
  /** The topic's most typical documents or, with the option `topic`, all of its documents. */
  readonly documents: TopicDocument[];
}

/** The result of `topics`: the topics, each with its words and typical documents. */
export interface TopicsResult {
  /** The topics, in ascending order of id. Newly fitted topics are numbered from the largest to the smallest. */
  readonly topics: Topic[];
  /** True if these are the kept topics, which are stored in the index. Absent if they were newly fitted. */
  readonly kept?: true;
  /** The number of documents that fit no topic. Absent if there are no topics, and with the option `raw`. */
  readonly unassigned?: number;
  /**
   * Up to five short texts that several of the documents without a topic share, such as "No comment",
   * commonest first. Absent if there are none.
   */
  readonly repeated?: {
    /** The text, as the first of the documents spells it. */
    readonly text: string;
    /** The number of documents that consist of this text. */
    readonly documents: number;
  }[];
  /** Each document's strongest topic, sorted by document id. Present only if the option `assign` was set. */
  readonly assignments?: {
    /** The id of a document that meets `where`, or of any document without that option. */
    readonly id: string;
    /** The id of the document's strongest topic, or null if it fits no topic. */
    readonly topic: number | null;
  }[];
  /** The topics' shares for each value of a field. Present only if the option `by` was set. */
  readonly by?: Breakdown;
  /** Messages for the user, for example that the documents show no topical structure. */
  readonly warnings: string[];
}

/** The quality of the topics for several numbers of topics, as a guide to choosing one. */
export interface TopicComparison {
  /** One entry for each number of topics that was tried, with the means of those topics' quality measures. */
  readonly counts: {
    /** The number of topics that was asked for, capped at the index's number of dimensions. */
    readonly count: number;
    /** The mean of the topics' `coherence` (NPMI), from −1 to 1, where 0 is chance. */
    readonly coherence: number;
    /** The mean of the topics' `coverage`, from 0 to 1. */
    readonly coverage: number;
    /** The mean of the topics' `stability`, from 0 to 1. */
    readonly stability: number;
  }[];
  /** Messages for the user from any of the fits, each listed once. */
  readonly warnings: string[];
}

/** The shares of one document or text in the topics, as returned by `topicShares`. */
export interface TopicShares {
  /** The topics in which the document or text has a share, largest share first. Empty if it fits no topic. */
  readonly topics: {
    /** The topic's id, as `topics` returns it for the same options. */
    readonly id: number;
    /** The name that the user gave the topic with `editTopics`, if any. */
    readonly name?: string;
    /** The share of the document or text in this topic, from 0 to 1. The shares sum to 1. */
    readonly share: number;
  }[];
  /**
   * True if the text fits even its best topic worse than nine in ten documents fit theirs. It is set only for
   * a text, never for a document of the index.
   */
  readonly poorFit?: true;
}
