import { crc32 } from "node:zlib";
import type { DocumentBody, DocumentHead } from "../model/reader.js";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";

export interface StoredDocument extends DocumentBody {
  /** The file that it came from; null for standard input and the library's `add`. */
  readonly file: number | null;
}

export type DocumentContent = Omit<StoredDocument, "key">;

type HeadRow = DocumentHead & { readonly head_checksum: number };
type Row = StoredDocument & HeadRow & { readonly text_checksum: number };

function headChecksum(key: number, { id, metadata, title }: Omit<DocumentHead, "key">): number {
  return crc32(`${key}\n${id}\n${metadata}\n${title}`);
}

const HEADS = "SELECT key, id, title, metadata, head_checksum FROM documents";

export class DocumentStore {
  /** A running checksum of the documents that have been inserted. */
  digest: number;
  readonly #sql: Sql;

  constructor(sql: Sql, digest: number = 0) {
    this.#sql = sql;
    this.digest = digest;
  }

  /** The document of a key that the index refers to. */
  get(key: number): StoredDocument {
    return this.#verified(
      this.#sql.prepared("SELECT * FROM documents WHERE key = ?").get(key) as Row | undefined,
    );
  }

  find(id: string): StoredDocument | undefined {
    const key = this.#sql.prepared("SELECT key FROM documents WHERE id = ?").pluck().get(id) as
      number | undefined;
    const document = key === undefined ? undefined : this.get(key);
    if (document && document.id !== id) throw damaged(this.#sql.path, "its list of ids is wrong");
    return document;
  }

  /** Throws if a document that `find` has missed is there after all. */
  confirmAbsent(id: string): void {
    if (this.#sql.prepared("SELECT 1 FROM documents NOT INDEXED WHERE id = ?").get(id))
      throw damaged(this.#sql.path, "its list of ids is wrong");
  }

  *all(): Generator<StoredDocument> {
    for (const row of this.#sql.prepared("SELECT * FROM documents").iterate() as Iterable<Row>)
      yield this.#verified(row);
  }

  head(key: number): DocumentHead {
    return this.#verifiedHead(this.#sql.prepared(`${HEADS} WHERE key = ?`).get(key) as HeadRow | undefined);
  }

  /** The heads of all documents, of which there must be `count`. */
  *heads(count: number): Generator<DocumentHead> {
    for (const row of this.#sql.prepared(HEADS).iterate() as Iterable<HeadRow>) {
      count--;
      yield this.#verifiedHead(row);
    }
    if (count !== 0) throw damaged(this.#sql.path, "a document is missing");
  }

  /** Every key, in the order of the ids. */
  keysInOrder(): number[] {
    return this.#sql.prepared("SELECT key FROM documents ORDER BY id").pluck().all() as number[];
  }

  keysOfFile(file: number | null): number[] {
    return this.#sql.prepared("SELECT key FROM documents WHERE file IS ?").pluck().all(file) as number[];
  }

  hasUnfiled(): boolean {
    return this.#sql.prepared("SELECT 1 FROM documents WHERE file IS NULL").get() !== undefined;
  }

  /** Returns false, and changes nothing, if the id is taken. */
  insert(key: number, document: DocumentContent): boolean {
    const { id, file, locator, metadata, title, text } = document;
    const insert = this.#sql.prepared(
      "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
    );
    const checksums = [headChecksum(key, document), crc32(text)];
    if (insert.run(key, id, file, locator, ...checksums, metadata, title, text).changes === 0) return false;
    for (const checksum of checksums) this.digest = (Math.imul(this.digest, 31) + checksum) >>> 0;
    return true;
  }

  delete(key: number): void {
    this.#sql.prepared("DELETE FROM documents WHERE key = ?").run(key);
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
    if (typeof row.text === "string" && row.text_checksum === crc32(row.text)) return row;
    throw damaged(this.#sql.path, "a document's text fails its checksum");
  }
}
