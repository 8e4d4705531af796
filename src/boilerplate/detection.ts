// Finds the runs of a corpus that are boilerplate. A document's own text is the text that few others have. It needs twice
// as much of that as of repeated text; otherwise the repeated text is a large part of it, and so is its content. Each
// passage that holds a repeated run votes on it:
//
//   for, with the weight  (own letters − those needed) / all letters,  if its document has enough text of its own;
//   against, with the weight 1, if it has not.
//
// So any number of versions of one text weigh little, and exact copies have no vote. A run that nearly every document
// has is a template, and gets no vote against.
import { hashOf } from "../text/hash.js";
import { eachRun, isEdge, KEY, lettersOf, RUN_LETTERS, SEGMENT_SIZE, type Segments } from "./runs.js";

/**
 * The own letters that a document needs: so many for each repeated letter, and at least a sentence or two. After a repeated
 * sentence it needs a paragraph, since a quotation, a ticked option or a diagnosis may be the subject of a short text.
 */
const OWN_LETTERS = { perRepeatedLetter: 2, least: 80, afterSentence: 400 };
/** Text that occurs in this share of the documents sets none of them apart, and is treated as a page template. */
const TEMPLATE_SHARE = 0.9;
/** The votes that a run needs: one for each 2,000 passages, within these bounds, since a large corpus repeats more by chance. */
const SUPPORT = { share: 1 / 2000, least: 4, most: 10 };
/** A short segment by itself also needs the votes of this share of all passages. */
const EVERYWHERE = 0.1;
/** Votes are rounded to multiples of this, so that their sum is the same in any order. */
const VOTE_STEP = 2 ** -20;

/** The segments of whole documents. A row's start at `segmentStarts[row]`, and may be followed by an edge. */
export interface SegmentedRows {
  readonly segments: Segments;
  readonly segmentStarts: Uint32Array;
  /** Each row's document. */
  readonly owners: Uint32Array;
}

function neededSupport(passages: number): number {
  return Math.min(SUPPORT.most, Math.max(SUPPORT.least, SUPPORT.share * passages));
}

/** The key of every segment, in any order. */
export function segmentKeys(parts: readonly SegmentedRows[]): Int32Array {
  const keys = new Int32Array(parts.reduce((sum, { segments }) => sum + segments.length / SEGMENT_SIZE, 0));
  let end = 0;
  for (const { segments } of parts)
    for (let at = KEY; at < segments.length; at += SEGMENT_SIZE) keys[end++] = segments[at];
  return keys;
}

/** The slot of a key in a table of 2^`bits`, by Fibonacci hashing. */
const slotOf = (key: number, bits: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - bits);

/** The uses of each key that a corpus of so many passages has often enough for it to be boilerplate. Uses the keys up. */
export function frequentSegments(all: Int32Array, passages: number): Map<number, number> {
  const needed = neededSupport(passages);
  const uses = new Map<number, number>();
  // Most keys are used once. A count-min sketch rules those out, which leaves few to sort.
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

/** Returns the uses of a key, or 0. A Bloom filter spares most keys the look into the map, which is several times as slow. */
export function usesAmong(frequent: ReadonlyMap<number, number>): (key: number) => number {
  const filter = filters.get(frequent) ?? new Uint8Array(2 ** FILTER_BITS);
  if (!filters.has(frequent)) for (const key of frequent.keys()) filter[slotOf(key, FILTER_BITS)] = 1;
  filters.set(frequent, filter);
  return (key) => (filter[slotOf(key, FILTER_BITS)] === 0 ? 0 : (frequent.get(key) ?? 0));
}

export function eachDocument(
  { owners }: SegmentedRows,
  visit: (firstRow: number, endRow: number) => void,
): void {
  for (let first = 0, end = 0; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    visit(first, end);
  }
}

export interface RunTally {
  /** The votes for the run, less those against it. */
  support: number;
  /** One segment that is too short to be a run, and was taken without its neighbours. */
  readonly isScrap: boolean;
}

export function mergeTallies(a: RunTally, b: RunTally): RunTally {
  return { support: a.support + b.support, isScrap: a.isScrap || b.isScrap };
}

/** The votes of some of a corpus's documents, by run. `frequent` and `documents` are the whole corpus's. */
export function tallyRuns(
  part: SegmentedRows,
  frequent: ReadonlyMap<number, number>,
  documents: number,
): Map<number, RunTally> {
  const { segments, segmentStarts } = part;
  const uses = new Int32Array(segments.length / SEGMENT_SIZE);
  const usesOf = usesAmong(frequent);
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
    // A run of three or more segments is a menu, and no sentence.
    const least = first < lastOwn && last - first < 2 ? OWN_LETTERS.afterSentence : OWN_LETTERS.least;
    const spare =
      own - (isTemplate ? RUN_LETTERS : Math.max(least, OWN_LETTERS.perRepeatedLetter * repeated));
    const share = Math.round(spare / (own + repeated + template) / VOTE_STEP) * VOTE_STEP;
    const support = spare >= 0 ? share : isTemplate ? 0 : -1;
    const isScrap = first === last && lettersOf(segments, first) < RUN_LETTERS;
    const tally = tallies.get(key);
    if (!tally) tallies.set(key, { support, isScrap, lastVoter: row });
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

/** The keys of the runs that have enough votes, in a corpus of so many passages. */
export function supportedRuns(tallies: Iterable<[number, RunTally]>, passages: number): number[] {
  const needed = neededSupport(passages);
  return [...tallies].flatMap(([key, { support, isScrap }]) =>
    support >= Math.max(needed, isScrap ? EVERYWHERE * passages : 0) ? key : [],
  );
}

/** A site's name is boilerplate if as many titles end in it as a run needs votes. It is listed among the runs by its hash. */
export function supportedSuffixes(suffixes: ReadonlyMap<string, number>, passages: number): number[] {
  return [...suffixes].flatMap(([suffix, bearers]) =>
    bearers > neededSupport(passages) ? hashOf(suffix) : [],
  );
}
