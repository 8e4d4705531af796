// Turns partitions into one count matrix. The order of its rows depends only on the documents, and not on how
// they were partitioned.
import { type Counts, CountsBuilder } from "../terms/counts.js";
import type { WordTerms } from "../terms/dictionary.js";
import { NON_WORD } from "../terms/term.js";
import { FLAG_BITS, HEADING_TOKEN, TITLE_TOKEN, TO_CELL } from "../terms/token.js";
import type { Partition } from "./partition.js";

/** The passages of some partitions, sorted into the order of their documents. */
export interface OrderedRows {
  readonly documents: number;
  /** The key of each passage's document. */
  readonly owners: Uint32Array;
  /** Two offsets for each passage: its start and end in its document's text. */
  readonly spans: Uint32Array;
  readonly tokensOf: (row: number) => Uint32Array;
}

/**
 * Sorts the passages of the partitions into the order of the document `keys`. Documents that are not in
 * `keys` are omitted.
 */
export function orderRows(partitions: readonly Partition[], keys: ArrayLike<number>): OrderedRows {
  let highest = 0;
  for (const { owners } of partitions)
    for (let row = 0; row < owners.length; row++) highest = Math.max(highest, owners[row]);
  // Two numbers for each document key: the index of its partition, and its first row in that partition.
  const locations = new Uint32Array(2 * (highest + 1));
  partitions.forEach(({ owners }, number) => {
    for (let row = owners.length - 1; row >= 0; row--) {
      locations[2 * owners[row]] = number;
      locations[2 * owners[row] + 1] = row;
    }
  });
  const maxRows = partitions.reduce((sum, { owners }) => sum + owners.length, 0);
  const [owners, spans, sources] = [maxRows, 2 * maxRows, 2 * maxRows].map(
    (length) => new Uint32Array(length),
  );
  let rows = 0;
  for (let i = 0; i < keys.length; i++) {
    const number = locations[2 * keys[i]];
    const partition = partitions[number];
    for (let row = locations[2 * keys[i] + 1]; partition.owners[row] === keys[i]; row++, rows++) {
      owners[rows] = keys[i];
      spans[2 * rows] = partition.spans[2 * row];
      spans[2 * rows + 1] = partition.spans[2 * row + 1];
      sources[2 * rows] = number;
      sources[2 * rows + 1] = row;
    }
  }
  const tokensOf = (row: number): Uint32Array => {
    const { tokens, rowStarts } = partitions[sources[2 * row]];
    return tokens.subarray(rowStarts[sources[2 * row + 1]], rowStarts[sources[2 * row + 1] + 1]);
  };
  return {
    documents: keys.length,
    owners: owners.subarray(0, rows),
    spans: spans.subarray(0, 2 * rows),
    tokensOf,
  };
}

/**
 * Counts the terms of each passage. `muted` is `MUTED` to leave boilerplate uncounted, or 0 to count it. Even
 * in boilerplate, compound names, parts of words and the terms of fields other than the body are counted.
 */
export function countTerms({ owners, tokensOf }: OrderedRows, words: WordTerms, muted: number): Counts {
  const counts = new CountsBuilder(owners.length, words.entries.length, words.maxCells);
  for (let row = 0; row < owners.length; row++) countRow(tokensOf(row), words, muted, counts);
  return counts.finish();
}

function countRow(
  tokens: Uint32Array,
  { starts, terms, forms, roles }: WordTerms,
  muted: number,
  counts: CountsBuilder,
): void {
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    const cell = ((tokens[at] & (TITLE_TOKEN | HEADING_TOKEN)) << TO_CELL) + 1;
    const mainTerm = terms[starts[word]];
    counts.add(
      mainTerm,
      (tokens[at] & muted && roles[mainTerm] !== NON_WORD ? cell - 1 : cell) | forms[word],
    );
    for (let other = starts[word] + 1; other < starts[word + 1]; other++) counts.add(terms[other], cell);
  }
  counts.endRow();
}
