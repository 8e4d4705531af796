// Detects topics that clearly mix two subjects. A sample of a topic's documents is split in two along its
// first principal component (Boley, 1998), and the split is refined by 2-means. From mean cosines between
// pairs of documents, the relative similarity of the two halves is
//
//   (between the halves − with other topics) / (within the halves − with other topics)
//
// which is near 0 if the halves are hardly more alike than two different topics are.
import { profilesOf } from "../corpus/documents.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { topScores } from "../corpus/top-k.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";
import { uniformStream } from "../linalg/matrix/random.js";
import { isReadable, wordOf } from "../terms/term.js";
import { describingWeights } from "./terms.js";

/**
 * A topic mixes subjects if, when it is split in two, the similarity between the halves is below this value,
 * on a scale where 0 is their similarity to other topics and 1 is the similarity within a half.
 */
const MAX_RELATIVE_SIMILARITY = 0.2;
const SAMPLE_DOCUMENTS = 200;
/** A topic counts as mixed only if each half has at least this share and number of its sampled documents. */
const MIN_HALF = { share: 0.2, documents: 8 };
/** The number of power iterations with which `bisect` splits a topic, and of 2-means steps after them. */
const STEPS = { power: 12, means: 4 };
const SUBJECT_WORDS = 3;

/**
 * Returns, for each topic, two lists of words that name its two subjects, or an empty list if the topic does
 * not clearly mix two. `members` lists the documents of each topic.
 */
export function findMixedTopics(snapshot: Snapshot, members: readonly (readonly number[])[]): string[][][] {
  const { reader, wholeDocuments } = snapshot;
  const samples = members.map((all) =>
    all.filter((_, i) => i % Math.ceil(all.length / SAMPLE_DOCUMENTS) === 0),
  );
  const profiles = profilesOf(reader, wholeDocuments.allCounts(samples.flat()), describingWeights(snapshot));
  const sumOfAll = new Float32Array(profiles.columns);
  const sum = new Float32Array(profiles.columns);
  addRows(profiles, () => 1, sumOfAll);
  let first = 0;
  return samples.map(({ length }) => {
    const sample = {
      ...profiles,
      rows: length,
      rowStarts: profiles.rowStarts.subarray(first, first + length + 1),
    };
    first += length;
    if (length < 2 * MIN_HALF.documents) return [];
    const gram = (weights: Float64Array): Float64Array => {
      addRows(sample, (i) => weights[i], sum);
      const dots = dotsWith(sample, sum);
      for (let at = sample.rowStarts[0]; at < sample.rowStarts[length]; at++)
        sum[sample.columnIndices[at]] = 0;
      return dots;
    };
    const halves = bisect(gram, length);
    const sizes = halves.map(total);
    if (Math.min(...sizes) < Math.max(MIN_HALF.documents, MIN_HALF.share * length)) return [];
    const dots = halves.map(gram);
    const pairSum = (a: number, b: number): number => total(dots[a].map((dot, i) => dot * halves[b][i]));
    const within = [0, 1].map((h) => (pairSum(h, h) - sizes[h]) / (sizes[h] * (sizes[h] - 1)));
    const between = pairSum(0, 1) / (sizes[0] * sizes[1]);
    const outside =
      (total(dotsWith(sample, sumOfAll)) - total(dots[0]) - total(dots[1])) /
      (length * (profiles.rows - length) || 1);
    const relativeSimilarity = (between - outside) / ((within[0] + within[1]) / 2 - outside);
    if (!(relativeSimilarity < MAX_RELATIVE_SIMILARITY) || Math.min(...within) <= between) return [];
    return halves.map((own, h) => {
      const contrast = new Float32Array(profiles.columns);
      addRows(sample, (i) => (own[i] ? 1 / sizes[h] : -1 / sizes[1 - h]), contrast);
      const entries = topScores(contrast, 3 * SUBJECT_WORDS, 0).map(({ index }) => snapshot.term(index));
      return entries.filter(isReadable).slice(0, SUBJECT_WORDS).map(wordOf);
    });
  });
}

const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/**
 * Splits `length` documents in two, by power iteration for their first principal component and then 2-means.
 * `gram` multiplies a vector by the documents' matrix of cosines. Returns a 0/1 indicator vector for each
 * half, the larger half first.
 */
function bisect(gram: (weights: Float64Array) => Float64Array, length: number): Float64Array[] {
  const centred = (values: Float64Array): Float64Array => {
    const mean = total(values) / length;
    return values.map((value) => value - mean);
  };
  let scores = centred(new Float64Array(length).map(uniformStream(1)));
  for (let step = 0; step < STEPS.power; step++) scores = centred(gram(scores));
  const halvesOf = (): Float64Array[] =>
    [true, false].map((side) => scores.map((score) => Number(score > 0 === side)));
  for (let step = 0; step < STEPS.means; step++) {
    const [a, b] = halvesOf().map((half) => {
      const dots = gram(half);
      const norm = Math.sqrt(total(dots.map((dot, i) => dot * half[i]))) || 1;
      return dots.map((dot) => dot / norm);
    });
    scores = a.map((cosine, i) => cosine - b[i]);
  }
  return halvesOf().sort((a, b) => total(b) - total(a));
}

function addRows(
  { rows, rowStarts, columnIndices, values }: CsrMatrix,
  weightOf: (row: number) => number,
  sum: Float32Array,
): void {
  for (let row = 0; row < rows; row++)
    for (let at = rowStarts[row], weight = weightOf(row); at < rowStarts[row + 1]; at++)
      sum[columnIndices[at]] += weight * values[at];
}

function dotsWith({ rows, rowStarts, columnIndices, values }: CsrMatrix, vector: Float32Array): Float64Array {
  const dots = new Float64Array(rows);
  for (let row = 0; row < rows; row++)
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
      dots[row] += values[at] * vector[columnIndices[at]];
  return dots;
}
