// At rest an index is one plain file, which can be copied, replaced, or read where nothing can be written. A write
// puts it in write-ahead mode, so that readers go on, and `tidy` takes it out again. A first build goes straight
// into the file, since the log would write it twice.
import { statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { mention } from "../mentions.js";
import { Connection, formatVersion } from "./connection.js";
import { busy, explain, sqliteCode } from "./failures.js";
import { isBlockedByLog, removeLog, removeUnusedLog, shareLog } from "./log-files.js";
import { upgrade } from "./migrations.js";
import { NewFile } from "./new-file.js";
import { PAGE_SIZE } from "./schema.js";
import { loggedPages, MOST_PAGES } from "./scrub.js";
import { keepTrying, PATIENCE_MILLISECONDS, tidy } from "./tidy.js";

/** With `temp_store`, no copy of the user's text goes to the system's temporary folder. */
const BEGIN = `
  PRAGMA page_size = ${PAGE_SIZE}; PRAGMA max_page_count = ${MOST_PAGES}; PRAGMA secure_delete = ON;
  PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 0; BEGIN IMMEDIATE`;
/** With a larger share of its pages free, the file is rewritten to give their space back. */
const MOST_FREE = 1 / 4;

export interface WriteOutcome<Result> {
  readonly result: Result;
  /** Whether text was removed or replaced, so that it is worth waiting for readers to erase it. */
  readonly erases: boolean;
  /** Told if that fails, which leaves the change itself saved. */
  readonly warn: (message: string) => void;
}

/** The index that a write changes: the file at `path`, unless it is in `memory`. */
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
  /** Whether the last write was tidied, so that only the pages which this one changes need scrubbing. */
  readonly wasTidy: boolean;
}

/** One try at the write lock. It opens the file anew, since a first build that fails removes it. */
function tryLock(path: string): Lock | undefined {
  const created = NewFile.create(path);
  let connection: Connection | undefined;
  let lock: Lock | undefined;
  try {
    const inode = inodeOf(path);
    connection = new Connection(path);
    const wasTidy = formatVersion(connection) > 0 && !connection.usesLog;
    if (wasTidy) connection.startLog();
    connection.db.exec(`${BEGIN}; PRAGMA busy_timeout = 5000`);
    const isNew = formatVersion(connection) === 0;
    // Another writer may have finished, or removed its failed first build, since the file was opened.
    if (inode !== inodeOf(path) || !(isNew || connection.usesLog)) return undefined;
    if (connection.usesLog) shareLog(connection.file as string);
    // The lock is held on an empty database, so any log beside it is that of an index which has been deleted.
    else removeLog(connection.file as string);
    return (lock = { connection, created, isNew, wasTidy });
  } catch (error) {
    if (!isBlockedByLog(error, path)) throw error;
    connection?.close();
    removeUnusedLog(path);
    return undefined;
  } finally {
    if (!lock) connection?.close();
    if (!lock) created?.close();
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/** Runs `work` in one transaction. If it fails, the index is as it was; a file that it created is removed. */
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
  const lock = await keepTrying(() => tryLock(path), PATIENCE_MILLISECONDS, signal).catch(
    (error: unknown) => {
      throw explain(error, path);
    },
  );
  if (!lock) throw busy(path);
  const { connection, created, isNew, wasTidy } = lock;
  let outcome: WriteOutcome<Result> | undefined;
  let changed: number[] | "all" = wasTidy ? [] : "all";
  try {
    // An empty file that was there already is about to hold the user's text too.
    if (isNew && !created) await chmod(path, 0o600);
    outcome = await commit(connection, async () => {
      try {
        return await work(connection, isNew);
      } finally {
        await created?.stopFlushing();
      }
    });
    const rewritten = afterCommit(connection);
    changed = wasTidy && !rewritten ? loggedPages(connection) : "all";
    return outcome.result;
  } finally {
    if (!outcome && isNew) created?.discard(connection);
    if (isNew) connection.close();
    created?.close();
    const erases = outcome?.erases ?? false;
    if ((outcome || !isNew) && !(await tidy(connection, changed, erases)) && erases) {
      outcome?.warn(
        `The change is saved, but ${path} may hold traces of the old text: another program has it open, or its disk is full. Once that has ended, the next ${mention("sync()")} or ${mention("refit()")} erases them.`,
      );
    }
  }
}

/** Work that is synchronous is committed at once, before any other code can use the connection. */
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
    throw explain(error, path);
  }
}

/** Marks a first build as not yet tidied, and shrinks a file that is largely free. Returns whether it may have. */
function afterCommit(connection: Connection): boolean {
  const { db } = connection;
  const count = (name: string): number => db.pragma(name, { simple: true }) as number;
  try {
    if (!connection.usesLog) connection.startLog();
    if (count("freelist_count") <= MOST_FREE * count("page_count")) return false;
    db.exec("VACUUM");
  } catch (error) {
    // The change is saved, and a full disk or another process must not make it look as if it were not.
    if (sqliteCode(error) === undefined) throw error;
  }
  return true;
}
