// Finds the words that distinguish each group of documents (keyness), by Dunning's log-likelihood ratio
// (1993):
//
//   G² = 2 · Σ observed · ln(observed / expected)
//
// The sum is over the four cells of (in the group or not) × (contains the word or not). The table counts
// documents rather than occurrences, so that one long text cannot dominate its group.
import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { type NarrowOptions, neighbourLimits } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore, type Scored } from "../corpus/top-k.js";
import { optionNames } from "../options.js";
import { COUNT } from "../terms/cell.js";
import { isReadable, wordOf } from "../terms/term.js";
import { groupBy, groupingField } from "./groups.js";
import { describingWeights } from "./terms.js";

/**
 * The default minimum G². A single word exceeds it by chance with probability 0.05 (χ², one degree of
 * freedom).
 */
const DEFAULT_MIN_SCORE = 3.84;

/** The words that distinguish each group of documents from the rest, where the groups are a field's values. */
export interface GroupTerms {
  /** The name of the field by which the documents are grouped. */
  readonly field: string;
  /**
   * One group for each value of the field, or for each range of numbers or period of dates. Numbers and dates
   * are in ascending order; other values come commonest first.
   */
  readonly groups: {
    /** The field's value, or the name of a range or period. */
    readonly value: string;
    /** The number of documents in the group. */
    readonly documents: number;
    /** The words that are more frequent in the group than in the other documents, highest score first. */
    readonly terms: {
      /** The word, in its commonest spelling. */
      readonly term: string;
      /** Dunning's log-likelihood ratio G², over documents. For a single word, 3.84 corresponds to p = 0.05. */
      readonly score: number;
      /** The share of the group's documents that contain the word, from 0 to 1. */
      readonly share: number;
      /** The share of the documents outside the group that contain the word, from 0 to 1. */
      readonly elsewhere: number;
    }[];
  }[];
  /** Messages for the user, for example that a group's best score could have arisen by chance. */
  readonly warnings: string[];
}

/** Returns the log-likelihood ratio G² of the 2 × 2 contingency table with the rows (a, b) and (c, d). */
export function logLikelihood(a: number, b: number, c: number, d: number): number {
  const sum = (...counts: number[]): number =>
    counts.reduce((total, count) => total + (count > 0 ? count * Math.log(count) : 0), 0);
  return Math.max(0, 2 * (sum(a, b, c, d) - sum(a + b, c + d, a + c, b + d) + sum(a + b + c + d)));
}

/**
 * Returns the approximate G² that the best of `words` words exceeds by chance with probability 0.05. It
 * applies the Bonferroni correction to the upper tail of the χ² distribution.
 */
function chanceScore(words: number): number {
  const twice = 2 * Math.log(20 * Math.max(1, words));
  return twice - Math.log((Math.PI * twice) / 2);
}

export function groupTerms(snapshot: Snapshot, field: string, options: NarrowOptions): GroupTerms {
  const { limit, minScore } = neighbourLimits(
    { ...options, minScore: options.minScore ?? DEFAULT_MIN_SCORE },
    optionNames("where"),
  );
  const { wholeDocuments } = snapshot;
  const describing = describingWeights(snapshot);
  const column = groupingField(snapshot, field);
  const keys = wholeDocuments.keys();
  const compared = (documentsMeeting(snapshot, options.where) ?? [...keys.keys()]).filter((i) =>
    column.values.has(keys[i]),
  );
  const { rowStarts, columnIndices, values } = wholeDocuments.allCounts();
  const documentFrequencies = (documents: readonly number[]): Map<number, number> => {
    const frequencies = new Map<number, number>();
    for (const document of documents) {
      for (let at = rowStarts[document]; at < rowStarts[document + 1]; at++) {
        const term = columnIndices[at];
        if (describing[term] > 0 && values[at] & COUNT)
          frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
      }
    }
    return frequencies;
  };
  const overall = documentFrequencies(compared);
  const groups = groupBy(column, keys, compared).groups.map(({ value, members }) => {
    const size = members.length;
    const rest = compared.length - members.length;
    const frequencies = documentFrequencies(members);
    const outside = (term: number): number =>
      (overall.get(term) as number) - (frequencies.get(term) as number);
    const scored: Scored[] = [];
    for (const [index, inside] of frequencies) {
      // Skip a word that only one of the group's documents contains, or that is no more frequent here than
      // elsewhere.
      if (inside < 2 || inside * rest <= outside(index) * size) continue;
      scored.push({
        index,
        score: logLikelihood(inside, size - inside, outside(index), rest - outside(index)),
      });
    }
    const terms: GroupTerms["groups"][number]["terms"] = [];
    for (const { index, score } of scored.sort(byScore)) {
      if (terms.length === limit || score < minScore) break;
      const entry = snapshot.term(index);
      if (isReadable(entry))
        terms.push({
          term: wordOf(entry),
          score,
          share: (frequencies.get(index) as number) / size,
          elsewhere: outside(index) / rest,
        });
    }
    return { value, documents: size, terms };
  });
  const chanceLevel = chanceScore([...overall.values()].filter((frequencies) => frequencies > 1).length);
  const weak = groups
    .filter(({ terms }) => terms.length > 0 && terms[0].score < chanceLevel)
    .map(({ value }) => value);
  const chanceWarning = `Among so many words, chance alone gives scores up to ${chanceLevel.toFixed(1)}. No word does better for: ${weak.slice(0, 10).join(", ")}${weak.length > 10 ? ", …" : ""}`;
  return {
    field: column.name,
    groups,
    warnings: [...unmetConditions(snapshot, options.where), ...(weak.length > 0 ? [chanceWarning] : [])],
  };
}
