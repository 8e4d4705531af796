import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import type { DocumentContent, DocumentStore, StoredDocument } from "../store/document-store.js";
import type { SearchFields } from "../text/marks.js";
import { fieldTexts } from "../text/titles.js";

/** Where an incoming document was found. */
export interface Origin {
  /** Such as "papers.csv", or "the documents given". */
  readonly name: string;
  /** What its `position` counts, such as "line"; absent for a whole file. */
  readonly unit?: string;
}

export interface Tally {
  added: number;
  updated: number;
  removed: number;
  unchanged: number;
}

/** Takes the documents whose text is to be counted. */
export interface Sink {
  add(key: number, document: DocumentContent): void;
}

export interface ChangeOptions {
  /** They take the new versions, and those that were replaced or removed. */
  readonly arrived: Sink;
  readonly departed: Sink;
  readonly searchFields: SearchFields;
  readonly nameOfFile: (file: number | null) => string;
}

/** Applies one run's changes to the documents table, and passes the text that came and went on to be counted. */
export class Changes {
  readonly tally: Tally = { added: 0, updated: 0, removed: 0, unchanged: 0 };
  /** Files that this run has yet to read. A document of theirs that turns up elsewhere has moved. */
  readonly unsettled: Set<number> = new Set();
  nextKey: number;
  readonly #documents: DocumentStore;
  readonly #options: ChangeOptions;
  /** For each stored key that this run has met: the number of its origin × 2³² + its position. */
  readonly #met: Map<number, number> = new Map();
  /** The same for the keys that it has given out, in order. */
  readonly #added: number[] = [];
  readonly #origins: Origin[] = [];

  constructor(documents: DocumentStore, nextKey: number, options: ChangeOptions) {
    this.#documents = documents;
    this.nextKey = nextKey;
    this.#options = options;
  }

  /** Adds a document, or replaces the one with its id if that came from the same place. Returns its key. */
  put(incoming: DocumentContent, origin: Origin, position: number): number {
    const document = wellFormed(incoming);
    if (this.#origins.at(-1) !== origin) this.#origins.push(origin);
    const place = (this.#origins.length - 1) * 2 ** 32 + position;
    if (this.#documents.insert(this.nextKey, document)) this.tally.added++;
    else {
      const stored = this.#documents.find(document.id) as StoredDocument;
      this.#refuseClash(stored, document, place);
      const isSame = sameText(stored, document) && stored.metadata === document.metadata;
      if (this.#countsAlike(stored, document)) {
        if (stored.file !== document.file) this.#documents.move(stored.key, document.file);
        if (!isSame) this.#documents.setMetadata(stored, document.metadata);
        this.#met.set(stored.key, place);
        this.tally[isSame ? "unchanged" : "updated"]++;
        return stored.key;
      }
      this.#retire(stored);
      this.#documents.insert(this.nextKey, document);
      // Headings alone differ when a better reader has found them in the same file.
      this.tally[isSame ? "unchanged" : "updated"]++;
    }
    this.#added.push(place);
    this.#options.arrived.add(this.nextKey, document);
    return this.nextKey++;
  }

  /** Whether a document of another file has this id, and is to keep it. */
  isTaken(id: string, file: number | null): boolean {
    const stored = this.#documents.find(id);
    if (!stored || stored.file === file) return false;
    return this.hasMet(stored.key) || stored.file === null || !this.unsettled.has(stored.file);
  }

  /** Whether this run has met the document, changed or not. */
  hasMet(key: number): boolean {
    return this.#placeOf(key) !== undefined;
  }

  remove(key: number): void {
    this.#retire(this.#documents.get(key));
    this.tally.removed++;
  }

  /** Whether two versions give the same rows of the matrix, as they do if only unsearched metadata differs. */
  #countsAlike(a: DocumentContent, b: DocumentContent): boolean {
    const searched = (one: DocumentContent): string =>
      JSON.stringify([one.outline, a.metadata === b.metadata || fieldTexts(one, this.#options.searchFields)]);
    return sameText(a, b) && searched(a) === searched(b);
  }

  #placeOf(key: number): number | undefined {
    const first = this.nextKey - this.#added.length;
    return key >= first ? this.#added[key - first] : this.#met.get(key);
  }

  #retire(stored: StoredDocument): void {
    this.#documents.delete(stored.key);
    this.#options.departed.add(stored.key, stored);
  }

  #refuseClash(stored: StoredDocument, document: DocumentContent, place: number): void {
    const earlier = this.#placeOf(stored.key);
    const sameFile = stored.file === document.file;
    if (earlier === undefined && (sameFile || (stored.file !== null && this.unsettled.has(stored.file))))
      return;
    const first = earlier === undefined ? this.#options.nameOfFile(stored.file) : this.#describe(earlier);
    const remedy = sameFile
      ? `Make the ids distinct, or name another field with ${mention("id")}.`
      : `Index one of the two on its own with ${mention("prefix")}, such as ${mention('prefix: "b:"')}. If the file has only been renamed, first ${mention("remove()")} the source by its old name.`;
    const id = JSON.stringify(document.id);
    throw new LatentError(
      "DUPLICATE_ID",
      `The id ${id} is both in ${first} and in ${this.#describe(place)}. ${remedy}`,
    );
  }

  #describe(place: number): string {
    const { name, unit } = this.#origins[Math.floor(place / 2 ** 32)];
    return unit === undefined ? name : `${name}, ${unit} ${place % 2 ** 32}`;
  }
}

/** SQLite stores UTF-8, which has no lone surrogates. */
function wellFormed(document: DocumentContent): DocumentContent {
  const { id, title, text } = document;
  if (id.isWellFormed() && title.isWellFormed() && text.isWellFormed()) return document;
  return { ...document, id: id.toWellFormed(), title: title.toWellFormed(), text: text.toWellFormed() };
}

function sameText(a: DocumentContent, b: DocumentContent): boolean {
  return a.text === b.text && a.title === b.title && a.locator === b.locator;
}
