// Runs a write as one SQLite transaction. At rest, an index is a single file in rollback mode, which can be
// copied, replaced, or read from a read-only folder. A write switches it to write-ahead mode, so that readers
// can continue, and `cleanUpAfterWrite` switches it back. A first build writes straight into the file, since
// a write-ahead log would write all the data twice.
import { statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { mention } from "../mentions.js";
import { Connection, formatVersion } from "./connection.js";
import { busy, translateSqliteError, sqliteCode } from "./failures.js";
import { isBlockedByLog, removeLog, removeUnusedLog, shareLog } from "./log-files.js";
import { upgrade } from "./migrations.js";
import { NewFile } from "./new-file.js";
import { PAGE_SIZE } from "./schema.js";
import { loggedPages, MAX_PAGES } from "./scrub.js";
import { retryWhileBusy, WRITER_WAIT_MILLISECONDS, cleanUpAfterWrite } from "./clean-up.js";

/**
 * The SQL that configures a connection and begins a write transaction. `temp_store = MEMORY` keeps copies of
 * the user's text out of the system's temporary folder.
 */
const BEGIN = `
  PRAGMA page_size = ${PAGE_SIZE}; PRAGMA max_page_count = ${MAX_PAGES}; PRAGMA secure_delete = ON;
  PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 0; BEGIN IMMEDIATE`;
/** The maximum share of an index's pages that may be free after a write. Above it, VACUUM shrinks the file. */
const MAX_FREE_SHARE = 1 / 4;

export interface WriteOutcome<Result> {
  readonly result: Result;
  /**
   * True if the write removed or replaced text. The clean-up then waits longer for readers, to erase that
   * text.
   */
  readonly erases: boolean;
  /**
   * Called with a warning if the old text could not be erased from the file. The change itself is still
   * saved.
   */
  readonly warn: (message: string) => void;
}

/**
 * The index that a write changes: the in-memory database `memory` if that is given, or else the file at
 * `path`.
 */
export interface Target {
  readonly path: string;
  readonly memory?: Connection;
}

type Work<Result> = (
  connection: Connection,
  isNew: boolean,
) => WriteOutcome<Result> | Promise<WriteOutcome<Result>>;

interface Lock {
  readonly connection: Connection;
  readonly created: NewFile | undefined;
  readonly isNew: boolean;
  /**
   * True if the previous write erased its traces of old text, so that `scrub` need only visit this write's
   * pages.
   */
  readonly wasCleanedUp: boolean;
}

/**
 * Makes one attempt to take the write lock, and returns undefined if the caller should retry. The file is
 * reopened on every attempt, since another process deletes it if its first build fails.
 */
function tryLock(path: string): Lock | undefined {
  const created = NewFile.create(path);
  let connection: Connection | undefined;
  let lock: Lock | undefined;
  try {
    const inode = inodeOf(path);
    connection = new Connection(path);
    const wasCleanedUp = formatVersion(connection) > 0 && !connection.isInWalMode;
    if (wasCleanedUp) connection.enterWalMode();
    connection.db.exec(`${BEGIN}; PRAGMA busy_timeout = 5000`);
    const isNew = formatVersion(connection) === 0;
    // Retry if, since the file was opened, another writer has deleted it after a failed first build, or has
    // finished and left write-ahead mode.
    if (inode !== inodeOf(path) || !(isNew || connection.isInWalMode)) return undefined;
    if (connection.isInWalMode) shareLog(connection.file as string);
    // The locked database is empty, so any write-ahead log beside it is left over from a deleted index.
    else removeLog(connection.file as string);
    lock = { connection, created, isNew, wasCleanedUp };
    return lock;
  } catch (error) {
    if (!isBlockedByLog(error, path)) throw error;
    connection?.close();
    removeUnusedLog(path);
    return undefined;
  } finally {
    if (!lock) {
      connection?.close();
      created?.close();
    }
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/**
 * Runs `work` in one write transaction. On failure the index is unchanged, and a newly created file is
 * deleted.
 */
export async function transact<Result>(
  { path, memory }: Target,
  signal: AbortSignal | undefined,
  work: Work<Result>,
): Promise<Result> {
  if (memory) {
    memory.db.exec(BEGIN);
    const isEmpty = formatVersion(memory) === 0;
    return (await commit(memory, () => work(memory, isEmpty))).result;
  }
  const lock = await retryWhileBusy(() => tryLock(path), WRITER_WAIT_MILLISECONDS, signal).catch(
    (error: unknown) => {
      throw translateSqliteError(error, path);
    },
  );
  if (!lock) throw busy(path);
  const { connection, created, isNew, wasCleanedUp } = lock;
  let outcome: WriteOutcome<Result> | undefined;
  let changed: number[] | "all" = wasCleanedUp ? [] : "all";
  try {
    // An empty file that already existed is about to contain the user's text, so make it private like a new
    // file.
    if (isNew && !created) await chmod(path, 0o600);
    outcome = await commit(connection, async () => {
      try {
        return await work(connection, isNew);
      } finally {
        await created?.stopFlushing();
      }
    });
    const rewritten = afterCommit(connection);
    changed = wasCleanedUp && !rewritten ? loggedPages(connection) : "all";
    return outcome.result;
  } finally {
    if (!outcome && isNew) created?.discard(connection);
    if (isNew) connection.close();
    created?.close();
    const erases = outcome?.erases ?? false;
    if ((outcome || !isNew) && !(await cleanUpAfterWrite(connection, changed, erases)) && erases) {
      outcome?.warn(
        `The change is saved, but ${path} may hold traces of the old text: another program has it open, or its disk is full. Once that has ended, the next ${mention("sync()")} or ${mention("refit()")} erases them.`,
      );
    }
  }
}

/**
 * Upgrades the schema, runs `work` and commits, or rolls back on an error. Synchronous work is committed
 * without yielding to the event loop, so no other code can use the connection in between.
 */
async function commit<Result>(connection: Connection, work: () => Result | Promise<Result>): Promise<Result> {
  const { db, path } = connection;
  try {
    upgrade(connection);
    const started = work();
    const result = started instanceof Promise ? await started : started;
    db.exec("COMMIT");
    return result;
  } catch (error) {
    if (db.inTransaction) db.exec("ROLLBACK");
    throw translateSqliteError(error, path);
  }
}

/**
 * Puts a newly built index into write-ahead mode, the sign that `scrub` has yet to run on it, and runs VACUUM
 * if over `MAX_FREE_SHARE` of the pages are free. Returns true if the whole file may have been rewritten.
 */
function afterCommit(connection: Connection): boolean {
  const { db } = connection;
  const count = (name: string): number => db.pragma(name, { simple: true }) as number;
  try {
    if (!connection.isInWalMode) connection.enterWalMode();
    if (count("freelist_count") <= MAX_FREE_SHARE * count("page_count")) return false;
    db.exec("VACUUM");
  } catch (error) {
    // Ignore SQLite's errors here. The change is already committed, and a full disk or another process must
    // not make the write appear to have failed.
    if (sqliteCode(error) === undefined) throw error;
  }
  return true;
}
