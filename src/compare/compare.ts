// Scores pairs of texts in two ways. The cosine is that of textbook LSA or, without a model, that of the mean
// word vectors. The similarity is a weighted mean of three estimates: the alignment of the texts' words, the
// cosine of their mean word vectors, and their latent similarity.
import { rounded } from "../corpus/options.js";
import { plainCosine, QueryVector } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { JobOptions } from "../progress.js";
import { Aligner } from "./alignment.js";
import { hasModel, TextReader } from "./texts.js";

/**
 * The weights in `similarity` of the cosine of the mean word vectors and of the latent similarity, relative
 * to 1 for the word alignment. The latent weight is further multiplied by both texts' `knownShare`.
 */
const WEIGHTS = { meanVectors: 0.25, latent: 0.3 };
/** Pairs are processed in batches of about this number of distinct texts, which bounds the memory used. */
const BATCH_TEXTS = 2048;
/**
 * With more pairs per text than this, it is faster to match each distinct word once against all the words of
 * a batch than against the words of each text's partners.
 */
const DENSE_PAIRS = 8;

/** Two texts to compare or, with the option `ids`, the ids of two documents. */
export type Pair = readonly [a: string, b: string];

/** The cosine and the similarity of one pair of texts or documents. */
export interface ComparedPair {
  /** The first text as it was given, or the first document's id. */
  readonly a: string;
  /** The second text as it was given, or the second document's id. */
  readonly b: string;
  /**
   * The plain cosine of the two texts in the latent space, from −1 to 1. It is null if either text has no
   * word that the space knows.
   */
  readonly cosine: number | null;
  /**
   * An estimate of how similar people would find the texts, from 0 for unrelated texts to 1 for texts with
   * the same words. It combines word alignment, word vectors and latent similarity.
   */
  readonly similarity: number;
}

/** The result of `compare`: the scores of each pair of texts or documents. */
export interface Comparison {
  /** The scores of every pair, in the order of the input. */
  readonly pairs: ComparedPair[];
  /**
   * The space in which the cosines were computed: the index's latent space or, without an index, that of the
   * built-in English word vectors.
   */
  readonly space: "index" | "english";
  /** Messages for the user, for example that some pairs have no cosine. */
  readonly warnings: string[];
}

export function comparePairs(
  snapshot: Snapshot,
  pairs: readonly Pair[],
  { ids, onProgress }: { readonly ids?: boolean } & Pick<JobOptions, "onProgress">,
): Comparison {
  const reader = new TextReader(snapshot);
  const space = hasModel(snapshot.reader) ? "index" : "english";
  const aligner = new Aligner(reader.vectors, (row) => reader.entriesOf(row));
  const compared: ComparedPair[] = [];
  for (const { names, numbered } of inBatches(pairs)) {
    const texts = ids ? reader.readDocuments(names) : reader.read(names);
    // A pair is aligned in both directions. The pairs are grouped by text, so that each text is aligned in
    // one pass with all the texts that it is paired with.
    const pairsOfText = texts.map((): [pair: number, other: number][] => []);
    numbered.forEach(([a, b], pair) => {
      pairsOfText[a].push([pair, b]);
      pairsOfText[b].push([pair, a]);
    });
    const matched = new Float64Array(numbered.length);
    const isDense = numbered.length > DENSE_PAIRS * texts.length;
    if (isDense) aligner.setTargets(texts);
    pairsOfText.forEach((own, i) => {
      const done = compared.length + Math.floor((numbered.length * i) / texts.length);
      if (i % 64 === 0) onProgress?.({ phase: "comparing", done, total: pairs.length });
      const others = own.map(([, other]) => texts[other]);
      if (!isDense) aligner.setTargets(others);
      aligner.matchedWeights(texts[i], others).forEach((weight, at) => (matched[own[at][0]] += weight));
    });
    numbered.forEach(([i, j], pair) => {
      const a = texts[i];
      const b = texts[j];
      const wordVectorCosine = plainCosine(a.meanVector, b.meanVector);
      // As in Deerwester et al. (1990), two single words are compared as rows of V · Σ. Any other two texts
      // are compared as documents, by x · V.
      const [x, y] =
        a.termVector && b.termVector ? [a.termVector, b.termVector] : [a.latentVector, b.latentVector];
      const latent = plainCosine(x, y);
      const similarity = weightedMean([
        [matched[pair] / (a.weight + b.weight || 1), 1],
        [wordVectorCosine, WEIGHTS.meanVectors],
        [latent && new QueryVector(x).similarity(y), WEIGHTS.latent * a.knownShare * b.knownShare],
      ]);
      const cosine = space === "english" ? wordVectorCosine : latent;
      compared.push({
        a: names[i],
        b: names[j],
        cosine: cosine && rounded(cosine),
        similarity: rounded(similarity),
      });
    });
  }
  const unplaced = compared.filter(({ cosine }) => cosine === null).length;
  const warning = `There is no cosine for ${unplaced} of the ${compared.length} pairs, since ${space === "index" ? "the index's model" : "the built-in English"} has no word of one of their texts.`;
  return { pairs: compared, space, warnings: unplaced > 0 ? [warning] : [] };
}

/**
 * Returns the weighted mean of the estimates, capped at 1. A null estimate is skipped, and a negative one
 * counts as 0.
 */
function weightedMean(estimates: readonly (readonly [value: number | null, weight: number])[]): number {
  let sum = 0;
  let total = 0;
  for (const [value, weight] of estimates) {
    if (value === null) continue;
    sum += weight * Math.max(0, value);
    total += weight;
  }
  return Math.min(1, sum / total);
}

/**
 * Splits the pairs into batches. Each batch lists its distinct texts or ids in `names`, and its pairs in
 * `numbered` as indices into `names`.
 */
function* inBatches(pairs: readonly Pair[]): Generator<{ names: string[]; numbered: number[][] }> {
  for (let next = 0; next < pairs.length;) {
    const places = new Map<string, number>();
    const numbered = [] as number[][];
    const placeOf = (name: string): number => {
      if (!places.has(name)) places.set(name, places.size);
      return places.get(name) as number;
    };
    while (next < pairs.length && places.size < BATCH_TEXTS) numbered.push(pairs[next++].map(placeOf));
    yield { names: [...places.keys()], numbered };
  }
}
