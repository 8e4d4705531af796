import { crc32 } from "node:zlib";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";

export interface StoredFile {
  readonly key: number;
  /** The path of the file, relative to the index's folder. */
  readonly path: string;
  /** The file's size, times and reading options when it was last read. "" makes the next sync read it again. */
  readonly stamp: string;
  /** The number of indexed documents that came from the file. */
  readonly documents: number;
}

export interface StoredSource {
  readonly key: number;
  readonly path: string;
  /** The options with which the source is read, as JSON. */
  readonly options: string;
  /** The keys of the files that belong to the source. */
  readonly files: number[];
}

const TABLES = ["sources", "files", "listings"] as const;
const SELECT_FILES =
  "SELECT key, path, stamp, (SELECT count(*) FROM documents WHERE file = files.key) AS documents FROM files";

/**
 * Stores the indexed sources (files, folders and globs), and which files each source lists. Several sources
 * may list the same file. The tables' checksums are verified before first use, and a write that changes the
 * tables must end by calling `finish`.
 */
export class SourceStore {
  readonly #sql: Sql;
  #verified: boolean = false;
  #changed: boolean = false;
  /** The keys of the sources that this write has saved, or has removed a file from. */
  readonly #touched: Set<number> = new Set();
  readonly #kept: Set<number> = new Set();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  sources(): StoredSource[] {
    const rows = this.#select<Omit<StoredSource, "files">>("SELECT * FROM sources ORDER BY path");
    const sources = new Map(rows.map((row): [number, StoredSource] => [row.key, { ...row, files: [] }]));
    for (const { file, source } of this.#select<{ file: number; source: number }>("SELECT * FROM listings"))
      sources.get(source)?.files.push(file);
    return [...sources.values()];
  }

  files(): StoredFile[] {
    return this.#select<StoredFile>(SELECT_FILES);
  }

  file(key: number): StoredFile {
    return this.#select<StoredFile>(`${SELECT_FILES} WHERE key = ?`, key)[0];
  }

  findFile(path: string): StoredFile | undefined {
    return this.#select<StoredFile>(`${SELECT_FILES} WHERE path = ?`, path).at(0);
  }

  /** Returns the key of each document that is a whole file, with that file's `StoredFile.stamp`. */
  documentStamps(): { key: number; stamp: string }[] {
    return this.#select(
      "SELECT documents.key, stamp FROM documents JOIN files ON files.key = file WHERE locator NOTNULL",
    );
  }

  sourcesOfFile(file: number): Pick<StoredSource, "key" | "path">[] {
    return this.#select("SELECT key, path FROM listings JOIN sources ON key = source WHERE file = ?", file);
  }

  /** Inserts a source, or updates its options if its path is already stored. Returns the source's key. */
  saveSource(path: string, options: string): number {
    const upsert =
      "INSERT INTO sources VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET options = excluded.options RETURNING key";
    const [key] = this.#change(upsert, path, options);
    this.#touched.add(key);
    return key;
  }

  /** Prevents `finish` from deleting a source that lists no file, so that its options remain stored. */
  keepSource(source: number): void {
    this.#kept.add(source);
  }

  deleteSource(source: number): void {
    this.#change("DELETE FROM sources WHERE key = ?", source);
  }

  /** Inserts a file, or updates its `StoredFile.stamp` if its path is already stored. Returns the file's key. */
  stampFile(path: string, stamp: string): number {
    const upsert =
      "INSERT INTO files VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING key";
    return this.#change(upsert, path, stamp)[0];
  }

  list(file: number, source: number): void {
    this.#change("INSERT OR IGNORE INTO listings VALUES (?, ?)", file, source);
  }

  unlist(file: number, source: number): void {
    this.#change("DELETE FROM listings WHERE file = ? AND source = ?", file, source);
    this.#touched.add(source);
  }

  deleteFile(file: number): void {
    for (const source of this.#change("DELETE FROM listings WHERE file = ? RETURNING source", file))
      this.#touched.add(source);
    this.#change("DELETE FROM files WHERE key = ?", file);
  }

  /** Ends a write: deletes the sources that it has left without files, and updates the tables' checksums. */
  finish(): void {
    if (!this.#changed) return;
    const empty = "SELECT key FROM sources WHERE key NOT IN (SELECT source FROM listings)";
    for (const { key } of this.#select<{ key: number }>(empty))
      if (this.#touched.has(key) && !this.#kept.has(key)) this.deleteSource(key);
    this.saveChecksums();
  }

  saveChecksums(): void {
    for (const table of TABLES)
      this.#sql.prepared("INSERT OR REPLACE INTO checksums VALUES (?, ?)").run(table, this.#checksum(table));
  }

  verify(): void {
    if (this.#verified) return;
    for (const table of TABLES) {
      const stored = this.#sql.prepared("SELECT checksum FROM checksums WHERE name = ?").pluck().get(table);
      if (stored !== this.#checksum(table)) throw damaged(this.#sql.path, `its ${table} fail their checksum`);
    }
    this.#verified = true;
  }

  #checksum(table: (typeof TABLES)[number]): number {
    let checksum = 0;
    for (const row of this.#sql.prepared(`SELECT * FROM ${table} ORDER BY 1, 2`).raw().iterate())
      checksum = crc32(JSON.stringify(row), checksum);
    return checksum;
  }

  #select<Row>(sql: string, ...values: unknown[]): Row[] {
    this.verify();
    return this.#sql.prepared(sql).all(...values) as Row[];
  }

  /** Runs a statement that modifies the tables, and returns the keys from its RETURNING clause, if it has one. */
  #change(sql: string, ...values: unknown[]): number[] {
    this.verify();
    this.#changed = true;
    const statement = this.#sql.prepared(sql);
    if (statement.reader) return statement.pluck().all(...values) as number[];
    statement.run(...values);
    return [];
  }
}
