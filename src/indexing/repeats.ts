// Which runs of a corpus are boilerplate. Each passage that holds a run vouches for it, by the share of its document
// that is the document's own:
//
//   (Σ letters of a segment / the segment's uses in the corpus − SHORT_TEXT) / Σ letters.
//
// So any number of copies, versions or quotations of one text vouch as about one passage. A survey answer does not
// vouch at all, since people do give the same short answers.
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

/** In letters: a sentence or two. */
const SHORT_TEXT = 80;
/** The passages that must vouch for a run: one in 2,000, within these bounds, since a large corpus repeats more by chance. */
const SUPPORT = { share: 1 / 2000, least: 4, most: 10 };
/** For a short segment by itself, they must also be this share of all. */
const EVERYWHERE = 0.1;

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
  const { segments, rowStarts } = corpus;
  const uses = countUses(segments);
  const needed = Math.min(SUPPORT.most, Math.max(SUPPORT.least, SUPPORT.share * passages));
  const runs = new Set([...known, ...recurringRuns(corpus, uses, needed)]);
  const marks = new Uint8Array(uses.length);
  const mayRecur = (segment: number): boolean => known.size > 0 || uses[segment] >= needed;
  if (runs.size > 0)
    eachDocument(corpus, (first, end) =>
      markBoilerplate(segments, [rowStarts[first], rowStarts[end]], runs, marks, mayRecur),
    );
  return { runs, marks };
}

function eachDocument({ owners }: SegmentedRows, visit: (firstRow: number, endRow: number) => void): void {
  for (let first = 0, end = 0; first < owners.length; first = end) {
    while (end < owners.length && owners[end] === owners[first]) end++;
    visit(first, end);
  }
}

function recurringRuns(corpus: SegmentedRows, uses: Uint32Array, needed: number): number[] {
  const { segments, rowStarts } = corpus;
  const tallies = new Map<number, { support: number; row: number; isShort: boolean }>();
  let [row, share, total] = [0, 0, 0];
  const vouch = (key: number, first: number, last: number): void => {
    for (let at = first; at <= last; at++) if (uses[at] < needed) return;
    const tally = tallies.get(key);
    if (!tally)
      tallies.set(key, {
        support: share,
        row,
        isShort: first === last && lettersOf(segments, first) < RUN_LETTERS,
      });
    else if (tally.row !== row) [tally.support, tally.row] = [tally.support + share, row];
  };
  eachDocument(corpus, (first, end) => {
    let [own, all] = [0, 0];
    for (let at = rowStarts[first]; at < rowStarts[end]; at++) {
      if (isEdge(segments, at)) continue;
      own += lettersOf(segments, at) / uses[at];
      all += lettersOf(segments, at);
    }
    if (own <= SHORT_TEXT) return;
    share = (own - SHORT_TEXT) / all;
    total += share * (end - first);
    for (row = first; row < end; row++) {
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
        if (uses[at] >= needed && !isEdge(segments, at)) eachRun(segments, at, vouch);
    }
  });
  return [...tallies]
    .filter(([, { support, isShort }]) => support >= Math.max(needed, isShort ? EVERYWHERE * total : 0))
    .map(([key]) => key);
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
