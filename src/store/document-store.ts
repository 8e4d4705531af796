import { crc32 } from "node:zlib";
import type { DocumentBody, DocumentHead } from "../model/reader.js";
import type { Outline } from "../text/outline.js";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";
import { Journal } from "./journal.js";

export interface StoredDocument extends DocumentBody {
  /** The key of the document's source file, or null if it came from standard input or the library's `add`. */
  readonly file: number | null;
}

export type DocumentContent = Omit<StoredDocument, "key">;

type HeadRow = DocumentHead & { readonly head_checksum: number };
type Row = Omit<StoredDocument, "outline"> &
  HeadRow & { readonly text_checksum: number; readonly headings: string | null };

function headChecksum(key: number, { id, metadata, title }: Omit<DocumentHead, "key">): number {
  return crc32(`${key}\n${id}\n${metadata}\n${title}`);
}

function textChecksum(text: string, headings: string | null): number {
  return headings === null ? crc32(text) : crc32(headings, crc32(text));
}

/** The limits on one batch that `all` reads: a number of documents, and a total length of text. */
const READ_BATCH = { rows: 512, characters: 2 ** 20 };

const SELECT_DOCUMENTS = "SELECT * FROM documents LEFT JOIN outlines USING (key)";
const SELECT_HEADS = "SELECT key, id, title, metadata, locator, head_checksum FROM documents";

/** Reads and writes the tables of documents, and verifies a document's checksums whenever it is read. */
export class DocumentStore {
  readonly journal: Journal;
  readonly #sql: Sql;

  constructor(sql: Sql, digest: number = 0) {
    this.#sql = sql;
    this.journal = new Journal(digest);
  }

  /** Returns the document with this key. The index refers to the key, so a missing document counts as damage. */
  get(key: number): StoredDocument {
    return this.#verified(
      this.#sql.prepared(`${SELECT_DOCUMENTS} WHERE key = ?`).get(key) as Row | undefined,
    );
  }

  find(id: string): StoredDocument | undefined {
    const key = this.#sql.prepared("SELECT key FROM documents WHERE id = ?").pluck().get(id) as
      number | undefined;
    const document = key === undefined ? undefined : this.get(key);
    if (document && document.id !== id) throw damaged(this.#sql.path, "its list of ids is wrong");
    return document;
  }

  /**
   * Confirms with a full table scan that no document has this id. Throws if one does, since the SQL index
   * through which `find` missed it must then be corrupt.
   */
  confirmAbsent(id: string): void {
    if (this.#sql.prepared("SELECT 1 FROM documents NOT INDEXED WHERE id = ?").get(id))
      throw damaged(this.#sql.path, "its list of ids is wrong");
  }

  /**
   * Yields the documents whose keys are below `end`, in key order. They are read in batches, so that no
   * statement is open while the caller runs.
   */
  *all(end: number = Infinity): Generator<StoredDocument> {
    for (let after = 0; ;) {
      const select = this.#sql.prepared(`${SELECT_DOCUMENTS} WHERE key > ? AND key < ? ORDER BY key`);
      const rows: Row[] = [];
      let length = 0;
      for (const row of select.iterate(after, end) as Iterable<Row>) {
        rows.push(row);
        if (rows.length === READ_BATCH.rows) break;
        length += String(row.text).length;
        if (length > READ_BATCH.characters) break;
      }
      if (rows.length === 0) return;
      for (const row of rows) yield this.#verified(row);
      after = rows[rows.length - 1].key;
    }
  }

  head(key: number): DocumentHead {
    return this.#verifiedHead(
      this.#sql.prepared(`${SELECT_HEADS} WHERE key = ?`).get(key) as HeadRow | undefined,
    );
  }

  /** Returns a document's head (its id, title and metadata), or undefined if the document has been removed. */
  findHead(key: number): DocumentHead | undefined {
    const row = this.#sql.prepared(`${SELECT_HEADS} WHERE key = ?`).get(key) as HeadRow | undefined;
    return row && this.#verifiedHead(row);
  }

  /** Yields every document's head (its id, title and metadata). Throws unless there are exactly `count`. */
  *heads(count: number): Generator<DocumentHead> {
    for (const row of this.#sql.prepared(SELECT_HEADS).iterate() as Iterable<HeadRow>) {
      count--;
      yield this.#verifiedHead(row);
    }
    if (count !== 0) throw damaged(this.#sql.path, "a document is missing");
  }

  checksums(): Map<number, number> {
    return new Map(
      this.#sql.prepared("SELECT key, text_checksum FROM documents").raw().all() as [number, number][],
    );
  }

  keysInOrder(): number[] {
    return this.#sql.prepared("SELECT key FROM documents ORDER BY id").pluck().all() as number[];
  }

  /** Stores the order of the records in a source file. Nothing is stored if `keys` is already ascending. */
  setOrder(file: number, keys: readonly number[]): void {
    this.#sql.prepared("DELETE FROM orders WHERE file = ?").run(file);
    if (keys.every((key, i) => i === 0 || keys[i - 1] < key)) return;
    const json = JSON.stringify(keys);
    this.#sql.prepared("INSERT INTO orders VALUES (?, ?, ?)").run(file, crc32(json), json);
  }

  /** Returns the keys of all documents, sorted by the path of their file and then by their position in it. */
  keysInSourceOrder(): number[] {
    const positions = new Map<number, number>();
    for (const { checksum, keys } of this.#sql.prepared("SELECT * FROM orders").all() as {
      checksum: number;
      keys: string;
    }[]) {
      if (checksum !== crc32(keys))
        throw damaged(this.#sql.path, "the order of some records fails its checksum");
      (JSON.parse(keys) as number[]).forEach((key, position) => positions.set(key, position));
    }
    const select = `SELECT documents.key, dense_rank() OVER (ORDER BY path NULLS LAST)
      FROM documents LEFT JOIN files ON files.key = file`;
    return (this.#sql.prepared(select).raw().all() as [key: number, file: number][])
      .sort(([a, first], [b, second]) => first - second || (positions.get(a) ?? a) - (positions.get(b) ?? b))
      .map(([key]) => key);
  }

  keysOfFile(file: number | null): number[] {
    return this.#sql.prepared("SELECT key FROM documents WHERE file IS ?").pluck().all(file) as number[];
  }

  /** Returns true if any document came from standard input or the library's `add`, and so has no file. */
  hasDocumentsWithoutFile(): boolean {
    return this.#sql.prepared("SELECT 1 FROM documents WHERE file IS NULL").get() !== undefined;
  }

  /** Inserts a document under `key`. Returns false, and changes nothing, if its id is already in use. */
  insert(key: number, document: DocumentContent): boolean {
    const { id, file, locator, metadata, title, text, outline } = document;
    const headings = outline.length > 0 ? JSON.stringify(outline) : null;
    const insert = this.#sql.prepared(
      "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
    );
    const checksums = [headChecksum(key, document), textChecksum(text, headings)];
    if (insert.run(key, id, file, locator, ...checksums, metadata, title, text).changes === 0) return false;
    if (headings !== null) this.#sql.prepared("INSERT INTO outlines VALUES (?, ?)").run(key, headings);
    this.journal.note(key, ...checksums);
    return true;
  }

  setMetadata(head: DocumentHead, metadata: string): void {
    const checksum = headChecksum(head.key, { ...head, metadata });
    this.#sql
      .prepared("UPDATE documents SET metadata = ?, head_checksum = ? WHERE key = ?")
      .run(metadata, checksum, head.key);
    this.journal.note(head.key, checksum);
  }

  delete(key: number): void {
    this.#sql.prepared("DELETE FROM documents WHERE key = ?").run(key);
    this.#sql.prepared("DELETE FROM outlines WHERE key = ?").run(key);
    this.journal.note(key, key);
  }

  move(key: number, file: number | null): void {
    this.#sql.prepared("UPDATE documents SET file = ? WHERE key = ?").run(file, key);
  }

  #verifiedHead<Found extends HeadRow>(row: Found | undefined): Found {
    if (row && row.head_checksum === headChecksum(row.key, row)) return row;
    throw damaged(this.#sql.path, row ? "a document fails its checksum" : "a document is missing");
  }

  #verified(found: Row | undefined): StoredDocument {
    const row = this.#verifiedHead(found);
    if (![null, "line", "page"].includes(row.locator))
      throw damaged(this.#sql.path, "a document is of no known kind");
    if (typeof row.text === "string" && row.text_checksum === textChecksum(row.text, row.headings))
      return { ...row, outline: row.headings === null ? [] : (JSON.parse(row.headings) as Outline) };
    throw damaged(this.#sql.path, "a document's text fails its checksum");
  }
}
