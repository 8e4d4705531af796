// A few words that many people write, such as "No comment", would be the strongest direction of a survey's matrix, and so
// become a topic. Such a text counts once in a fit. It then gets a topic only if other texts use its words too.
import { plain } from "../corpus/fields.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { CsrMatrix } from "../linalg/matrix/csr.js";

/** A repeated text has at most so many terms. */
const MOST_TERMS = 4;
/** If a larger share of the rows are copies, the collection consists of stock answers, and each copy counts. */
const MOST_COPIES = 0.8;

export interface Repeats {
  /** This has a 1 for each row that a fit is not to see: one that is not chosen, a non-answer or a copy. */
  readonly leftOut: Uint8Array;
  /** For each copy, this gives the first row that has the same terms. */
  readonly originals: ReadonlyMap<number, number>;
  /** The row that is repeated most has this many copies. */
  readonly mostCopies: number;
}

export function findRepeats(
  { rows, rowStarts, columnIndices }: CsrMatrix,
  nonAnswers: ReadonlySet<number>,
  isChosen: (row: number) => boolean,
): Repeats {
  const firsts = new Map<string, { row: number; copies: number }>();
  const originals = new Map<number, number>();
  const leftOut = new Uint8Array(rows);
  let filled = 0;
  let mostCopies = 0;
  for (let row = 0; row < rows; row++) {
    const length = rowStarts[row + 1] - rowStarts[row];
    if (length === 0 || (leftOut[row] = Number(!isChosen(row)))) continue;
    const terms =
      length > MOST_TERMS ? undefined : columnIndices.slice(rowStarts[row], rowStarts[row + 1]).sort();
    leftOut[row] = Number(terms?.every((term) => nonAnswers.has(term)) ?? false);
    filled += 1 - leftOut[row];
    if (!terms) continue;
    const first = firsts.get(terms.join());
    if (!first) firsts.set(terms.join(), { row, copies: 0 });
    else mostCopies = Math.max(mostCopies, ++first.copies);
    if (first && !leftOut[row]) originals.set(row, first.row);
  }
  if (originals.size > MOST_COPIES * filled) originals.clear();
  for (const copy of originals.keys()) leftOut[copy] = 1;
  return { leftOut, originals, mostCopies };
}

/** A repeated text that is shown has at most so many words that are no stop words, and so many characters. */
const SHOWN = { texts: 5, words: 8, characters: 80 };

/** The commonest short texts that several of these documents have. Letter case and a final stop make no difference. */
export function repeatedTexts(
  { reader, wholeDocuments }: Snapshot,
  documents: readonly number[],
): { text: string; documents: number }[] {
  const found = new Map<string, { text: string; documents: number }>();
  for (const document of documents) {
    const first = wholeDocuments.firstRows[document];
    if (reader.lengths[first] > SHOWN.words) continue;
    const text = reader.document(reader.owners[first]).text.trim();
    const key = plain(text).replace(/[.!]$/, "");
    const earlier = found.get(key);
    if (earlier) earlier.documents++;
    else if (text !== "" && text.length <= SHOWN.characters) found.set(key, { text, documents: 1 });
  }
  return [...found.values()]
    .filter((one) => one.documents > 1)
    .sort((a, b) => b.documents - a.documents)
    .slice(0, SHOWN.texts);
}
