import { statSync } from "node:fs";
import type { Statement } from "better-sqlite3";
import { Blocks } from "./blocks.js";
import { connect, type Connection, holdsIndex, IN_MEMORY } from "./connection.js";
import { damaged, explain } from "./failures.js";

/** Reads an index in transactions, and makes a new `View` of it whenever it has changed. */
export class Reader<View extends { close(): void }> {
  readonly #path: string;
  readonly #makeView: (db: Connection, blocks: Blocks) => View;
  #open: { db: Connection; inode: number; version: Statement<[], number> } | undefined;
  #seen: { version: number; view: View | undefined } | undefined;

  constructor(path: string, makeView: (db: Connection, blocks: Blocks) => View) {
    this.#path = path;
    this.#makeView = makeView;
  }

  /** The connection, or undefined while there is no file. A file that has been replaced is opened anew. */
  connection(): Connection | undefined {
    const inode = this.#path === IN_MEMORY ? 0 : statSync(this.#path, { throwIfNoEntry: false })?.ino;
    if (this.#open?.inode !== inode) this.close();
    if (inode !== undefined && !this.#open) {
      const db = connect(this.#path);
      // Snapshots keep what they reuse. A large page cache would only be fresh memory to fault in.
      db.pragma("cache_size = 256");
      this.#open = { db, inode, version: db.prepare<[], number>("PRAGMA data_version").pluck() };
    }
    return this.#open?.db;
  }

  /** Runs `job` on one committed version; on undefined if nothing has been indexed yet. */
  read<Result>(job: (view: View | undefined) => Result): Result {
    let db: Connection | undefined;
    try {
      db = this.connection();
      if (!db) return job(undefined);
      db.exec("BEGIN");
      const version = this.#open?.version.get() as number;
      if (this.#seen?.version !== version) {
        this.forget();
        const view = holdsIndex(db, this.#path) ? this.#makeView(db, new Blocks(db, this.#path)) : undefined;
        this.#seen = { version, view };
      }
      return job(this.#seen.view);
    } catch (error) {
      throw explain(error, this.#path);
    } finally {
      if (db?.inTransaction) db.exec("ROLLBACK");
    }
  }

  /** SQLite reports only the commits of other connections, so one made on this connection must be told. */
  forget(): void {
    this.#seen?.view?.close();
    this.#seen = undefined;
  }

  close(): void {
    this.#open?.db.close();
    this.#open = undefined;
    this.forget();
  }
}

/** Has SQLite check its own pages and indexes. */
export function checkStructure(db: Connection, path: string): void {
  const verdict = db.pragma("integrity_check(1)", { simple: true }) as string;
  if (verdict !== "ok")
    throw damaged(
      path,
      verdict
        .replace(/\*\*\*.*\*\*\*/, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
}
