// The words that set each group apart, by Dunning's log-likelihood ratio (1993). It is taken over documents, so that
// one long text cannot speak for its group:  G² = 2 · Σ observed · ln(observed / expected),  over the four cells of
// (in the group or not) × (holds the word or not).
import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import { type NarrowOptions, neighbourLimits } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore, type Scored } from "../corpus/top-k.js";
import { optionNames } from "../options.js";
import { COUNT } from "../terms/cell.js";
import { isReadable, wordOf } from "../terms/term.js";
import { groupBy, groupingField } from "./groups.js";
import { describingWeights } from "./terms.js";

/** One word alone scores this by chance once in 20 times. */
const LEAST_SCORE = 3.84;

export interface GroupTerms {
  readonly field: string;
  readonly groups: {
    readonly value: string;
    readonly documents: number;
    /** Each with its G², and the share of the documents that hold it: in the group, and in the rest. */
    readonly terms: {
      readonly term: string;
      readonly score: number;
      readonly share: number;
      readonly elsewhere: number;
    }[];
  }[];
  readonly warnings: string[];
}

/** For a table of two rows and two columns. */
export function logLikelihood(a: number, b: number, c: number, d: number): number {
  const sum = (...counts: number[]): number =>
    counts.reduce((total, count) => total + (count > 0 ? count * Math.log(count) : 0), 0);
  return Math.max(0, 2 * (sum(a, b, c, d) - sum(a + b, c + d, a + c, b + d) + sum(a + b + c + d)));
}

/** About what the best of so many words scores by chance once in 20 times: Bonferroni's bound, with χ²'s upper tail. */
function chanceScore(words: number): number {
  const twice = 2 * Math.log(20 * Math.max(1, words));
  return twice - Math.log((Math.PI * twice) / 2);
}

export function groupTerms(snapshot: Snapshot, field: string, options: NarrowOptions): GroupTerms {
  const { limit, minScore } = neighbourLimits(
    { ...options, minScore: options.minScore ?? LEAST_SCORE },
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
  const holdersAmong = (documents: readonly number[]): Map<number, number> => {
    const holders = new Map<number, number>();
    for (const document of documents) {
      for (let at = rowStarts[document]; at < rowStarts[document + 1]; at++) {
        const term = columnIndices[at];
        if (describing[term] > 0 && values[at] & COUNT) holders.set(term, (holders.get(term) ?? 0) + 1);
      }
    }
    return holders;
  };
  const overall = holdersAmong(compared);
  const groups = groupBy(column, keys, compared).groups.map(({ value, members }) => {
    const size = members.length;
    const rest = compared.length - members.length;
    const holders = holdersAmong(members);
    const outside = (term: number): number => (overall.get(term) as number) - (holders.get(term) as number);
    const scored: Scored[] = [];
    for (const [index, inside] of holders) {
      // What one document says is no trait of a group.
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
          share: (holders.get(index) as number) / size,
          elsewhere: outside(index) / rest,
        });
    }
    return { value, documents: size, terms };
  });
  const bar = chanceScore([...overall.values()].filter((holders) => holders > 1).length);
  const weak = groups
    .filter(({ terms }) => terms.length > 0 && terms[0].score < bar)
    .map(({ value }) => value);
  const doubt = `Among so many words, chance alone gives scores up to ${bar.toFixed(1)}. No word does better for: ${weak.slice(0, 10).join(", ")}${weak.length > 10 ? ", …" : ""}`;
  return {
    field: column.name,
    groups,
    warnings: [...unmetConditions(snapshot, options.where), ...(weak.length > 0 ? [doubt] : [])],
  };
}
