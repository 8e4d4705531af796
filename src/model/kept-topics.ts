// Kept topics are topics stored in the index, as a lasting assignment of documents to numbered topics.
// Nothing but that assignment defines them, so they contain no text from the documents, and a refit cannot
// change them.

/** A topic that is stored in the index. */
export interface KeptTopic {
  /** The topic's number, from 1. It stays the same when documents are added or the model is refitted. */
  readonly id: number;
  /** The name that the user has given the topic, if any. */
  readonly name?: string;
}

/** The topics stored in an index, and the data needed to tell whether newer documents still fit them. */
export interface KeptTopics {
  /** The topics, in ascending order of id. */
  readonly topics: readonly KeptTopic[];
  /** The highest topic id that has been assigned. Ids are never reused. */
  readonly lastId: number;
  /** Documents with this key or a higher one were added after the topics were stored. */
  readonly firstNewKey: number;
  /**
   * The number of documents when the topics were stored, and how many of them had no topic.
   * `hasTooManyMisfits` compares newer documents with this baseline.
   */
  readonly usual: Misfits;
}

/** The size and thresholds of the classifier that assigns new documents to topics: see topic-classifier.ts. */
export interface ClassifierShape {
  /** The highest topic id. The classifier has a score for each id from 1 to this number. */
  readonly topics: number;
  /** The number of terms that the classifier knows. Terms with this number or a higher one are ignored. */
  readonly terms: number;
  /** For each topic, the score below which a document is a poor fit. */
  readonly poorScores: readonly number[];
}

export interface TopicClassifier extends ClassifierShape {
  /** Returns ln(1 + P(term | topic) / P(term)) for each topic, at index id − 1. */
  readonly logRatios: (term: number) => Float32Array;
}

/**
 * The stored topics after an edit, and each document's topic (see `TOPIC_ID`), indexed by document key. If
 * `kept` is absent, the topics are to be deleted.
 */
export interface EditedTopics {
  readonly kept?: KeptTopics;
  readonly assignments: Uint16Array;
}

/** Returns whether each topic id from 1 to `lastId` is in use, at index id − 1. Merging topics leaves gaps. */
export function idsInUse({ topics, lastId }: KeptTopics): boolean[] {
  return Array.from({ length: lastId }, (_, j) => topics.some(({ id }) => id === j + 1));
}

/** The bit mask of the topic id in a document's 16-bit assignment. The id 0 means no topic. */
export const TOPIC_ID = 0x7fff;
/**
 * The bit of a document's 16-bit topic assignment that marks a poor fit. With topic id 0, it marks a document
 * that is taken to be about a new subject.
 */
export const POOR_FIT = 0x8000;
/** The topic classifier's thresholds are set so that this share of held-out documents count as poor fits. */
export const POOR_SHARE = 0.1;

/** A number of `documents`, and how many of them are `misfits`, which have no topic or fit their topic poorly. */
export interface Misfits {
  readonly documents: number;
  readonly misfits: number;
}

/** `countMisfits` skips a document whose first passage has fewer words than this, excluding stop words. */
const MIN_WORDS = 3;

/**
 * Counts the documents from `firstRow` on, and those among them that have no topic or fit it poorly. A
 * document is skipped if its first passage is under `MIN_WORDS`, or if `assignmentOf` returns undefined.
 */
export function countMisfits(
  { owners, lengths }: { readonly owners: Uint32Array; readonly lengths: Uint32Array },
  assignmentOf: (key: number) => number | undefined,
  firstRow: number = 0,
): Misfits {
  let documents = 0;
  let misfits = 0;
  for (let row = firstRow; row < owners.length; row++) {
    const isFirst = owners[row] !== 0 && owners[row] !== owners[row - 1];
    const assignment = isFirst && lengths[row] >= MIN_WORDS ? assignmentOf(owners[row]) : undefined;
    if (assignment === undefined) continue;
    documents++;
    misfits += Number(assignment === 0 || assignment >= POOR_FIT);
  }
  return { documents, misfits };
}

/**
 * The thresholds of `hasTooManyMisfits`. The share of documents that fit no topic well must exceed the
 * expected share by both `excess` and `standardErrors` standard errors, and they must number at least
 * `misfits`.
 */
const SIGNIFICANCE = { excess: 0.15, standardErrors: 3, misfits: 3 };

/**
 * True if significantly more new documents fit the stored topics poorly than expected. This is a
 * two-proportion z-test, because the expected share is itself estimated from the earlier documents.
 */
export function hasTooManyMisfits({ documents, misfits }: Misfits, { usual }: KeptTopics): boolean {
  const earlier = Math.max(1, usual.documents);
  const expected = POOR_SHARE + ((1 - POOR_SHARE) * usual.misfits) / earlier;
  const error = Math.sqrt(expected * (1 - expected) * (1 / documents + 1 / earlier));
  const margin = Math.max(SIGNIFICANCE.excess, SIGNIFICANCE.standardErrors * error);
  return misfits >= SIGNIFICANCE.misfits && misfits / documents >= expected + margin;
}

/**
 * Removes the topic from every new document that fits poorly, and adds a warning. Call this when there are
 * too many poor fits for chance: they indicate a new subject, which must not inflate the existing topics.
 */
export function unassignPoorFits(
  assignments: Uint16Array,
  isNew: (index: number) => boolean,
  warnings: string[],
): void {
  let documents = 0;
  let unassigned = 0;
  assignments.forEach((own, index) => {
    if (!isNew(index)) return;
    documents++;
    if (own > 0 && own < POOR_FIT) return;
    assignments[index] = POOR_FIT;
    unassigned++;
  });
  warnings.push(
    `${unassigned} of the ${documents} new documents fit none of the kept topics, and have no topic.`,
  );
}
