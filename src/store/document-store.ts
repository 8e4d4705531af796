import { crc32 } from "node:zlib";
import type { Statement } from "better-sqlite3";
import type { Connection } from "./connection.js";
import { damaged } from "./failures.js";

export interface DocumentContent {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  /** A JSON object. */
  readonly metadata: string;
  /** How a place in the text is named. Null for a record, which is one passage however long it is. */
  readonly locator: "line" | "page" | null;
  /** The file that it came from; null for standard input and the library's `add`. */
  readonly file: number | null;
}

export interface StoredDocument extends DocumentContent {
  /** Names this version of the document: an update gets a new key. */
  readonly key: number;
}

/** A document without its text. */
export type DocumentHead = Pick<StoredDocument, "key" | "id" | "title" | "metadata">;

type HeadRow = DocumentHead & { readonly head_checksum: number };
type Row = StoredDocument & HeadRow & { readonly text_checksum: number };

function headChecksum(key: number, { id, metadata, title }: Omit<DocumentHead, "key">): number {
  return crc32(`${key}\n${id}\n${metadata}\n${title}`);
}

const HEADS = "SELECT key, id, title, metadata, head_checksum FROM documents";

export class DocumentStore {
  readonly #db: Connection;
  readonly #path: string;
  readonly #statements: Map<string, Statement> = new Map();

  constructor(db: Connection, path: string) {
    this.#db = db;
    this.#path = path;
  }

  /** The document of a key that the index refers to. */
  get(key: number): StoredDocument {
    return this.#verified(
      this.#prepared("SELECT * FROM documents WHERE key = ?").get(key) as Row | undefined,
    );
  }

  find(id: string): StoredDocument | undefined {
    const key = this.#prepared("SELECT key FROM documents WHERE id = ?").pluck().get(id) as
      number | undefined;
    const document = key === undefined ? undefined : this.get(key);
    if (document && document.id !== id) throw damaged(this.#path, "its list of ids is wrong");
    return document;
  }

  /** Throws if a document that `find` has missed is there after all. */
  confirmAbsent(id: string): void {
    if (this.#prepared("SELECT 1 FROM documents NOT INDEXED WHERE id = ?").get(id))
      throw damaged(this.#path, "its list of ids is wrong");
  }

  *all(): Generator<StoredDocument> {
    for (const row of this.#db.prepare<[], Row>("SELECT * FROM documents").iterate())
      yield this.#verified(row);
  }

  head(key: number): DocumentHead {
    return this.#verifiedHead(this.#prepared(`${HEADS} WHERE key = ?`).get(key) as HeadRow | undefined);
  }

  /** The heads of all documents, of which there must be `count`. */
  *heads(count: number): Generator<DocumentHead> {
    for (const row of this.#db.prepare<[], HeadRow>(HEADS).iterate()) {
      count--;
      yield this.#verifiedHead(row);
    }
    if (count !== 0) throw damaged(this.#path, "a document is missing");
  }

  /** Every key, in the order of the ids. */
  keysInOrder(): number[] {
    return this.#prepared("SELECT key FROM documents ORDER BY id").pluck().all() as number[];
  }

  keysOfFile(file: number | null): number[] {
    return this.#prepared("SELECT key FROM documents WHERE file IS ?").pluck().all(file) as number[];
  }

  hasUnfiled(): boolean {
    return this.#prepared("SELECT 1 FROM documents WHERE file IS NULL").get() !== undefined;
  }

  /** Returns false, and changes nothing, if the id is taken. */
  insert(key: number, document: DocumentContent): boolean {
    const { id, file, locator, metadata, title, text } = document;
    const insert = this.#prepared(
      "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
    );
    return (
      insert.run(key, id, file, locator, headChecksum(key, document), crc32(text), metadata, title, text)
        .changes > 0
    );
  }

  delete(key: number): void {
    this.#prepared("DELETE FROM documents WHERE key = ?").run(key);
  }

  move(key: number, file: number | null): void {
    this.#prepared("UPDATE documents SET file = ? WHERE key = ?").run(file, key);
  }

  #verifiedHead<Found extends HeadRow>(row: Found | undefined): Found {
    if (row && row.head_checksum === headChecksum(row.key, row)) return row;
    throw damaged(this.#path, row ? "a document fails its checksum" : "a document is missing");
  }

  #verified(found: Row | undefined): StoredDocument {
    const row = this.#verifiedHead(found);
    if (typeof row.text === "string" && row.text_checksum === crc32(row.text)) return row;
    throw damaged(this.#path, "a document's text fails its checksum");
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)));
    return statement;
  }
}
