// Kept topics are a lasting assignment of documents to numbered topics. The assignment is all that defines them, so they hold no
// text, and no refit can move them. A multinomial naive Bayes classifier, learnt from the assigned documents, assigns new ones.
// With x = ln(1 + count), a document scores for each topic
//
//   Σ x · ln(1 + P(term | topic) / P(term)) / Σ x
import { row, zeros32 } from "../linalg/matrix/dense.js";
import type { Factor } from "../linalg/matrix/products.js";
import { COUNT } from "../terms/cell.js";
import type { CountRows } from "../terms/counts.js";
import { logOfCount } from "../terms/weighting.js";

export interface KeptTopic {
  readonly id: number;
  readonly name?: string;
}

export interface KeptTopics {
  /** The ids ascend. */
  readonly topics: readonly KeptTopic[];
  /** This is the highest id that has been given out. No id is given out twice. */
  readonly lastId: number;
  /** The documents with this key or a higher one have come since the topics were kept. */
  readonly firstNewKey: number;
  /** This share of new documents is expected to fit poorly, if they are like the earlier ones. */
  readonly usualMisfit: number;
}

/** The kept topics as an edit has left them, with the assignment of each key. Without `kept`, they are forgotten. */
export interface EditedTopics {
  readonly kept?: KeptTopics;
  readonly assignments: Uint16Array;
}

/** An assignment has a topic's id in these bits, or 0 for no topic. */
export const TOPIC_ID = 0x7fff;
/** This bit marks a document that fits its topic poorly. Such a document teaches the classifier nothing. */
export const POOR_FIT = 0x8000;

/** A score is poor if it is lower than this share of the scores of held-out documents. */
export const POOR_SHARE = 0.1;
/** A document gets no topic if its best score is under this share of a poor one. */
const NO_FIT = 0.3;
const HELD_OUT_DOCUMENTS = 1000;

/** Consecutive rows of counts. The rows of one document lie together, and a removed row has the owner 0. */
export interface OwnedRows {
  readonly counts: CountRows;
  readonly owners: ArrayLike<number>;
  /** A term with the global weight 0, such as a stop word, does not count. */
  readonly weights: Float32Array;
}

export interface TopicClassifier {
  /** The topics have the ids from 1 to this number. */
  readonly topics: number;
  /** The classifier knows the terms that are numbered below this. */
  readonly terms: number;
  /** This gives ln(1 + P(term | topic) / P(term)) for each topic. */
  readonly logRatios: (term: number) => Float32Array;
  readonly poorScore: number;
}

type EachWord = (visit: (term: number, x: number) => void) => void;

/** Presents each document's key, and a way to visit its words. */
function eachDocument(
  { counts, owners, weights }: OwnedRows,
  visit: (key: number, eachWord: EachWord) => void,
): void {
  const { rowStarts, columnIndices, values } = counts;
  let [first, end] = [0, 0];
  const eachWord: EachWord = (visitWord) => {
    for (let at = rowStarts[first]; at < rowStarts[end]; at++)
      if (weights[columnIndices[at]] > 0 && values[at] & COUNT)
        visitWord(columnIndices[at], logOfCount(1 + (values[at] & COUNT)));
  };
  for (; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    if (owners[first] !== 0) visit(owners[first], eachWord);
  }
}

/** `assignments` has an entry for each key. The table has the log ratios of the first `terms` terms. */
export function learnTopics(
  rows: OwnedRows,
  assignments: Uint16Array,
  { terms, topics }: Pick<TopicClassifier, "terms" | "topics">,
): TopicClassifier & { readonly table: Factor } {
  const teaches = (key: number): boolean => assignments[key] > 0 && assignments[key] < POOR_FIT;
  const [table, ofTerm, ofTopic] = [
    zeros32(terms, topics),
    new Float64Array(terms),
    new Float64Array(topics),
  ];
  const { values } = table;
  let teachers = 0;
  eachDocument(rows, (key, eachWord) => {
    if (!teaches(key)) return;
    const topic = assignments[key] - 1;
    teachers++;
    eachWord((term, x) => {
      if (term >= terms) return;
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
  const [heldOut, step] = [[] as number[], Math.ceil(teachers / HELD_OUT_DOCUMENTS)];
  eachDocument(rows, (key, eachWord) => {
    if (!teaches(key) || teachers-- % step !== 0) return;
    const own = new Map<number, number>();
    let [length, whole, sum] = [0, 0, 0];
    eachWord((term, x) => {
      length += x;
      if (term < terms && (whole += x)) own.set(term, x + (own.get(term) ?? 0));
    });
    for (const [term, x] of own) sum += x * logRatio(term, assignments[key] - 1, x, whole);
    heldOut.push(sum / (length || 1));
  });
  const poorScore = heldOut.sort((a, b) => a - b)[Math.floor(POOR_SHARE * heldOut.length)] ?? 0;
  for (let at = 0; at < values.length; at++)
    if (values[at] > 0) values[at] = logRatio(Math.floor(at / topics), at % topics);
  return { terms, topics, table, poorScore, logRatios: (term) => row(table, term) };
}

/** Presents the scores of each document that is `wanted`. They are valid until the next are presented. */
export function scoreDocuments(
  rows: OwnedRows,
  { terms, topics, logRatios }: TopicClassifier,
  wanted: (key: number) => boolean,
  visit: (key: number, scores: Float64Array) => void,
): void {
  const [scores, known] = [new Float64Array(topics), new Map<number, Float32Array>()];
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
export function assignmentFor(scores: Float64Array, { poorScore }: TopicClassifier): number {
  const best = Math.max(...scores);
  if (best <= NO_FIT * poorScore) return 0;
  return (scores.indexOf(best) + 1) | (best < poorScore ? POOR_FIT : 0);
}

/** A share of misfits is remarkable if it is this much above the usual one, and by so many standard errors. */
const MISFIT = { excess: 0.1, standardErrors: 3, leastDocuments: 3 };

/** Counts the new documents that have no topic or fit theirs poorly. Returns 0 unless they are many more than usual. */
export function remarkableMisfits(assignments: ArrayLike<number>, { usualMisfit }: KeptTopics): number {
  const { length } = assignments;
  const misfits = Array.from(assignments).filter(
    (assignment) => assignment === 0 || assignment >= POOR_FIT,
  ).length;
  const margin = MISFIT.standardErrors * Math.sqrt((usualMisfit * (1 - usualMisfit)) / length);
  const isRemarkable =
    misfits >= MISFIT.leastDocuments && misfits / length >= usualMisfit + Math.max(MISFIT.excess, margin);
  return isRemarkable ? misfits : 0;
}
