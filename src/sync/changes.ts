import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import type { DocumentContent, DocumentStore, StoredDocument } from "../store/document-store.js";
import type { SearchFields } from "../text/marks.js";
import { fieldTexts } from "../text/titles.js";

/** The place that an incoming document was read from, as named in error messages. */
export interface Origin {
  /** The name of the input, such as "papers.csv" or "the documents given". */
  readonly name: string;
  /** The unit of a document's position in the input, such as "line". Absent if the document is a whole file. */
  readonly unit?: string;
}

/** The numbers of documents that a write has added, updated, removed and left unchanged. */
export interface Tally {
  /** The number of documents that were new to the index. */
  added: number;
  /** The number of existing documents whose text, title or metadata changed. */
  updated: number;
  /** The number of documents that were removed. One that was replaced counts as `updated` instead. */
  removed: number;
  /** The number of documents that were given or found again, and were the same as those already indexed. */
  unchanged: number;
}

/** A receiver of documents whose text must be analysed into term counts. */
export interface Sink {
  add(key: number, document: DocumentContent): void;
}

export interface ChangeOptions {
  /** Receives each new document, and the new version of each one whose searched text has changed. */
  readonly arrived: Sink;
  /** Receives each removed document, and the old version of each one whose searched text has changed. */
  readonly departed: Sink;
  readonly searchFields: SearchFields;
  readonly nameOfFile: (file: number | null) => string;
}

/** Applies one write's changes to the documents table, and passes the added and removed text on for analysis. */
export class Changes {
  readonly tally: Tally = { added: 0, updated: 0, removed: 0, unchanged: 0 };
  /**
   * The keys of the files that this sync rereads or removes. If one of their documents appears in another
   * file, it is treated as having moved, and not as a duplicate id.
   */
  readonly changingFiles: Set<number> = new Set();
  nextKey: number;
  readonly #documents: DocumentStore;
  readonly #options: ChangeOptions;
  /**
   * Where this write met each stored document that needed no recounting, by key. A location is encoded as the
   * index in `#origins` × 2³² + the document's position in that input.
   */
  readonly #seenLocations: Map<number, number> = new Map();
  /** Where this write met each document that it gave a new key, in key order, encoded as in `#seenLocations`. */
  readonly #addedLocations: number[] = [];
  readonly #origins: Origin[] = [];

  constructor(documents: DocumentStore, nextKey: number, options: ChangeOptions) {
    this.#documents = documents;
    this.nextKey = nextKey;
    this.#options = options;
  }

  /**
   * Adds a document, or replaces the stored one with the same id, and returns the document's key. Throws
   * DUPLICATE_ID if the id occurs twice in this write, or is stored from elsewhere than the document's own
   * file or one of `changingFiles`.
   */
  put(incoming: DocumentContent, origin: Origin, position: number): number {
    const document = wellFormed(incoming);
    if (this.#origins.at(-1) !== origin) this.#origins.push(origin);
    const location = (this.#origins.length - 1) * 2 ** 32 + position;
    if (this.#documents.insert(this.nextKey, document)) this.tally.added++;
    else {
      const stored = this.#documents.find(document.id) as StoredDocument;
      this.#refuseDuplicateId(stored, document, location);
      const isSame = sameText(stored, document) && stored.metadata === document.metadata;
      if (this.#hasSameCounts(stored, document)) {
        if (stored.file !== document.file) this.#documents.move(stored.key, document.file);
        if (!isSame) this.#documents.setMetadata(stored, document.metadata);
        this.#seenLocations.set(stored.key, location);
        this.tally[isSame ? "unchanged" : "updated"]++;
        return stored.key;
      }
      this.#deleteStored(stored);
      this.#documents.insert(this.nextKey, document);
      // A document counts as unchanged if only its headings differ, as when an improved parser rereads its
      // file.
      this.tally[isSame ? "unchanged" : "updated"]++;
    }
    this.#addedLocations.push(location);
    this.#options.arrived.add(this.nextKey, document);
    return this.nextKey++;
  }

  /**
   * Returns true if the id belongs to a document that is not from `file`, and that cannot have moved to
   * `file`.
   */
  isTaken(id: string, file: number | null): boolean {
    const stored = this.#documents.find(id);
    if (!stored || stored.file === file) return false;
    return this.hasSeen(stored.key) || stored.file === null || !this.changingFiles.has(stored.file);
  }

  /** Returns true if this write has seen the document in its input, whether or not the document changed. */
  hasSeen(key: number): boolean {
    return this.#locationOf(key) !== undefined;
  }

  remove(key: number): void {
    this.#deleteStored(this.#documents.get(key));
    this.tally.removed++;
  }

  /**
   * Returns true if two versions of a document produce the same rows of the count matrix. They do if they
   * differ only in metadata that is not searched.
   */
  #hasSameCounts(a: DocumentContent, b: DocumentContent): boolean {
    const searched = (version: DocumentContent): string =>
      JSON.stringify([
        version.outline,
        a.metadata === b.metadata || fieldTexts(version, this.#options.searchFields),
      ]);
    return sameText(a, b) && searched(a) === searched(b);
  }

  #locationOf(key: number): number | undefined {
    const first = this.nextKey - this.#addedLocations.length;
    return key >= first ? this.#addedLocations[key - first] : this.#seenLocations.get(key);
  }

  #deleteStored(stored: StoredDocument): void {
    this.#documents.delete(stored.key);
    this.#options.departed.add(stored.key, stored);
  }

  #refuseDuplicateId(stored: StoredDocument, document: DocumentContent, location: number): void {
    const earlier = this.#locationOf(stored.key);
    const sameFile = stored.file === document.file;
    if (earlier === undefined && (sameFile || (stored.file !== null && this.changingFiles.has(stored.file))))
      return;
    const first = earlier === undefined ? this.#options.nameOfFile(stored.file) : this.#describe(earlier);
    const remedy = sameFile
      ? `Make the ids distinct, or name another field with ${mention("id")}.`
      : `Index one of the two on its own with ${mention("prefix")}, such as ${mention('prefix: "b:"')}. If the file has only been renamed, first ${mention("remove()")} the source by its old name.`;
    const id = JSON.stringify(document.id);
    throw new LatentError(
      "DUPLICATE_ID",
      `The id ${id} is both in ${first} and in ${this.#describe(location)}. ${remedy}`,
    );
  }

  #describe(location: number): string {
    const { name, unit } = this.#origins[Math.floor(location / 2 ** 32)];
    return unit === undefined ? name : `${name}, ${unit} ${location % 2 ** 32}`;
  }
}

/** Replaces lone surrogates in a document's id, title and text, since SQLite's UTF-8 cannot represent them. */
function wellFormed(document: DocumentContent): DocumentContent {
  const { id, title, text } = document;
  if (id.isWellFormed() && title.isWellFormed() && text.isWellFormed()) return document;
  return { ...document, id: id.toWellFormed(), title: title.toWellFormed(), text: text.toWellFormed() };
}

function sameText(a: DocumentContent, b: DocumentContent): boolean {
  return a.text === b.text && a.title === b.title && a.locator === b.locator;
}
