// Only a copy scores 1. Two texts that have the same stems, in another order or with other endings, have the same vectors too.
import type { WholeDocuments } from "../corpus/documents.js";
import type { Scored } from "../corpus/top-k.js";
import { ownText } from "../model/reader.js";

/** The highest score of a document that is no copy. */
const NO_COPY = 0.99;
/** White space and punctuation, apart from the signs that change a meaning, as in -5, A+ and $100. */
const SEPARATORS = /[^\p{L}\p{N}\p{M}\p{S}%#-]+/gu;

export class Copies {
  readonly #documents: WholeDocuments;
  /** A number for each different wording, and that of each document that has been read. */
  readonly #wordings: Map<string, number> = new Map();
  readonly #ofDocument: Map<number, number> = new Map();

  constructor(documents: WholeDocuments) {
    this.#documents = documents;
  }

  /** The best neighbours of one text, with its copies first. `find` gives so many, among which ties may crowd a copy out. */
  bestOf(original: number | string | undefined, limit: number, find: (limit: number) => Scored[]): Scored[] {
    for (let asked = limit; ; asked *= 8) {
      const found = find(asked);
      const best = this.#capped(original, found).slice(0, limit);
      if (!(found[asked - 1]?.score > NO_COPY) || best[limit - 1].score > NO_COPY) return best;
    }
  }

  /** The same for the list of each of some documents. A copy that one list lacks has a list of its own that shows it to be one. */
  amongAll(documents: readonly number[], lists: readonly Scored[][], limit: number): Scored[][] {
    const sets = new Map<number, Scored[]>();
    const setOfEach = documents.map((index, place) => {
      if (!(lists[place][0]?.score > NO_COPY)) return [];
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

  /** Lowers the scores of the neighbours that are no copies of a document or a text. A set of several documents has no copy. */
  #capped(original: number | string | undefined, neighbours: Scored[]): Scored[] {
    if (!(neighbours[0]?.score > NO_COPY)) return neighbours;
    const own =
      typeof original === "number" ? this.#wordingOfDocument(original) : this.#wordingOf(original ?? "");
    const isFit = ({ index, score }: Scored): boolean =>
      score <= NO_COPY || this.#wordingOfDocument(index) === own;
    return neighbours
      .map((scored) => (isFit(scored) ? scored : { ...scored, score: NO_COPY }))
      .sort((a, b) => b.score - a.score);
  }

  #wordingOfDocument(document: number): number {
    let wording = this.#ofDocument.get(document);
    if (wording !== undefined) return wording;
    const { reader, firstRows } = this.#documents;
    const { title, text } = reader.document(reader.owners[firstRows[document]]);
    // On a page of its own, the title leaves any boilerplate at the start of the text where the index found it.
    this.#ofDocument.set(document, (wording = this.#wordingOf(`${title}\f${text}`)));
    return wording;
  }

  /** Letter case, punctuation and boilerplate make no difference. */
  #wordingOf(text: string): number {
    const words = ownText(this.#documents.reader, text)
      .normalize("NFKC")
      .toLowerCase()
      .replace(SEPARATORS, " ")
      .trim();
    if (!this.#wordings.has(words)) this.#wordings.set(words, this.#wordings.size);
    return this.#wordings.get(words) as number;
  }
}
