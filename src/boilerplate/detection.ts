// Finds the runs of a corpus that are boilerplate. A document's own text is the text that few others have. It needs twice
// as much of that as of repeated text; otherwise the repeated text is a large part of it, and so is its content. Each
// passage that holds a repeated run votes on it:
//
//   for, with the weight  (own letters − those needed) / all letters,  if its document has enough text of its own;
//   against, with the weight 1, if it has not.
//
// So any number of versions of one text weigh little, and exact copies have no vote. A run that nearly every document
// has is a template, and gets no vote against.
import {
  eachRun,
  isEdge,
  KEY,
  lettersOf,
  markBoilerplate,
  RUN_LETTERS,
  SEGMENT_SIZE,
  type Segments,
} from "./runs.js";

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
  const tallies = tallyRuns(corpus, uses, { needed, documents });
  const runs = new Set([...known, ...supportedRuns(tallies, passages)]);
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
  /** The votes for the run, less those against it. */
  support: number;
  /** The last row that has voted. */
  row: number;
  /** One segment that is too short to be a run, and was taken without its neighbours. */
  readonly isScrap: boolean;
}

/** The votes of some of a corpus's documents, which add up with those of the others. `uses` and `documents` are the whole corpus's. */
export function tallyRuns(
  corpus: SegmentedRows,
  uses: Uint32Array,
  { needed, documents }: { readonly needed: number; readonly documents: number },
): Map<number, RunTally> {
  const { segments, rowStarts } = corpus;
  const tallies = new Map<number, RunTally>();
  const templateUses = TEMPLATE_SHARE * documents;
  let row = 0;
  let letters = { own: 0, repeated: 0, template: 0 };
  let lastOwn = 0;
  const vote = (key: number, first: number, last: number): void => {
    let fewestUses = Infinity;
    for (let at = first; at <= last; at++) fewestUses = Math.min(fewestUses, uses[at]);
    if (fewestUses < needed) return;
    const { own, repeated, template } = letters;
    const isTemplate = fewestUses >= templateUses;
    // A run of three or more segments is a menu, and no sentence.
    const least = first < lastOwn && last - first < 2 ? OWN_LETTERS.afterSentence : OWN_LETTERS.least;
    const spare =
      own - (isTemplate ? RUN_LETTERS : Math.max(least, OWN_LETTERS.perRepeatedLetter * repeated));
    const support = spare >= 0 ? spare / (own + repeated + template) : isTemplate ? 0 : -1;
    const isScrap = first === last && lettersOf(segments, first) < RUN_LETTERS;
    const tally = tallies.get(key);
    if (!tally) tallies.set(key, { support, row, isScrap });
    else if (tally.row !== row) [tally.support, tally.row] = [tally.support + support, row];
  };
  eachDocument(corpus, (first, end) => {
    letters = { own: 0, repeated: 0, template: 0 };
    for (let at = rowStarts[first]; at < rowStarts[end]; at++) {
      if (isEdge(segments, at)) continue;
      const kind = uses[at] < needed ? "own" : uses[at] < templateUses ? "repeated" : "template";
      letters[kind] += lettersOf(segments, at);
      if (kind === "own") lastOwn = at;
    }
    if (letters.own === 0) return;
    for (row = first; row < end; row++) {
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
        if (uses[at] >= needed && !isEdge(segments, at)) eachRun(segments, at, vote);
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
