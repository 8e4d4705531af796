// A multinomial naive Bayes classifier learns from the documents that have a topic, and assigns new ones. With x = ln(1 + count),
// a document scores for each topic
//
//   Σ x · ln(1 + P(term | topic) / P(term)) / Σ x
import { row, zeros32 } from "../linalg/matrix/dense.js";
import type { Factor } from "../linalg/matrix/products.js";
import { COUNT } from "../terms/cell.js";
import type { CountRows } from "../terms/counts.js";
import { logOfCount } from "../terms/weighting.js";
import { POOR_FIT, POOR_SHARE, TOPIC_ID, type TopicClassifier } from "./kept-topics.js";
import { nonAnswerTerms } from "./non-answers.js";
import type { IndexReader } from "./reader.js";

/** A document gets no topic if its best score is under this share of a poor one. */
const NO_FIT = 0.3;
const HELD_OUT_DOCUMENTS = 2000;

/** Consecutive rows of counts. The rows of one document lie together, and a removed row has the owner 0. */
export interface OwnedRows {
  readonly counts: CountRows;
  readonly owners: ArrayLike<number>;
  /** A term with the global weight 0, such as a stop word, does not count. */
  readonly weights: Float32Array;
  readonly nonAnswers: ReadonlySet<number>;
}

/** By default these are all rows of the index. */
export function ownedRows(
  reader: IndexReader,
  counts: CountRows = reader.allCounts(),
  owners: ArrayLike<number> = reader.owners,
): OwnedRows {
  return { counts, owners, weights: reader.weights, nonAnswers: nonAnswerTerms(reader) };
}

type EachWord = (visit: (term: number, x: number) => void) => void;

/** Presents each document's key, and a way to visit its words. A non-answer has no words to visit. */
function eachDocument(
  { counts, owners, weights, nonAnswers }: OwnedRows,
  visit: (key: number, eachWord: EachWord) => void,
): void {
  const { rowStarts, columnIndices, values } = counts;
  const isWord = (at: number): boolean => weights[columnIndices[at]] > 0 && (values[at] & COUNT) > 0;
  let first = 0;
  let end = 0;
  const eachWord: EachWord = (visitWord) => {
    const from = rowStarts[first];
    const to = rowStarts[end];
    let telling = from;
    while (telling < to && (!isWord(telling) || nonAnswers.has(columnIndices[telling]))) telling++;
    for (let at = from; at < to && telling < to; at++)
      if (isWord(at)) visitWord(columnIndices[at], logOfCount(1 + (values[at] & COUNT)));
  };
  for (; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    if (owners[first] !== 0) visit(owners[first], eachWord);
  }
}

/** `assignments` has an entry for each key, and `topics` is the highest id. The table has a row of log ratios for each term. */
export function learnTopics(
  reader: IndexReader,
  assignments: Uint16Array,
  topics: number,
): TopicClassifier & { readonly table: Factor } {
  const rows = ownedRows(reader);
  const { model, termIds, settings } = reader.state;
  // A borrowed model lacks just the words that set these documents apart, so all terms are used then.
  const [terms, minDocumentFrequency] = model.isBorrowed
    ? [termIds, 1]
    : [model.terms, settings.minFrequency];
  const table = zeros32(terms, topics);
  const ofTopic = new Float64Array(topics);
  const ofTerm = new Float64Array(terms);
  const documentFrequencies = new Uint32Array(terms);
  const { values } = table;
  let teachers = 0;
  eachDocument(rows, (key, eachWord) => {
    const topic = (assignments[key] & TOPIC_ID) - 1;
    if (topic >= 0) teachers++;
    eachWord((term, x) => {
      if (term >= terms) return;
      documentFrequencies[term]++;
      if (topic < 0) return;
      values[term * topics + topic] += x;
      ofTerm[term] += x;
      ofTopic[topic] += x;
    });
  });
  const total = ofTopic.reduce((sum, mass) => sum + mass, 0);
  /** The sums leave out a document that has `x` of the term, and `whole` of all terms. */
  const logRatio = (term: number, topic: number, x: number = 0, whole: number = 0): number => {
    const mass = values[term * topics + topic] - x;
    return mass > 1e-3
      ? Math.log1p((mass * (total - whole)) / ((ofTopic[topic] - whole) * (ofTerm[term] - x)))
      : 0;
  };

  // Leaving each of some documents out in turn shows what a new document of the same kind will score.
  const heldOut = Array.from(ofTopic, (): number[] => []);
  const step = Math.ceil(teachers / HELD_OUT_DOCUMENTS);
  eachDocument(rows, (key, eachWord) => {
    const topic = (assignments[key] & TOPIC_ID) - 1;
    if (topic < 0 || teachers-- % step !== 0) return;
    const own = new Map<number, { x: number; rows: number }>();
    let length = 0;
    let whole = 0;
    let sum = 0;
    eachWord((term, x) => {
      length += x;
      if (term >= terms) return;
      whole += x;
      own.set(term, { x: x + (own.get(term)?.x ?? 0), rows: 1 + (own.get(term)?.rows ?? 0) });
    });
    // A term that the model has only thanks to this document would be unknown in a new one.
    for (const [term, { x, rows: held }] of own)
      if (documentFrequencies[term] - held >= minDocumentFrequency)
        sum += x * logRatio(term, topic, x, whole);
    heldOut[topic].push(sum / (length || 1));
  });
  for (let at = 0; at < values.length; at++)
    if (values[at] > 0) values[at] = logRatio(Math.floor(at / topics), at % topics);
  return { terms, topics, table, poorScores: poorScoresOf(heldOut), logRatios: (term) => row(table, term) };
}

/** A narrow topic's documents score higher than a broad one's. So the scores are pooled as multiples of their topic's median. */
function poorScoresOf(heldOut: readonly number[][]): number[] {
  const quantile = (values: readonly number[], share: number): number =>
    Float64Array.from(values).sort()[Math.floor(share * values.length)] ?? 0;
  const medians = heldOut.map((scores) => quantile(scores, 0.5));
  const poor = quantile(
    heldOut.flatMap((scores, j) => scores.map((score) => score / (medians[j] || 1))),
    POOR_SHARE,
  );
  return medians.map((median) => Math.fround(poor * median));
}

/** Presents the scores of each document that is `wanted`. They are valid until the next are presented. */
export function scoreDocuments(
  rows: OwnedRows,
  { terms, topics, logRatios }: TopicClassifier,
  wanted: (key: number) => boolean,
  visit: (key: number, scores: Float64Array) => void,
): void {
  const scores = new Float64Array(topics);
  const known = new Map<number, Float32Array>();
  eachDocument(rows, (key, eachWord) => {
    if (!wanted(key)) return;
    let length = 0;
    eachWord((term, x) => {
      length += x;
      if (term >= terms) return;
      let ratios = known.get(term);
      if (!ratios) known.set(term, (ratios = logRatios(term)));
      for (let j = 0; j < topics; j++) scores[j] += x * ratios[j];
    });
    for (let j = 0; j < topics; j++) scores[j] /= length || 1;
    visit(key, scores);
    scores.fill(0);
  });
}

/** A document goes to the topic with its best score, unless even that is far too low. */
export function assignmentFor(scores: Float64Array, { poorScores }: TopicClassifier): number {
  const best = Math.max(...scores);
  const topic = scores.indexOf(best);
  if (topic < 0 || best <= NO_FIT * poorScores[topic]) return 0;
  return (topic + 1) | (best < poorScores[topic] ? POOR_FIT : 0);
}
