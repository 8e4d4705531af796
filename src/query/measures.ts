export interface Measures {
  /** Normalised discounted cumulative gain of the top 10, with the judgement as the gain. */
  readonly ndcg10: number;
  /** Average precision over the top 1,000. */
  readonly map: number;
  readonly recall100: number;
}

export const DEPTH = 1000;

const discounted = (gains: readonly number[]): number =>
  gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** Scores one ranking as trec_eval does. A judgement above 0 is relevant, and there must be one. */
export function measure(ranking: readonly string[], judged: ReadonlyMap<string, number>): Measures {
  const ideal = [...judged.values()].filter((gain) => gain > 0).sort((a, b) => b - a);
  const gains = ranking.slice(0, DEPTH).map((id) => Math.max(0, judged.get(id) ?? 0));
  const ranks = gains.flatMap((gain, rank) => (gain > 0 ? [rank + 1] : []));
  return {
    ndcg10: discounted(gains) / discounted(ideal),
    map: ranks.reduce((sum, rank, found) => sum + (found + 1) / rank, 0) / ideal.length,
    recall100: ranks.filter((rank) => rank <= 100).length / ideal.length,
  };
}
