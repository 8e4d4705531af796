/** The ranking methods that a search can use. */
export const MODES = ["hybrid", "semantic", "keyword"] as const;
/**
 * A ranking method. "keyword" is BM25, and "semantic" is the cosine of the query and the passage in the
 * latent space. "hybrid" blends BM25 with latent similarity, and adds Rocchio pseudo-relevance feedback and
 * query expansion.
 */
export type Mode = (typeof MODES)[number];
export const DEFAULT_MODE: Mode = "hybrid";
