import type { Breakdown } from "./breakdown.js";
import type { FitOptions } from "./documents.js";
import type { WeightedTerm } from "./labels.js";
import type { TopicDocument } from "./typical.js";

export const DEFAULT_TOPIC_TERMS = 10;
export const DEFAULT_TOPIC_DOCUMENTS = 3;

export interface TopicOptions extends FitOptions {
  /** Terms for each topic. Default 10. */
  readonly terms?: number;
  /** Typical documents for each topic. Default 3; with `topic`, all of its documents. */
  readonly documents?: number;
  /** Only the topic with this id, with its documents in order. */
  readonly topic?: number;
  /** The singular vectors themselves, in place of topics. */
  readonly raw?: boolean;
  /** Adds each document's strongest topic. */
  readonly assign?: boolean;
  /** Adds the topics' spread over this field. */
  readonly by?: string;
  /** A page on the topics is also written to this HTML file. */
  readonly report?: string;
  /** Adds each topic's stability, which takes several more fits. */
  readonly stability?: boolean;
}

export interface Topic {
  /** From 1. */
  readonly id: number;
  /** A kept topic has the name that it was given, if any. */
  readonly name?: string;
  /** Of the documents that have a topic; for a singular vector, its energy. */
  readonly share: number;
  /** The documents whose strongest topic it is. A singular vector has none of these four. */
  readonly size?: number;
  /** The share of them that hold one of its first five words. */
  readonly coverage?: number;
  /** How much its first ten words go together: their mean NPMI, from −1 to 1, with 0 for chance. */
  readonly coherence?: number;
  /** How well it returns in random halves of the documents, from 0 to 1. */
  readonly stability?: number;
  /** A topic that plainly mixes subjects has some words of each here. */
  readonly mixed?: string[][];
  /** Words and phrases. */
  readonly terms: WeightedTerm[];
  /** For a singular vector: the terms from the most negative weight on. */
  readonly opposite?: WeightedTerm[];
  readonly documents: TopicDocument[];
}

export interface TopicsResult {
  readonly topics: Topic[];
  /** This is set if they are the kept topics, and not those of a new fit. */
  readonly kept?: true;
  /** If there are topics, the documents that fit none of them. */
  readonly unassigned?: number;
  /** These are the commonest short texts that several of those documents have, such as "No comment". */
  readonly repeated?: { readonly text: string; readonly documents: number }[];
  /** The topic is null for a document that fits none. */
  readonly assignments?: { readonly id: string; readonly topic: number | null }[];
  readonly by?: Breakdown;
  readonly warnings: string[];
}

export interface TopicComparison {
  /** Means over the topics. */
  readonly counts: {
    readonly count: number;
    readonly coherence: number;
    readonly coverage: number;
    readonly stability: number;
  }[];
  readonly warnings: string[];
}

export interface TopicShares {
  /** Largest first, with the ids that `topics` gives. Empty for a document or a text that fits none. */
  readonly topics: { readonly id: number; readonly name?: string; readonly share: number }[];
  /** This is set for a text that fits even its first topic worse than nine in ten of the documents do. */
  readonly poorFit?: true;
}
