// Ensures that only a true copy of a text scores 1. Two texts with the same stems, in another order or with
// other endings, have identical vectors, so the highest scores are checked against the texts' wording.
import type { WholeDocuments } from "../corpus/documents.js";
import type { Scored } from "../corpus/top-k.js";
import { stripBoilerplate } from "../model/reader.js";

/** The cap on a neighbour's similarity score unless it has the same wording as the original. */
const MAX_NON_COPY_SCORE = 0.99;
/** Matches white space and punctuation, except for signs that change the meaning, as in -5, A+ and $100. */
const SEPARATORS = /[^\p{L}\p{N}\p{M}\p{S}%#-]+/gu;

export class Copies {
  readonly #documents: WholeDocuments;
  /** Maps each distinct normalised text to a number, its wording id. Copies have the same wording id. */
  readonly #wordings: Map<string, number> = new Map();
  /** Caches the result of `#wordingOf` for each document that has been read. */
  readonly #ofDocument: Map<number, number> = new Map();

  constructor(documents: WholeDocuments) {
    this.#documents = documents;
  }

  /**
   * Returns the `limit` best neighbours of a document or text, with its copies first. `find(n)` returns the n
   * best by score. Tied scores can crowd a copy out of those, so n is raised until that is ruled out.
   */
  bestOf(original: number | string | undefined, limit: number, find: (limit: number) => Scored[]): Scored[] {
    for (let asked = limit; ; asked *= 8) {
      const found = find(asked);
      const best = this.#capped(original, found).slice(0, limit);
      if (!(found[asked - 1]?.score > MAX_NON_COPY_SCORE) || best[limit - 1].score > MAX_NON_COPY_SCORE)
        return best;
    }
  }

  /**
   * Corrects the neighbour `lists` of all `documents`, so that copies come first and only copies score 1.
   * Tied scores can crowd a copy out of a list. To add it back, the documents with a neighbour above
   * `MAX_NON_COPY_SCORE` are grouped by their wording.
   */
  amongAll(documents: readonly number[], lists: readonly Scored[][], limit: number): Scored[][] {
    const sets = new Map<number, Scored[]>();
    const setOfEach = documents.map((index, place) => {
      if (!(lists[place][0]?.score > MAX_NON_COPY_SCORE)) return [];
      const wording = this.#wordingOfDocument(index);
      const set = sets.get(wording) ?? [];
      sets.set(wording, set);
      if (set.length <= limit) set.push({ index, score: 1 });
      return set;
    });
    return documents.map((document, place) => {
      const list = this.#capped(document, lists[place]);
      const missed = setOfEach[place].filter(
        ({ index }) => index !== document && !list.some((other) => other.index === index),
      );
      return [...list, ...missed].sort((a, b) => b.score - a.score).slice(0, limit);
    });
  }

  /**
   * Caps the scores of the neighbours that are not copies of `original`, which is a document number or a
   * text. `original` is undefined for a query made of several documents, which has no copies.
   */
  #capped(original: number | string | undefined, neighbours: Scored[]): Scored[] {
    if (!(neighbours[0]?.score > MAX_NON_COPY_SCORE)) return neighbours;
    const own =
      typeof original === "number" ? this.#wordingOfDocument(original) : this.#wordingOf(original ?? "");
    const keepsScore = ({ index, score }: Scored): boolean =>
      score <= MAX_NON_COPY_SCORE || this.#wordingOfDocument(index) === own;
    return neighbours
      .map((scored) => (keepsScore(scored) ? scored : { ...scored, score: MAX_NON_COPY_SCORE }))
      .sort((a, b) => b.score - a.score);
  }

  #wordingOfDocument(document: number): number {
    let wording = this.#ofDocument.get(document);
    if (wording !== undefined) return wording;
    const { reader, firstRows } = this.#documents;
    const { title, text } = reader.document(reader.owners[firstRows[document]]);
    // The form feed puts the title on a page of its own, so that boilerplate at the start of the text is
    // recognised as it was during indexing.
    wording = this.#wordingOf(`${title}\f${text}`);
    this.#ofDocument.set(document, wording);
    return wording;
  }

  /** Returns a number that is the same for texts that differ only in case, `SEPARATORS` or boilerplate. */
  #wordingOf(text: string): number {
    const words = stripBoilerplate(this.#documents.reader, text)
      .normalize("NFKC")
      .toLowerCase()
      .replace(SEPARATORS, " ")
      .trim();
    if (!this.#wordings.has(words)) this.#wordings.set(words, this.#wordings.size);
    return this.#wordings.get(words) as number;
  }
}
