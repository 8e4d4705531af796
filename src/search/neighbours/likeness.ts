// The likeness of two documents is  ½ · max(latent similarity, 0) + ½ · cosine of their weighted terms.
// The first half finds the same subject in other words. The second keeps two texts on one subject below a
// near-duplicate. Without a latent vector on both sides, it is the second alone. A long file counts as one whole.
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { checkOptions, optionNames, wholeNumber } from "../../options.js";
import type { Where } from "../filter.js";
import { DEFAULT_LIMIT } from "../options.js";
import { Probe } from "../ranking/probe.js";
import { SCAN_ERROR } from "../ranking/scanner.js";
import { byScore, countBefore, NO_SCORE, type Scored, topScores } from "../ranking/select.js";

/** Documents that share one of a text's rarest terms are candidates too, wherever they lie in the latent space. */
const RARE_TERMS = 3;
const HOLDERS_PER_TERM = 32;
export const MOST_RARE_PARTNERS = (RARE_TERMS + 2) * HOLDERS_PER_TERM;
/** The holders of the rarest term that are looked for among those of the others. */
const MOST_CROSSED = 256;

/** How many of the nearest in the latent space are candidates, to find `limit` neighbours. */
export function poolSize(limit: number): number {
  return Math.max(64, 2 * limit);
}

/** Documents that may be a text's neighbours. */
export interface Candidates {
  readonly documents: ArrayLike<number>;
  /** The rough latent similarity of each, or 1 where it is not known. */
  readonly rough: ArrayLike<number>;
  readonly cosines: ArrayLike<number>;
}

/** The `limit` most alike. Only a candidate that could still reach the list has its exact latent similarity worked out. */
export function mostAlike(
  vector: Float32Array,
  { documents, rough, cosines }: Candidates,
  limit: number,
  vectorOf: (document: number) => Float32Array,
): Scored[] {
  const probe = new Probe(vector);
  const bounds = new Float32Array(documents.length);
  for (let i = 0; i < bounds.length; i++) bounds[i] = (cosines[i] + rough[i]) / 2 + SCAN_ERROR;
  const kept: Scored[] = [];
  for (const { index: i, score: bound } of topScores(bounds, bounds.length, 0)) {
    if (kept.length >= limit && bound < kept[limit - 1].score) break;
    const other = vectorOf(documents[i]);
    const latent = probe.similarity(other);
    const unplaced = latent === 0 && (probe.isZero || new Probe(other).isZero);
    const scored = {
      index: documents[i],
      score: Math.min(1, unplaced ? cosines[i] : (cosines[i] + Math.max(latent, 0)) / 2),
    };
    if (scored.score <= NO_SCORE) continue;
    let place = kept.push(scored) - 1;
    for (; place > 0 && byScore(kept[place - 1], scored) > 0; place--) kept[place] = kept[place - 1];
    kept[place] = scored;
  }
  return kept.slice(0, limit);
}

/** The other documents that hold a term: how many, and all holders in ascending order. */
export interface Holders {
  count(term: number): number;
  of(term: number): ArrayLike<number>;
}

/** Some holders of the rarest terms that a text shares. It may be among them, and they may repeat. */
export function rarePartners(terms: Uint32Array, holders: Holders): number[] {
  const rarest: { term: number; count: number }[] = [];
  for (let at = 0; at < terms.length; at++) {
    const count = holders.count(terms[at]);
    if (count < 1 || (rarest.length === RARE_TERMS && count >= rarest[RARE_TERMS - 1].count)) continue;
    let place = Math.min(rarest.length, RARE_TERMS - 1);
    for (; place > 0 && rarest[place - 1].count > count; place--) rarest[place] = rarest[place - 1];
    rarest[place] = { term: terms[at], count };
  }
  const lists = rarest.map(({ term }) => holders.of(term));
  const partners: number[] = [];
  for (const list of lists)
    for (let at = 0; at < Math.min(list.length, HOLDERS_PER_TERM); at++) partners.push(list[at]);
  // A near-duplicate holds all of them.
  const [first = [], ...others] = lists;
  const end = Math.min(first.length, MOST_CROSSED);
  for (let at = HOLDERS_PER_TERM; at < end && partners.length < MOST_RARE_PARTNERS; at++)
    if (others.every((list) => holds(list, first[at]))) partners.push(first[at]);
  return partners;
}

function holds(ascending: ArrayLike<number>, value: number): boolean {
  return ascending[countBefore(ascending, (other) => other < value)] === value;
}

export interface NeighbourOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Leaves out lower scores. */
  readonly minScore?: number;
}

export interface NarrowOptions extends NeighbourOptions {
  /** Only the documents that meet these conditions are considered. */
  readonly where?: Where;
}

/** Scores are float32 at heart. Rounding them lets a copy score exactly 1. */
export const rounded = (score: number): number => Math.round(score * 1e6) / 1e6;

/** `others` are the further options that the caller takes. */
export function neighbourLimits(options: NeighbourOptions, others: object = {}): Required<NeighbourOptions> {
  const { limit = DEFAULT_LIMIT, minScore = 0 } = checkOptions(options, {
    ...optionNames("limit", "minScore"),
    ...others,
  });
  if (!Number.isFinite(minScore))
    throw invalidOption(`${mention("minScore")} must be a number, not ${minScore}.`);
  return { limit: wholeNumber("limit", limit), minScore };
}
