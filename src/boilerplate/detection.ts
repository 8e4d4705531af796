// Decides by a vote which repeated runs of segments (see runs.ts) are boilerplate. A document's own text is
// the text that few other documents have. A document needs twice as much own text as repeated text; otherwise
// the repeated text is taken to be its content. Each passage that contains a repeated run votes on it:
//
//   for, with weight (own letters − letters needed) / all letters, if its document has enough own text;
//   against, with weight 1, if it does not.
//
// Near copies of one text have little own text, so they give little support. Exact copies have none, and do
// not vote. A run that nearly every document contains is a page template, and gets no votes against.
import { hashOf } from "../text/hash.js";
import { eachRun, isEdge, KEY, lettersOf, RUN_LETTERS, SEGMENT_SIZE, type Segments } from "./runs.js";

/**
 * The letters of unrepeated text that a document needs to vote that repeated text is boilerplate:
 * `perRepeatedLetter` for each repeated letter, and at least `min`, a sentence or two. If the repeated text
 * is a sentence that comes first, the minimum is `afterSentence`, a paragraph, because a quotation, a ticked
 * option or a diagnosis may be the subject of a short text. A page template needs only `RUN_LETTERS`.
 */
const OWN_LETTERS = { perRepeatedLetter: 2, min: 80, afterSentence: 400 };
/** Text that occurs at least this many times per document, on average, is taken for a page template. */
const TEMPLATE_SHARE = 0.9;
/**
 * The net votes that a run of text needs to be boilerplate: one per 2,000 passages, clamped between `min` and
 * `max`. The threshold rises because a large corpus repeats more text by chance.
 */
const SUPPORT = { share: 1 / 2000, min: 4, max: 10 };
/**
 * A sentence or line with fewer than `RUN_LETTERS` letters is boilerplate by itself, whatever surrounds it,
 * only if its votes reach this share of the number of passages.
 */
const SHORT_SEGMENT_SHARE = 0.1;
/** Votes are rounded to multiples of this step, so that their floating-point sum is the same in any order. */
const VOTE_STEP = 2 ** -20;

/** The segments (sentences, lines and table cells) of the passages of some whole documents. */
export interface SegmentedRows {
  readonly segments: Segments;
  /** The index in `segments` at which each passage starts. A passage may end with a page boundary (`EDGE`). */
  readonly segmentStarts: Uint32Array;
  /** The key of the document that each passage belongs to. */
  readonly owners: Uint32Array;
}

function neededSupport(passages: number): number {
  return Math.min(SUPPORT.max, Math.max(SUPPORT.min, SUPPORT.share * passages));
}

/** Returns the hash of every sentence, line and table cell in `parts`, including duplicates. */
export function segmentKeys(parts: readonly SegmentedRows[]): Int32Array {
  const keys = new Int32Array(parts.reduce((sum, { segments }) => sum + segments.length / SEGMENT_SIZE, 0));
  let end = 0;
  for (const { segments } of parts)
    for (let at = KEY; at < segments.length; at += SEGMENT_SIZE) keys[end++] = segments[at];
  return keys;
}

/** Returns a key's slot in a table of size 2^`bits`, by Fibonacci hashing. */
const slotOf = (key: number, bits: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - bits);

/**
 * Counts the hashes in `all`, and returns the counts that are high enough for boilerplate in a corpus of
 * `passages` passages. Overwrites the contents of `all`.
 */
export function frequentSegments(all: Int32Array, passages: number): Map<number, number> {
  const needed = neededSupport(passages);
  const uses = new Map<number, number>();
  // Most hashes occur only once. A one-row count-min sketch rules those out, which leaves few to sort.
  const bits = Math.min(30, 33 - Math.clz32(all.length));
  const sketch = new Uint8ClampedArray(2 ** bits);
  let kept = 0;
  for (let at = 0; at < all.length; at++) sketch[slotOf(all[at], bits)]++;
  for (let at = 0; at < all.length; at++) if (sketch[slotOf(all[at], bits)] >= needed) all[kept++] = all[at];
  const keys = all.subarray(0, kept).sort();
  for (let first = 0, end = 0; first < keys.length; first = end) {
    while (end < keys.length && keys[end] === keys[first]) end++;
    if (end - first >= needed) uses.set(keys[first], end - first);
  }
  return uses;
}

const FILTER_BITS = 18;
const filters = new WeakMap<object, Uint8Array>();

/**
 * Returns a function that looks up a segment hash's count in `frequent`, or 0 if it is absent. A Bloom filter
 * rejects most hashes without the map lookup, which is several times slower.
 */
export function occurrenceLookup(frequent: ReadonlyMap<number, number>): (key: number) => number {
  const filter = filters.get(frequent) ?? new Uint8Array(2 ** FILTER_BITS);
  if (!filters.has(frequent)) for (const key of frequent.keys()) filter[slotOf(key, FILTER_BITS)] = 1;
  filters.set(frequent, filter);
  return (key) => (filter[slotOf(key, FILTER_BITS)] === 0 ? 0 : (frequent.get(key) ?? 0));
}

/** Calls `visit` with the half-open range of passages that belongs to each document. */
export function eachDocument(
  { owners }: SegmentedRows,
  visit: (firstRow: number, endRow: number) => void,
): void {
  for (let first = 0, end = 0; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    visit(first, end);
  }
}

/** The result of the vote on whether one run of sentences or lines (see runs.ts) is boilerplate. */
export interface RunTally {
  /** The sum of the weighted votes of the passages that contain the text. A positive vote is for boilerplate. */
  support: number;
  /** True if the text is a single sentence, line or table cell with fewer than `RUN_LETTERS` letters. */
  readonly isShortSegment: boolean;
}

export function mergeTallies(a: RunTally, b: RunTally): RunTally {
  return { support: a.support + b.support, isShortSegment: a.isShortSegment || b.isShortSegment };
}

/**
 * Counts one partition's votes on whether each repeated run (see runs.ts) is boilerplate, by the run's hash.
 * `frequent`, from `frequentSegments`, and the number of `documents` describe the whole corpus.
 */
export function tallyRuns(
  part: SegmentedRows,
  frequent: ReadonlyMap<number, number>,
  documents: number,
): Map<number, RunTally> {
  const { segments, segmentStarts } = part;
  const uses = new Int32Array(segments.length / SEGMENT_SIZE);
  const usesOf = occurrenceLookup(frequent);
  for (let at = 0; at < uses.length; at++)
    uses[at] = isEdge(segments, at) ? documents : usesOf(segments[SEGMENT_SIZE * at + KEY]);
  const tallies = new Map<number, RunTally & { lastVoter: number }>();
  const templateUses = TEMPLATE_SHARE * documents;
  let row = 0;
  let letters = { own: 0, repeated: 0, template: 0 };
  let lastOwn = 0;
  const vote = (key: number, first: number, last: number): void => {
    let fewestUses = Infinity;
    for (let at = first; at <= last; at++) fewestUses = Math.min(fewestUses, uses[at]);
    if (fewestUses === 0) return;
    const { own, repeated, template } = letters;
    const isTemplate = fewestUses >= templateUses;
    // `afterSentence` applies if the repeated text is a sentence and unrepeated text follows it. Three or
    // more repeated segments together are taken for a menu, not a sentence.
    const minOwn = first < lastOwn && last - first < 2 ? OWN_LETTERS.afterSentence : OWN_LETTERS.min;
    const spare =
      own - (isTemplate ? RUN_LETTERS : Math.max(minOwn, OWN_LETTERS.perRepeatedLetter * repeated));
    const share = Math.round(spare / (own + repeated + template) / VOTE_STEP) * VOTE_STEP;
    const against = isTemplate ? 0 : -1;
    const support = spare >= 0 ? share : against;
    const isShortSegment = first === last && lettersOf(segments, first) < RUN_LETTERS;
    const tally = tallies.get(key);
    if (!tally) tallies.set(key, { support, isShortSegment, lastVoter: row });
    else if (tally.lastVoter !== row) {
      tally.support += support;
      tally.lastVoter = row;
    }
  };
  eachDocument(part, (first, end) => {
    letters = { own: 0, repeated: 0, template: 0 };
    for (let at = segmentStarts[first]; at < segmentStarts[end]; at++) {
      if (isEdge(segments, at)) continue;
      if (uses[at] >= templateUses) letters.template += lettersOf(segments, at);
      else if (uses[at] > 0) letters.repeated += lettersOf(segments, at);
      else {
        letters.own += lettersOf(segments, at);
        lastOwn = at;
      }
    }
    if (letters.own === 0) return;
    for (row = first; row < end; row++) {
      for (let at = segmentStarts[row]; at < segmentStarts[row + 1]; at++)
        if (uses[at] > 0 && !isEdge(segments, at)) eachRun(segments, at, vote);
    }
  });
  return tallies;
}

/** Returns the hashes of the runs with enough votes to be boilerplate in a corpus of `passages` passages. */
export function supportedRuns(tallies: Iterable<[number, RunTally]>, passages: number): number[] {
  const needed = neededSupport(passages);
  return [...tallies].flatMap(([key, { support, isShortSegment }]) =>
    support >= Math.max(needed, isShortSegment ? SHORT_SEGMENT_SHARE * passages : 0) ? key : [],
  );
}

/**
 * Returns the hashes of the site names that are boilerplate. `suffixes` has the number of titles that end in
 * each name, which must exceed `neededSupport`. The hashes join those of repeated text in `Boilerplate.runs`.
 */
export function supportedSuffixes(suffixes: ReadonlyMap<string, number>, passages: number): number[] {
  return [...suffixes].flatMap(([suffix, titleCount]) =>
    titleCount > neededSupport(passages) ? hashOf(suffix) : [],
  );
}
