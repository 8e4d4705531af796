// Says how alike the two texts of each pair are. The cosine is that of textbook LSA. The similarity is a weighted mean of
// three estimates: the alignment of the texts' words, the cosine of their mean word vectors, and their latent similarity.
import { rounded } from "../corpus/options.js";
import { plainCosine, QueryVector } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { JobOptions } from "../progress.js";
import { Aligner } from "./alignment.js";
import { hasModel, TextReader } from "./texts.js";

/** The alignment has the weight 1. The latent similarity has its weight only if the model knows all words of both texts. */
const WEIGHTS = { meanVectors: 0.25, latent: 0.3 };
/** Pairs are taken in batches of about so many distinct texts, which bounds the memory. */
const BATCH_TEXTS = 2048;
/** With more pairs than this for each text, it is quicker to match each distinct word with all others once. */
const DENSE_PAIRS = 8;

export type Pair = readonly [a: string, b: string];

export interface ComparedPair {
  /** These are the two texts as they were given, or the two ids. */
  readonly a: string;
  readonly b: string;
  /** The cosine runs from −1 to 1. It is null if a text has no place in the space. */
  readonly cosine: number | null;
  /** The similarity runs from 0 for unrelated texts to 1 for texts with the same words. */
  readonly similarity: number;
}

export interface Comparison {
  readonly pairs: ComparedPair[];
  /** The cosines are taken in the index's latent space or, without an index, in that of the built-in English. */
  readonly space: "index" | "english";
  readonly warnings: string[];
}

export function comparePairs(
  snapshot: Snapshot,
  pairs: readonly Pair[],
  { ids, onProgress }: { readonly ids?: boolean } & Pick<JobOptions, "onProgress">,
): Comparison {
  const [reader, space] = [
    new TextReader(snapshot),
    hasModel(snapshot.reader) ? "index" : "english",
  ] as const;
  const aligner = new Aligner(reader.vectors, (row) => reader.entriesOf(row));
  const compared: ComparedPair[] = [];
  for (const { names, numbered } of inBatches(pairs)) {
    const texts = ids ? reader.readDocuments(names) : reader.read(names);
    // A pair is aligned in both directions, and each text is aligned with all of its partners at once.
    const partners = texts.map((): [pair: number, other: number][] => []);
    numbered.forEach(([a, b], pair) => {
      partners[a].push([pair, b]);
      partners[b].push([pair, a]);
    });
    const matched = new Float64Array(numbered.length);
    const isDense = numbered.length > DENSE_PAIRS * texts.length;
    if (isDense) aligner.aimAt(texts);
    partners.forEach((own, i) => {
      const done = compared.length + Math.floor((numbered.length * i) / texts.length);
      if (i % 64 === 0) onProgress?.({ phase: "comparing", done, total: pairs.length });
      const others = own.map(([, other]) => texts[other]);
      if (!isDense) aligner.aimAt(others);
      aligner.matchedWeights(texts[i], others).forEach((weight, at) => (matched[own[at][0]] += weight));
    });
    numbered.forEach(([i, j], pair) => {
      const a = texts[i];
      const b = texts[j];
      const general = plainCosine(a.meanVector, b.meanVector);
      // As in Deerwester et al. (1990), two words are compared as rows of V · Σ, and other texts as documents are.
      const [x, y] =
        a.termVector && b.termVector ? [a.termVector, b.termVector] : [a.latentVector, b.latentVector];
      const latent = plainCosine(x, y);
      const similarity = weightedMean([
        [matched[pair] / (a.weight + b.weight || 1), 1],
        [general, WEIGHTS.meanVectors],
        [latent && new QueryVector(x).similarity(y), WEIGHTS.latent * a.knownShare * b.knownShare],
      ]);
      const cosine = space === "english" ? general : latent;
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

/** An estimate that is null has no say, and a negative one counts as 0. */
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

/** Each batch has its distinct texts, and its pairs as places among those. */
function* inBatches(pairs: readonly Pair[]): Generator<{ names: string[]; numbered: number[][] }> {
  for (let next = 0; next < pairs.length;) {
    const places = new Map<string, number>();
    const numbered = [] as number[][];
    const placeOf = (name: string): number => places.get(name) ?? places.set(name, places.size).size - 1;
    while (next < pairs.length && places.size < BATCH_TEXTS) numbered.push(pairs[next++].map(placeOf));
    yield { names: [...places.keys()], numbered };
  }
}
