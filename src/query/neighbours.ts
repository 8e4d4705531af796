// The likeness of two documents is  ½ · max(latent similarity, 0) + ½ · cosine of their weighted terms.
// The first half finds the same subject in other words. The second keeps two texts on one subject below a
// near-duplicate. Without a latent vector on both sides, it is the second alone. A long file counts as one whole.
import { byScore, type Corpus, type CountList, NO_SCORE, type Scored } from "./corpus.js";
import { Probe } from "./resolutions.js";
import { SCAN_ERROR } from "./scanner.js";
import { mergeCounts, profileOf, type TermProfile } from "./term-profile.js";

/** Documents that share one of a text's rarest terms are candidates too, wherever they lie in the latent space. */
const RARE_TERMS = 3;
const HOLDERS_PER_TERM = 8;

export interface Whole {
  readonly vector: Float32Array;
  readonly profile: TermProfile;
}

/** How many of the nearest in the latent space are scored in full, to find `limit` neighbours. */
export function poolSize(limit: number): number {
  return Math.max(64, 2 * limit);
}

/** The live documents, numbered in the order of their rows, each as one whole. */
export class Documents {
  /** Each document's first row, and the row after its last. */
  readonly firstRows: number[] = [];
  readonly endRows: number[] = [];
  /** Each live row's document. */
  readonly ofRow: Uint32Array;
  readonly corpus: Corpus;
  /** Scratch: one text's weights, by term. */
  readonly #spread: Float32Array;

  constructor(corpus: Corpus) {
    const { owners } = corpus;
    this.corpus = corpus;
    this.ofRow = new Uint32Array(owners.length);
    this.#spread = new Float32Array(corpus.weights.length);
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

  /** The sum of its passages' vectors. */
  vector(document: number): Float32Array {
    const first = this.corpus.rowVector(this.firstRows[document]);
    if (this.endRows[document] === this.firstRows[document] + 1) return first;
    const sum = first.slice();
    for (let row = this.firstRows[document] + 1; row < this.endRows[document]; row++) {
      this.corpus.rowVector(row).forEach((value, j) => (sum[j] += value));
    }
    return sum;
  }

  counts(document: number): CountList {
    const first = this.firstRows[document];
    return mergeCounts(
      Array.from({ length: this.endRows[document] - first }, (_, i) => this.corpus.counts(first + i)),
    );
  }

  whole(document: number): Whole {
    return { vector: this.vector(document), profile: profileOf(this.corpus, this.counts(document)) };
  }

  /**
   * The `limit` best candidates. Each comes with its rough latent similarity, or NaN if that is not known.
   * `wholeOf` supplies their vectors and terms.
   */
  best(
    query: Whole,
    candidates: ReadonlyMap<number, number>,
    limit: number,
    wholeOf: (document: number) => Whole,
  ): Scored[] {
    const probe = new Probe(query.vector);
    const spread = this.#spread;
    query.profile.terms.forEach((term, at) => (spread[term] = query.profile.values[at]));
    const bounded: (Scored & { cosine: number; other: Whole })[] = [];
    for (const [index, rough] of candidates) {
      const other = wholeOf(index);
      const { terms, values } = other.profile;
      let cosine = 0;
      for (let at = 0; at < terms.length; at++) cosine += spread[terms[at]] * values[at];
      bounded.push({
        index,
        cosine,
        other,
        score: Number.isNaN(rough) ? 2 : (cosine + rough) / 2 + SCAN_ERROR,
      });
    }
    for (const term of query.profile.terms) spread[term] = 0;

    // Only a candidate whose bound could still reach the list needs its exact latent similarity.
    const kept: Scored[] = [];
    for (const { index, score: bound, cosine, other } of bounded.sort(byScore)) {
      if (kept.length >= limit && bound < kept[limit - 1].score) break;
      const latent = probe.similarity(other.vector);
      const unplaced = latent === 0 && (probe.isZero || other.vector.every((value) => value === 0));
      const score = Math.min(1, unplaced ? cosine : (cosine + Math.max(latent, 0)) / 2);
      if (score <= NO_SCORE) continue;
      let place = kept.length;
      while (place > 0 && byScore(kept[place - 1], { index, score }) > 0) place--;
      kept.splice(place, 0, { index, score });
    }
    return kept.slice(0, limit);
  }
}

/** Adds the holders of a text's rarest shared terms to the candidates. `own` is 1 if the text is itself a holder. */
export function addRarePartners(
  { terms }: TermProfile,
  holders: { count(term: number): number; of(term: number): ArrayLike<number> },
  own: 0 | 1,
  candidates: Map<number, number>,
): void {
  const rarest: [count: number, term: number][] = [];
  for (const term of terms) {
    const count = holders.count(term);
    if (count <= own || (rarest.length === RARE_TERMS && count >= rarest[RARE_TERMS - 1][0])) continue;
    rarest.push([count, term]);
    rarest.sort((a, b) => a[0] - b[0]).length = Math.min(rarest.length, RARE_TERMS);
  }
  for (const [, term] of rarest) {
    const documents = holders.of(term);
    for (let at = 0; at < Math.min(documents.length, HOLDERS_PER_TERM); at++) {
      if (!candidates.has(documents[at])) candidates.set(documents[at], NaN);
    }
  }
}
