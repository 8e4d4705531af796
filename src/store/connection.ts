import { closeSync, existsSync, openSync, rmSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { LatentError } from "../errors.js";
import { busy, damaged, explain, notAnIndex, sqliteCode } from "./failures.js";
import { APPLICATION_ID, FORMAT_VERSION, PAGE_SIZE, SCHEMA } from "./schema.js";

export type Connection = Database.Database;

export const IN_MEMORY = ":memory:";
/** How long a writer waits for another. */
const PATIENCE_MILLISECONDS = 30_000;

/** Whether the database holds an index. An empty one does not yet; anything else is an error. */
export function holdsIndex(db: Connection, path: string): boolean {
  const [application, version] = db
    .prepare<[], [number, number]>("SELECT * FROM pragma_application_id, pragma_user_version")
    .raw()
    .get() as [number, number];
  if (application !== APPLICATION_ID) {
    if (application === 0 && version === 0 && !db.prepare("SELECT 1 FROM sqlite_schema").get()) return false;
    throw notAnIndex(path);
  }
  if (version > FORMAT_VERSION) {
    throw new LatentError(
      "INDEX_TOO_NEW",
      `The index ${path} has format ${version}, and this version of Latent reads format ${FORMAT_VERSION}. Upgrade latent-lsa.`,
    );
  }
  if (version !== FORMAT_VERSION) throw damaged(path, "it has no format version");
  return true;
}

/** Opens an existing file that is an index or is empty. */
export function connect(path: string): Connection {
  if (path === IN_MEMORY) return new Database(path);
  const status = statSync(path);
  // SQLite would take a one-byte file for an empty database, and write over it.
  if (!status.isFile() || status.size === 1) throw notAnIndex(path);
  const open = (readonly: boolean): Connection => {
    let db: Connection | undefined;
    try {
      db = new Database(path, { readonly, fileMustExist: true });
      holdsIndex(db, path);
      return db;
    } catch (error) {
      db?.close();
      // The first build of an index locks the whole file. Whoever uses the connection waits for that.
      if (sqliteCode(error) === "BUSY") return new Database(path, { readonly, fileMustExist: true });
      throw explain(error, path);
    }
  };
  // Closing a writable connection folds a left-over log into the file, which must not happen to a stranger's.
  if (existsSync(`${path}-wal`)) open(true).close();
  return open(false);
}

/** A database in memory with the tables of an index and nothing in them. */
export function blankDatabase(): Connection {
  return new Database(IN_MEMORY).exec(SCHEMA);
}

/** Creates an empty file that only its owner can read. Returns false if the file exists. */
function createFile(path: string): boolean {
  try {
    closeSync(openSync(path, "wx", 0o600));
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EEXIST") return false;
    const cause = code === "ENOENT" ? "its folder does not exist" : (error as Error).message;
    throw new LatentError("UNWRITABLE", `Cannot create the index ${path}: ${cause}.`, { cause: error });
  }
}

/** Takes the write lock, waiting for another writer without holding up the event loop. */
async function lock(db: Connection, path: string, signal: AbortSignal | undefined): Promise<void> {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  db.pragma("busy_timeout = 0");
  for (;;) {
    try {
      db.exec(
        `PRAGMA page_size = ${PAGE_SIZE}; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; BEGIN IMMEDIATE`,
      );
      db.pragma("busy_timeout = 5000");
      return;
    } catch (error) {
      if (sqliteCode(error) !== "BUSY") throw error;
      if (performance.now() > deadline) throw busy(path);
    }
    await setTimeout(50, undefined, { signal });
  }
}

export interface WriteOutcome<Result> {
  readonly result: Result;
  /** Rewrite the file afterwards. Overwriting freed space misses the copies that SQLite leaves when it moves rows. */
  readonly scrub: boolean;
}

/**
 * Runs `work` in one transaction, on a connection of its own unless the index is in `memory`.
 * If it fails, the file is as it was; a file that it created is removed.
 */
export async function transact<Result>(
  path: string,
  memory: Connection | undefined,
  signal: AbortSignal | undefined,
  work: (db: Connection, isNew: boolean) => Promise<WriteOutcome<Result>>,
): Promise<Result> {
  const created = !memory && createFile(path);
  const db = memory ?? connect(path);
  let first = false;
  try {
    await lock(db, path, signal);
    first = !holdsIndex(db, path);
    if (first) db.exec(SCHEMA);
    const { result, scrub } = await work(db, first);
    db.exec("COMMIT");
    first = false;
    if (!memory) tidy(db, path, scrub);
    return result;
  } catch (error) {
    if (db.inTransaction) db.exec("ROLLBACK");
    if (created && first) for (const file of [path, `${path}-journal`]) rmSync(file, { force: true });
    throw explain(error, path);
  } finally {
    if (!memory) db.close();
  }
}

/**
 * The first build goes straight into the file, since a write-ahead log would write it twice. Later writes use
 * the log, so that readers go on. It is emptied after each, because it holds old copies of the text.
 */
function tidy(db: Connection, path: string, scrub: boolean): void {
  try {
    db.pragma("journal_mode = WAL");
    if (scrub) db.exec("VACUUM");
    db.pragma("wal_checkpoint(TRUNCATE)");
  } catch (error) {
    // The change is committed, and the next write tidies again. Only a promise of erasure needs a word now.
    if (!scrub || sqliteCode(error) === "BUSY") return;
    throw new LatentError(
      "UNWRITABLE",
      `The change is saved, but ${path} may still hold traces of removed text: ${(error as Error).message}. Make room, then run "latent refit".`,
    );
  }
}
