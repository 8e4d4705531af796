import { type CsrMatrix, squaredNorm } from "../linalg/matrix/csr.js";
import type { CountList, IndexReader } from "../model/reader.js";
import { mergeCells } from "../terms/cell.js";
import { type CountRows, CountsBuilder } from "../terms/counts.js";
import { weigh } from "../terms/weighting.js";

/**
 * A text's term profile: the sparse unit vector of its weighted terms, including those outside the latent
 * model.
 */
export interface TermProfile {
  readonly terms: Uint32Array;
  readonly values: Float32Array;
}

/** Weights each row of a count matrix and scales it to unit length, which gives the term profile of each text. */
export function profilesOf(
  reader: IndexReader,
  counts: CountRows,
  weights: Float32Array = reader.weights,
): CsrMatrix<Float32Array> {
  const rows = weigh(counts, weights, reader.weighting);
  for (let i = 0; i < rows.rows && reader.weighting === "count"; i++) {
    const values = rows.values.subarray(rows.rowStarts[i], rows.rowStarts[i + 1]);
    const length = Math.sqrt(squaredNorm({ values }));
    for (let at = 0; at < values.length; at++) values[at] /= length;
  }
  return rows;
}

/** Returns a text's term profile (its unit vector of weighted terms), by applying `profiles` to one row. */
export function profileOf(
  reader: IndexReader,
  { indices, counts }: CountList,
  profiles: typeof profilesOf = profilesOf,
): TermProfile {
  const row = { rowStarts: Uint32Array.of(0, indices.length), columnIndices: indices, values: counts };
  const { columnIndices, values } = profiles(reader, row);
  return { terms: columnIndices, values };
}

export function toCountList(counts: ReadonlyMap<number, number>): CountList {
  return { indices: Uint32Array.from(counts.keys()), counts: Uint32Array.from(counts.values()) };
}

/** Merges the term counts of several texts into those of a single text. */
export function mergeCounts(lists: readonly CountList[]): CountList {
  if (lists.length === 1) return lists[0];
  const merged = new Map<number, number>();
  for (const { indices, counts } of lists) {
    indices.forEach((term, at) => merged.set(term, mergeCells(merged.get(term) ?? 0, counts[at])));
  }
  return toCountList(merged);
}

/** The two vectors by which a text is compared with others: its latent vector and its term profile. */
export interface TextVectors {
  readonly vector: Float32Array;
  readonly profile: TermProfile;
}

/**
 * A view of the index as whole documents instead of passages. The documents that have not been removed are
 * numbered from 0, in the order of their rows.
 */
export class WholeDocuments {
  /** The row of each document's first passage. */
  readonly firstRows: number[] = [];
  /** The row after each document's last passage. */
  readonly endRows: number[] = [];
  /** The number of the document that each row belongs to. The entry of a removed row has no meaning. */
  readonly ofRow: Uint32Array;
  readonly reader: IndexReader;

  constructor(reader: IndexReader) {
    const { owners } = reader;
    this.reader = reader;
    this.ofRow = new Uint32Array(owners.length);
    for (let row = 0; row < owners.length; row++) {
      if (owners[row] === 0) continue;
      if (row === 0 || owners[row] !== owners[row - 1]) this.firstRows.push(row);
      this.ofRow[row] = this.firstRows.length - 1;
      this.endRows[this.firstRows.length - 1] = row + 1;
    }
  }

  get count(): number {
    return this.firstRows.length;
  }

  /** Returns each document's key (its number in the index, as in `reader.owners`), in the order of their rows. */
  keys(): number[] {
    return this.firstRows.map((row) => this.reader.owners[row]);
  }

  /** Returns a document's latent vector, which is the sum of its passages' vectors. */
  vector(document: number): Float32Array {
    const first = this.reader.rowVector(this.firstRows[document]);
    if (this.endRows[document] === this.firstRows[document] + 1) return first;
    const sum = first.slice();
    for (let row = this.firstRows[document] + 1; row < this.endRows[document]; row++) {
      this.reader.rowVector(row).forEach((value, j) => (sum[j] += value));
    }
    return sum;
  }

  counts(document: number): CountList {
    const first = this.firstRows[document];
    return mergeCounts(
      Array.from({ length: this.endRows[document] - first }, (_, i) => this.reader.counts(first + i)),
    );
  }

  /** Returns a count matrix with one row for each of the `chosen` documents, by default all of them. */
  allCounts(chosen: readonly number[] = [...this.firstRows.keys()]): CountRows {
    const rows = this.reader.allCounts();
    if (chosen.length === this.ofRow.length && chosen.every((document, i) => document === i)) return rows;
    const { rowStarts, columnIndices, values } = rows;
    const merged = new CountsBuilder(chosen.length, this.reader.weights.length, values.length);
    for (const document of chosen) {
      const end = rowStarts[this.endRows[document]];
      for (let at = rowStarts[this.firstRows[document]]; at < end; at++)
        merged.add(columnIndices[at], values[at]);
      merged.endRow();
    }
    return merged.finish();
  }
}
