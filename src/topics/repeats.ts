// Finds short texts that are repeated. A stock answer such as "No comment" would be the strongest direction
// of a survey's matrix, and so become a topic. Such a text is therefore counted only once in a fit, and gets
// a topic only if other texts use its words too.
import { foldValue } from "../corpus/fields.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";

/** A passage is checked for being a repeated text only if it has at most this number of distinct terms. */
const MAX_TERMS = 4;
/**
 * If more than this share of the passages repeat an earlier short one, the collection consists of stock
 * answers, and the repeats are not left out of the fit.
 */
const MAX_COPY_SHARE = 0.8;

export interface Repeats {
  /**
   * Contains 1 for each passage to exclude from the fit: one that `isChosen` rejects, a non-answer such as
   * "no comment", or a copy listed in `originals`.
   */
  readonly leftOut: Uint8Array;
  /** Maps each short passage that has the same terms as an earlier one (a copy) to the first such passage. */
  readonly originals: ReadonlyMap<number, number>;
  /** The number of copies of the most repeated passage, not counting its first occurrence. */
  readonly maxCopies: number;
}

export function findRepeats(
  { rows, rowStarts, columnIndices }: CsrMatrix,
  nonAnswers: ReadonlySet<number>,
  isChosen: (row: number) => boolean,
): Repeats {
  const firsts = new Map<string, { row: number; copies: number }>();
  const originals = new Map<number, number>();
  const leftOut = new Uint8Array(rows);
  let usableRows = 0;
  let maxCopies = 0;
  for (let row = 0; row < rows; row++) {
    const length = rowStarts[row + 1] - rowStarts[row];
    if (length === 0) continue;
    if (!isChosen(row)) {
      leftOut[row] = 1;
      continue;
    }
    const terms =
      length > MAX_TERMS ? undefined : columnIndices.slice(rowStarts[row], rowStarts[row + 1]).sort();
    leftOut[row] = Number(terms?.every((term) => nonAnswers.has(term)) ?? false);
    usableRows += 1 - leftOut[row];
    if (!terms) continue;
    const first = firsts.get(terms.join());
    if (!first) firsts.set(terms.join(), { row, copies: 0 });
    else {
      first.copies++;
      maxCopies = Math.max(maxCopies, first.copies);
    }
    if (first && !leftOut[row]) originals.set(row, first.row);
  }
  if (originals.size > MAX_COPY_SHARE * usableRows) originals.clear();
  for (const copy of originals.keys()) leftOut[copy] = 1;
  return { leftOut, originals, maxCopies };
}

/**
 * Limits on the repeated texts that are reported: how many are listed, and the maximum length of each in
 * words (not counting stop words) and in characters.
 */
const SHOWN = { texts: 5, words: 8, characters: 80 };

/**
 * Returns the commonest short texts that occur as the whole text of more than one of `documents`. Case and a
 * final full stop or exclamation mark are ignored.
 */
export function repeatedTexts(
  { reader, wholeDocuments }: Snapshot,
  documents: readonly number[],
): { text: string; documents: number }[] {
  const found = new Map<string, { text: string; documents: number }>();
  for (const document of documents) {
    const first = wholeDocuments.firstRows[document];
    if (reader.lengths[first] > SHOWN.words) continue;
    const text = reader.document(reader.owners[first]).text.trim();
    const key = foldValue(text).replace(/[.!]$/, "");
    const earlier = found.get(key);
    if (earlier) earlier.documents++;
    else if (text !== "" && text.length <= SHOWN.characters) found.set(key, { text, documents: 1 });
  }
  return [...found.values()]
    .filter((one) => one.documents > 1)
    .sort((a, b) => b.documents - a.documents)
    .slice(0, SHOWN.texts);
}
