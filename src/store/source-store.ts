import { crc32 } from "node:zlib";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";

export interface StoredFile {
  readonly key: number;
  /** Relative to the index's folder, as a source's path is. */
  readonly path: string;
  /** The state in which it was last read; "" makes the next run read it again. */
  readonly stamp: string;
  readonly documents: number;
}

export interface StoredSource {
  readonly key: number;
  readonly path: string;
  /** JSON: how it is read. */
  readonly options: string;
  /** The keys of the files that it lists. */
  readonly files: number[];
}

const TABLES = ["sources", "files", "listings"] as const;
const FILES =
  "SELECT key, path, stamp, (SELECT count(*) FROM documents WHERE file = files.key) AS documents FROM files";

/**
 * The sources that have been indexed, and the files that each one lists. A file may be listed by several.
 * The tables are verified before their first use, and a write that has changed them ends with `finish`.
 */
export class SourceStore {
  readonly #sql: Sql;
  #verified: boolean = false;
  #changed: boolean = false;
  /** The sources that this write has saved or taken a file from. */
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
    return this.#select<StoredFile>(FILES);
  }

  file(key: number): StoredFile {
    return this.#select<StoredFile>(`${FILES} WHERE key = ?`, key)[0];
  }

  findFile(path: string): StoredFile | undefined {
    return this.#select<StoredFile>(`${FILES} WHERE path = ?`, path).at(0);
  }

  /** By its key, each document that is a whole file, with the stamp of that file. */
  documentStamps(): { key: number; stamp: string }[] {
    return this.#select(
      "SELECT documents.key, stamp FROM documents JOIN files ON files.key = file WHERE locator NOTNULL",
    );
  }

  /** The sources that list a file. */
  listersOf(file: number): Pick<StoredSource, "key" | "path">[] {
    return this.#select("SELECT key, path FROM listings JOIN sources ON key = source WHERE file = ?", file);
  }

  /** Returns the source's key. */
  saveSource(path: string, options: string): number {
    const upsert =
      "INSERT INTO sources VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET options = excluded.options RETURNING key";
    const [key] = this.#change(upsert, path, options);
    this.#touched.add(key);
    return key;
  }

  /** Keeps a source's options even if it lists no file. */
  keepSource(source: number): void {
    this.#kept.add(source);
  }

  deleteSource(source: number): void {
    this.#change("DELETE FROM sources WHERE key = ?", source);
  }

  /** Returns the file's key. */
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

  /** Forgets the sources that this write has left with no file. */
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

  /** Returns the keys that the statement gives back. */
  #change(sql: string, ...values: unknown[]): number[] {
    this.verify();
    this.#changed = true;
    const statement = this.#sql.prepared(sql);
    if (statement.reader) return statement.pluck().all(...values) as number[];
    statement.run(...values);
    return [];
  }
}
