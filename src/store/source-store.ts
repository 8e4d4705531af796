import type { Statement } from "better-sqlite3";
import type { Connection } from "./connection.js";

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
}

const FILES =
  "SELECT key, path, stamp, (SELECT count(*) FROM documents WHERE file = files.key) AS documents FROM files";

/** The sources that have been indexed, and the files that each one lists. A file may be listed by several. */
export class SourceStore {
  readonly #db: Connection;
  readonly #stamp: Statement<[string, string], number>;
  readonly #list: Statement<[number, number]>;
  readonly #unlist: Statement<[number, number]>;
  readonly #listed: Statement<[number]>;
  readonly #deleteFile: Statement<[number]>;
  readonly #deleteListings: Statement<[number]>;

  constructor(db: Connection) {
    this.#db = db;
    const upsert =
      "INSERT INTO files VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING key";
    this.#stamp = db.prepare<[string, string], number>(upsert).pluck();
    this.#list = db.prepare("INSERT OR IGNORE INTO listings VALUES (?, ?)");
    this.#unlist = db.prepare("DELETE FROM listings WHERE file = ? AND source = ?");
    this.#listed = db.prepare("SELECT 1 FROM listings WHERE file = ?");
    this.#deleteFile = db.prepare("DELETE FROM files WHERE key = ?");
    this.#deleteListings = db.prepare("DELETE FROM listings WHERE file = ?");
  }

  sources(): StoredSource[] {
    return this.#db.prepare<[], StoredSource>("SELECT * FROM sources ORDER BY path").all();
  }

  /** Returns the source's key. */
  saveSource(path: string, options: string): number {
    const upsert =
      "INSERT INTO sources VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET options = excluded.options RETURNING key";
    return this.#db.prepare<[string, string], number>(upsert).pluck().get(path, options) as number;
  }

  /** Forgets the sources that list no file. */
  dropEmptySources(): void {
    this.#db.exec("DELETE FROM sources WHERE key NOT IN (SELECT source FROM listings)");
  }

  files(): StoredFile[] {
    return this.#db.prepare<[], StoredFile>(FILES).all();
  }

  file(key: number): StoredFile {
    return this.#db.prepare<[number], StoredFile>(`${FILES} WHERE key = ?`).get(key) as StoredFile;
  }

  /** The keys of the files that a source lists. */
  listedBy(source: number): number[] {
    return this.#db
      .prepare<[number], number>("SELECT file FROM listings WHERE source = ?")
      .pluck()
      .all(source);
  }

  /** Returns the file's key. */
  stampFile(path: string, stamp: string): number {
    return this.#stamp.get(path, stamp) as number;
  }

  list(file: number, source: number): void {
    this.#list.run(file, source);
  }

  /** Returns whether another source still lists the file. */
  unlist(file: number, source: number): boolean {
    this.#unlist.run(file, source);
    return this.#listed.get(file) !== undefined;
  }

  deleteFile(file: number): void {
    this.#deleteListings.run(file);
    this.#deleteFile.run(file);
  }
}
