// A multinomial naive Bayes classifier, which is trained on the documents that have a stored topic and
// assigns topics to new documents. With x = ln(1 + count) for each term, a document's score for a topic is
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

/** A document gets no topic unless its best score exceeds this share of that topic's entry in `poorScores`. */
const NO_FIT_SHARE = 0.3;
const HELD_OUT_DOCUMENTS = 2000;

/** The topic classifier's input: consecutive rows of the count matrix, and the document that each is from. */
export interface OwnedRows {
  readonly counts: CountRows;
  /** The key of each passage's document, or 0 for a removed passage. A document's passages are consecutive. */
  readonly owners: ArrayLike<number>;
  /** Each term's global weight. Terms with weight 0, such as stop words, are ignored. */
  readonly weights: Float32Array;
  /** The terms of non-answers such as "no comment". A document with no other terms is treated as empty. */
  readonly nonAnswers: ReadonlySet<number>;
}

export function ownedRows(
  reader: IndexReader,
  counts: CountRows = reader.allCounts(),
  owners: ArrayLike<number> = reader.owners,
): OwnedRows {
  return { counts, owners, weights: reader.weights, nonAnswers: nonAnswerTerms(reader) };
}

type EachWord = (visit: (term: number, x: number) => void) => void;

/**
 * Calls `visit` with each document's key and a function that iterates over its terms. For a non-answer, such
 * as "no comment", that function visits no terms.
 */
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
    let firstInformative = from;
    while (
      firstInformative < to &&
      (!isWord(firstInformative) || nonAnswers.has(columnIndices[firstInformative]))
    )
      firstInformative++;
    for (let at = from; at < to && firstInformative < to; at++)
      if (isWord(at)) visitWord(columnIndices[at], logOfCount(1 + (values[at] & COUNT)));
  };
  for (; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    if (owners[first] !== 0) visit(owners[first], eachWord);
  }
}

/**
 * Trains the topic classifier. `assignments` is indexed by document key, and `topics` is the highest topic
 * id. The returned `table` has ln(1 + P(term | topic) / P(term)), with a row for each term.
 */
export function learnTopics(
  reader: IndexReader,
  assignments: Uint16Array,
  topics: number,
): TopicClassifier & { readonly table: Factor } {
  const rows = ownedRows(reader);
  const { model, termIds, settings } = reader.state;
  // A model that was fitted on another corpus lacks the very words that distinguish this corpus's documents.
  // In that case the classifier uses all of the index's terms, not only the model's.
  const terms = model.isBorrowed ? termIds : model.terms;
  const minDocumentFrequency = model.isBorrowed ? 1 : settings.minFrequency;
  const table = zeros32(terms, topics);
  const topicTotals = new Float64Array(topics);
  const termTotals = new Float64Array(terms);
  const documentFrequencies = new Uint32Array(terms);
  const { values } = table;
  let trainingDocuments = 0;
  eachDocument(rows, (key, eachWord) => {
    const topic = (assignments[key] & TOPIC_ID) - 1;
    if (topic >= 0) trainingDocuments++;
    eachWord((term, x) => {
      if (term >= terms) return;
      documentFrequencies[term]++;
      if (topic < 0) return;
      values[term * topics + topic] += x;
      termTotals[term] += x;
      topicTotals[topic] += x;
    });
  });
  const total = topicTotals.reduce((sum, mass) => sum + mass, 0);
  /**
   * Returns ln(1 + P(term | topic) / P(term)). To hold out a document, pass its weight for the term as `x`
   * and its total weight as `whole`, which are subtracted from the sums.
   */
  const logRatio = (term: number, topic: number, x: number = 0, whole: number = 0): number => {
    const mass = values[term * topics + topic] - x;
    return mass > 1e-3
      ? Math.log1p((mass * (total - whole)) / ((topicTotals[topic] - whole) * (termTotals[term] - x)))
      : 0;
  };

  // Leave-one-out scores for a sample of the documents estimate what a new document of the same kind will
  // score.
  const heldOut = Array.from(topicTotals, (): number[] => []);
  const step = Math.ceil(trainingDocuments / HELD_OUT_DOCUMENTS);
  eachDocument(rows, (key, eachWord) => {
    const topic = (assignments[key] & TOPIC_ID) - 1;
    if (topic < 0) return;
    const isSampled = trainingDocuments % step === 0;
    trainingDocuments--;
    if (!isSampled) return;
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
    // Skip a term that reaches the minimum document frequency only because of this document, since the
    // classifier would not know it if the document were new.
    for (const [term, { x, rows: ownFrequency }] of own)
      if (documentFrequencies[term] - ownFrequency >= minDocumentFrequency)
        sum += x * logRatio(term, topic, x, whole);
    heldOut[topic].push(sum / (length || 1));
  });
  for (let at = 0; at < values.length; at++)
    if (values[at] > 0) values[at] = logRatio(Math.floor(at / topics), at % topics);
  return { terms, topics, table, poorScores: poorScoresOf(heldOut), logRatios: (term) => row(table, term) };
}

/**
 * Returns each topic's threshold for a poor fit, from the held-out scores. Documents score higher in a narrow
 * topic than in a broad one, so scores are divided by their topic's median before they are pooled.
 */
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

/**
 * Calls `visit` with the topic scores of each document that `wanted` accepts. The array of scores is reused,
 * so it is valid only during the call.
 */
export function scoreDocuments(
  rows: OwnedRows,
  { terms, topics, logRatios }: TopicClassifier,
  wanted: (key: number) => boolean,
  visit: (key: number, scores: Float64Array) => void,
): void {
  const scores = new Float64Array(topics);
  const ratioCache = new Map<number, Float32Array>();
  eachDocument(rows, (key, eachWord) => {
    if (!wanted(key)) return;
    let length = 0;
    eachWord((term, x) => {
      length += x;
      if (term >= terms) return;
      let ratios = ratioCache.get(term);
      if (!ratios) {
        ratios = logRatios(term);
        ratioCache.set(term, ratios);
      }
      for (let j = 0; j < topics; j++) scores[j] += x * ratios[j];
    });
    for (let j = 0; j < topics; j++) scores[j] /= length || 1;
    visit(key, scores);
    scores.fill(0);
  });
}

/**
 * Returns the id of the topic with the best score. The id has the `POOR_FIT` bit if that score is below the
 * topic's entry in `poorScores`, and is 0 if the score is at most `NO_FIT_SHARE` of that entry.
 */
export function assignmentFor(scores: Float64Array, { poorScores }: TopicClassifier): number {
  const best = Math.max(...scores);
  const topic = scores.indexOf(best);
  if (topic < 0 || best <= NO_FIT_SHARE * poorScores[topic]) return 0;
  return (topic + 1) | (best < poorScores[topic] ? POOR_FIT : 0);
}
