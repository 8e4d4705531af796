// Which runs of a corpus are boilerplate: those that enough passages hold beside text of their own. A passage counts
// by the share of its document that is found nowhere else,
//
//   (Σ letters of a segment / the segment's uses in the corpus − an allowance) / Σ letters.
//
// So any number of copies or versions of one text count as about one passage. The allowance keeps what short texts
// say in the same words: see `allowanceFor`.
import {
  eachRun,
  isEdge,
  KEY,
  lettersOf,
  markBoilerplate,
  RUN_LETTERS,
  SEGMENT_SIZE,
  type Segments,
} from "../text/boilerplate.js";
import type { Span } from "../text/passages.js";

/** In letters: a sentence or two. */
const SHORT_TEXT = 80;
/** A paragraph. */
const LONG_TEXT = 400;
/** What this share of the documents have sets none of them apart. */
const MOST = 2 / 3;
/** The passages that must hold a run: one in 2,000, within these bounds, since a large corpus repeats more by chance. */
const SUPPORT = { share: 1 / 2000, least: 4, most: 10 };
/** For a short segment by itself, they must also be this share of all. */
const EVERYWHERE = 0.1;
/** For a text that is also a document by itself, they must be that share, or this many times as many. */
const QUOTED = 5;

/** The segments of whole documents. A row's start at `rowStarts[row]`, and may be followed by an edge. */
export interface SegmentedRows {
  readonly segments: Segments;
  readonly rowStarts: Uint32Array;
  /** Each row's document. */
  readonly owners: Uint32Array;
}

export interface Repeats {
  /** The keys of the runs that are boilerplate, those that were known included. */
  readonly runs: Set<number>;
  /** 1 for each segment that is in one. */
  readonly marks: Uint8Array;
}

/** `passages` are those of the whole index, of which these rows may be only the newest. */
export function findRepeats(corpus: SegmentedRows, known: ReadonlySet<number>, passages: number): Repeats {
  const uses = countUses(corpus.segments);
  const needed = neededSupport(passages);
  let documents = 0;
  eachDocument(corpus, () => documents++);
  const { tallies, total, unoriginal } = tallyRuns(corpus, uses, { needed, documents });
  const supported = supportedRuns(tallies, total, needed);
  const quoted = quotedRuns(corpus.segments, unoriginal, supported);
  const runs = new Set([...known, ...withoutQuoted(supported, quoted, total, needed)]);
  return { runs, marks: markRuns(corpus, runs, (segment) => known.size > 0 || uses[segment] >= needed) };
}

export function neededSupport(passages: number): number {
  return Math.min(SUPPORT.most, Math.max(SUPPORT.least, SUPPORT.share * passages));
}

/** 1 for each segment that is in one of the runs. */
export function markRuns(
  corpus: SegmentedRows,
  runs: ReadonlySet<number>,
  mayRecur: (segment: number) => boolean,
): Uint8Array {
  const { segments, rowStarts } = corpus;
  const marks = new Uint8Array(segments.length / SEGMENT_SIZE);
  if (runs.size > 0)
    eachDocument(corpus, (first, end) =>
      markBoilerplate(segments, [rowStarts[first], rowStarts[end]], runs, marks, mayRecur),
    );
  return marks;
}

function eachDocument({ owners }: SegmentedRows, visit: (firstRow: number, endRow: number) => void): void {
  for (let first = 0, end = 0; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    visit(first, end);
  }
}

export interface RunTally {
  support: number;
  /** The last that has counted. */
  row: number;
  /** One segment that is too short to be a run, and was taken without its neighbours. */
  readonly isScrap: boolean;
}

/**
 * A sentence or two ahead of a short text may be its subject: a ticked option, or a diagnosis. Frames close a text,
 * come in many lines, or are in most documents. People also give the same answer of a few words.
 */
function allowanceFor(letters: number, isFrame: boolean): number {
  return !isFrame ? LONG_TEXT : letters < RUN_LETTERS ? SHORT_TEXT : RUN_LETTERS;
}

/** What some of a corpus's documents show. The supports and the totals of several such parts add up. */
export interface Tallies {
  readonly tallies: Map<number, RunTally>;
  /** The support of a run that every passage had. */
  readonly total: number;
  /** The documents that have no rare segment, and are more than a sentence or two. */
  readonly unoriginal: Span[];
}

/** `uses` and `documents` are those of the whole corpus. */
export function tallyRuns(
  corpus: SegmentedRows,
  uses: Uint32Array,
  { needed, documents }: { readonly needed: number; readonly documents: number },
): Tallies {
  const { segments, rowStarts } = corpus;
  const [tallies, unoriginal] = [new Map<number, RunTally>(), [] as Span[]];
  let [row, own, all, total, lastRare] = [0, 0, 0, 0, 0];
  const count = (key: number, first: number, last: number): void => {
    let [letters, lines, fewestUses] = [0, 0, Infinity];
    for (let at = first; at <= last; at++) {
      if ((fewestUses = Math.min(fewestUses, uses[at])) < needed) return;
      if (isEdge(segments, at)) continue;
      letters += lettersOf(segments, at);
      lines++;
    }
    const isFrame = first > lastRare || lines > 2 || fewestUses >= MOST * documents;
    const support = Math.max(0, own - allowanceFor(letters, isFrame)) / all;
    const tally = tallies.get(key);
    if (!tally) tallies.set(key, { support, row, isScrap: first === last && letters < RUN_LETTERS });
    else if (tally.row !== row) [tally.support, tally.row] = [tally.support + support, row];
  };
  eachDocument(corpus, (first, end) => {
    own = all = lastRare = 0;
    for (let at = rowStarts[first]; at < rowStarts[end]; at++) {
      if (isEdge(segments, at)) continue;
      own += lettersOf(segments, at) / uses[at];
      all += lettersOf(segments, at);
      if (uses[at] < needed) lastRare = at;
    }
    if (lastRare === 0 && all > 2 * SHORT_TEXT) unoriginal.push([rowStarts[first], rowStarts[end]]);
    if (own <= RUN_LETTERS) return;
    total += (Math.max(0, own - SHORT_TEXT) / all) * (end - first);
    for (row = first; row < end; row++) {
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
        if (uses[at] >= needed && !isEdge(segments, at)) eachRun(segments, at, count);
    }
  });
  return { tallies, total, unoriginal };
}

/** The runs that enough passages hold, with their support. */
export function supportedRuns(
  tallies: Iterable<[number, RunTally]>,
  total: number,
  needed: number,
): Map<number, number> {
  const runs = new Map<number, number>();
  for (const [key, { support, isScrap }] of tallies)
    if (support >= Math.max(needed, isScrap ? EVERYWHERE * total : 0)) runs.set(key, support);
  return runs;
}

export function withoutQuoted(
  supported: ReadonlyMap<number, number>,
  quoted: ReadonlySet<number>,
  total: number,
  needed: number,
): number[] {
  const least = Math.min(QUOTED * needed, EVERYWHERE * total);
  return [...supported].flatMap(([key, support]) => (quoted.has(key) && support < least ? [] : key));
}

/** The runs of those `documents` that have nothing else. Such a one is the source of what the others repeat. */
export function quotedRuns(
  segments: Segments,
  documents: readonly Span[],
  supported: ReadonlyMap<number, number>,
): Set<number> {
  const [runs, quoted] = [new Set(supported.keys()), new Set<number>()];
  const marks = new Uint8Array(segments.length / SEGMENT_SIZE);
  for (const [first, end] of documents) {
    if (markBoilerplate(segments, [first, end], runs, marks)) continue;
    for (let at = first; at < end; at++)
      if (!isEdge(segments, at)) eachRun(segments, at, (key) => void (runs.has(key) && quoted.add(key)));
  }
  return quoted;
}

/** For each segment, how many have its key. A Map would take ten times as long, and holds only 16 million. */
function countUses(segments: Segments): Uint32Array {
  const count = segments.length / SEGMENT_SIZE;
  const bits = Math.ceil(Math.log2(1.5 * count + 1));
  // A slot is a key and its count.
  const [table, slots] = [new Uint32Array(2 << bits), new Uint32Array(count)];
  const multiplier = (Math.random() * 2 ** 32) | 1;
  for (let at = 0; at < count; at++) {
    const key = segments[SEGMENT_SIZE * at + KEY];
    let slot = Math.imul(key, multiplier) >>> (32 - bits);
    while (table[2 * slot + 1] !== 0 && table[2 * slot] !== key) slot = (slot + 1) & ((1 << bits) - 1);
    table[2 * slot] = key;
    table[2 * slot + 1]++;
    slots[at] = slot;
  }
  for (let at = 0; at < count; at++) slots[at] = table[2 * slots[at] + 1];
  return slots;
}
