import { chmod } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { connect, type Connection, holdsIndex } from "./connection.js";
import { explain, sqliteCode } from "./failures.js";
import { NewFile } from "./new-file.js";
import { PAGE_SIZE, SCHEMA } from "./schema.js";

/** How long a writer waits for another. */
const PATIENCE_MILLISECONDS = 30_000;

/**
 * Takes the write lock, waiting for another writer without holding up the event loop. Each try opens the file
 * anew, since a first build that fails removes it.
 */
async function lock(
  path: string,
  memory: Connection | undefined,
  signal: AbortSignal | undefined,
): Promise<{ db: Connection; created?: NewFile }> {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const created = memory ? undefined : NewFile.create(path);
    let db: Connection | undefined;
    try {
      db = memory ?? connect(path, 0);
      db.exec(
        `PRAGMA page_size = ${PAGE_SIZE}; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; BEGIN IMMEDIATE`,
      );
      db.pragma("busy_timeout = 5000");
      return { db, created };
    } catch (error) {
      if (!memory) db?.close();
      created?.close(true);
      if (sqliteCode(error) !== "BUSY" || performance.now() > deadline) throw explain(error, path);
    }
    await setTimeout(50, undefined, { signal });
  }
}

export interface WriteOutcome<Result> {
  readonly result: Result;
  /** Rewrite the file afterwards. Overwriting freed space misses the copies that SQLite leaves when it moves rows. */
  readonly scrub: boolean;
  /** Told if that fails, which leaves the change itself saved. */
  readonly warn: (message: string) => void;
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
  const { db, created } = await lock(path, memory, signal);
  let unfinished = false;
  try {
    unfinished = !holdsIndex(db, path);
    if (unfinished) db.exec(SCHEMA);
    // An empty file that was there already is about to hold the user's text too.
    if (unfinished && !memory && !created) await chmod(path, 0o600);
    const { result, scrub, warn } = await work(db, unfinished);
    await created?.stopFlushing();
    db.exec("COMMIT");
    unfinished = false;
    if (!memory && !tidy(db, scrub) && scrub) {
      warn(
        `The change is saved, but ${path} may still hold traces of removed text: its disk is full, or it is in use. "latent refit" erases them.`,
      );
    }
    return result;
  } catch (error) {
    await created?.stopFlushing();
    if (db.inTransaction) db.exec("ROLLBACK");
    throw explain(error, path);
  } finally {
    if (!memory) db.close();
    created?.close(!unfinished);
  }
}

/**
 * The first build goes straight into the file, since a write-ahead log would write it twice. Later writes use
 * the log, so that readers go on. It is emptied after each, because it holds old copies of the text.
 * Returns whether all of that could be done.
 */
function tidy(db: Connection, scrub: boolean): boolean {
  try {
    db.pragma("journal_mode = WAL");
    if (scrub) db.exec("VACUUM");
    return db.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
  } catch (error) {
    if (sqliteCode(error) === undefined) throw error;
    return false;
  }
}
