// Kept topics are a lasting assignment of documents to numbered topics. The assignment is all that defines them, so they hold no
// text, and no refit can move them.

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
  /** This many of the earlier documents had no topic. */
  readonly usual: Misfits;
}

/** The size of the classifier that assigns new documents: see topic-classifier.ts. */
export interface ClassifierShape {
  /** The topics have the ids from 1 to this number. */
  readonly topics: number;
  /** The classifier knows the terms that are numbered below this. */
  readonly terms: number;
  /** For each topic, a lower score than this is a poor fit. */
  readonly poorScores: readonly number[];
}

export interface TopicClassifier extends ClassifierShape {
  /** This gives ln(1 + P(term | topic) / P(term)) for each topic. */
  readonly logRatios: (term: number) => Float32Array;
}

/** The kept topics as an edit has left them, with the assignment of each key. Without `kept`, they are forgotten. */
export interface EditedTopics {
  readonly kept?: KeptTopics;
  readonly assignments: Uint16Array;
}

/** For each id from 1 to the last, this says whether a topic has it. A merge leaves a gap. */
export function idsInUse({ topics, lastId }: KeptTopics): boolean[] {
  return Array.from({ length: lastId }, (_, j) => topics.some(({ id }) => id === j + 1));
}

/** An assignment has a topic's id in these bits, or 0 for no topic. */
export const TOPIC_ID = 0x7fff;
/** This bit marks a document that fits its topic poorly. By itself it marks a document that is taken to be on a new subject. */
export const POOR_FIT = 0x8000;
/** A fit is poor if it is worse than that of all but this share of the earlier documents. */
export const POOR_SHARE = 0.1;

/** Of so many documents, so many have no topic or fit theirs poorly. */
export interface Misfits {
  readonly documents: number;
  readonly misfits: number;
}

/** A text of fewer words, stop words aside, cannot show that there is a new subject. */
const LEAST_WORDS = 3;

/** `assignmentOf` gives undefined for a document that is not to be counted. */
export function countMisfits(
  { owners, lengths }: { readonly owners: Uint32Array; readonly lengths: Uint32Array },
  assignmentOf: (key: number) => number | undefined,
  firstRow: number = 0,
): Misfits {
  let documents = 0;
  let misfits = 0;
  for (let row = firstRow; row < owners.length; row++) {
    const isFirst = owners[row] !== 0 && owners[row] !== owners[row - 1];
    const assignment = isFirst && lengths[row] >= LEAST_WORDS ? assignmentOf(owners[row]) : undefined;
    if (assignment === undefined) continue;
    documents++;
    misfits += Number(assignment === 0 || assignment >= POOR_FIT);
  }
  return { documents, misfits };
}

/** A share of misfits is remarkable if it is this much above the expected one, and by so many standard errors. */
const REMARKABLE = { excess: 0.15, standardErrors: 3, misfits: 3 };

/** This is a test of two proportions, since the expected share is itself known only from the earlier documents. */
export function areRemarkable({ documents, misfits }: Misfits, { usual }: KeptTopics): boolean {
  const earlier = Math.max(1, usual.documents);
  const expected = POOR_SHARE + ((1 - POOR_SHARE) * usual.misfits) / earlier;
  const error = Math.sqrt(expected * (1 - expected) * (1 / documents + 1 / earlier));
  const margin = Math.max(REMARKABLE.excess, REMARKABLE.standardErrors * error);
  return misfits >= REMARKABLE.misfits && misfits / documents >= expected + margin;
}

/** Remarkably many poor fits are no chance, but a new subject, which must not swell the old topics. They lose their topics. */
export function setNewSubjectApart(
  assignments: Uint16Array,
  isNew: (place: number) => boolean,
  warnings: string[],
): void {
  let documents = 0;
  let unassigned = 0;
  assignments.forEach((own, place) => {
    if (!isNew(place)) return;
    documents++;
    if (own > 0 && own < POOR_FIT) return;
    assignments[place] = POOR_FIT;
    unassigned++;
  });
  warnings.push(
    `${unassigned} of the ${documents} new documents fit none of the kept topics, and have no topic.`,
  );
}
