// Only a copy scores 1. Two texts that have the same stems, in another order or with other endings, have the same vectors too.
import { ownText } from "../../model/reader.js";
import type { WholeDocuments } from "../documents.js";
import { phraseForm } from "../phrases.js";
import type { Scored } from "../ranking/select.js";

/** The highest score of a document that is no copy. */
const NO_COPY = 0.99;

export class Copies {
  readonly #documents: WholeDocuments;
  /** A number for each different wording, and that of each document that has been read. */
  readonly #wordings: Map<string, number> = new Map();
  readonly #ofDocument: Map<number, number> = new Map();

  constructor(documents: WholeDocuments) {
    this.#documents = documents;
  }

  /** Lowers the scores of the neighbours that are no copies of a document or a text. A set of several documents has no copy. */
  capped(original: number | string | undefined, neighbours: Scored[]): Scored[] {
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
    const words = phraseForm(ownText(this.#documents.reader, text));
    if (!this.#wordings.has(words)) this.#wordings.set(words, this.#wordings.size);
    return this.#wordings.get(words) as number;
  }
}
