import { closeSync, openSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Connection, formatVersion } from "./connection.js";
import { sqliteCode } from "./failures.js";
import { scrub } from "./scrub.js";

/**
 * How long to wait for other connections to close the file. The wait is longer if removed text must be
 * erased.
 */
const CLOSE_WAIT_MILLISECONDS = { erasing: 5000, otherwise: 500 };
/**
 * The largest write-ahead log, in pages, that is left to be deleted under the exclusive lock, which blocks
 * searches. A longer log is first truncated by a checkpoint, during which searches can continue.
 */
const MAX_UNTRUNCATED_PAGES = 200;

/**
 * Cleans up after a write, and closes the write's connection. It checkpoints the write-ahead log, which
 * overwrites the old text, scrubs the changed pages (see scrub.ts), and leaves write-ahead mode.
 *
 * Returns false if other processes or a full disk prevent that. The file then stays in write-ahead mode,
 * which tells the next write to scrub every page, and the last connection to close checkpoints the log.
 */
export async function cleanUpAfterWrite(
  writer: Connection,
  changed: number[] | "all",
  erases: boolean,
): Promise<boolean> {
  const closeWait = CLOSE_WAIT_MILLISECONDS[erases ? "erasing" : "otherwise"];
  // Each attempt closes its connection afterwards. Otherwise two writers could each wait for the other to
  // close.
  const attempt = (step: (connection: Connection) => boolean) => (): boolean =>
    (writer.db.open ? writer : new Connection(writer.path)).use(
      (connection) => formatVersion(connection) > 0 && step(connection),
    );
  const leave = (connection: Connection): boolean => leaveWalMode(connection, changed);
  try {
    if (writer.db.open) {
      // Checkpoint now. Otherwise the last connection to close would have to, and that could delay a search.
      writer.db.pragma("busy_timeout = 0");
      const mode = changed === "all" || changed.length > MAX_UNTRUNCATED_PAGES ? "TRUNCATE" : "FULL";
      await retryWhileBusy(() => checkpoint(writer, mode), CLOSE_WAIT_MILLISECONDS.otherwise);
      if (await retryWhileBusy(attempt(leave), 0)) return true;
    }
    const isCheckpointed = await retryWhileBusy(
      attempt((connection) => checkpoint(connection, "TRUNCATE")),
      erases ? WRITER_WAIT_MILLISECONDS : closeWait,
    );
    if (!isCheckpointed) return false;
    return (await retryWhileBusy(attempt(leave), closeWait)) ?? false;
  } catch (error) {
    if ((error as { code?: string }).code === undefined) throw error;
    return false;
  } finally {
    writer.close();
  }
}

/**
 * Checkpoints the write-ahead log into the database file. Returns false if that is blocked, as it is while a
 * reader still uses the version from before the write.
 */
function checkpoint({ db }: Connection, mode: "FULL" | "TRUNCATE"): boolean {
  return db.pragma(`wal_checkpoint(${mode})`, { simple: true }) === 0;
}

/**
 * Checkpoints the write-ahead log, zeroes the unused space in the `changed` pages and leaves write-ahead
 * mode, under an exclusive lock. It fails while any other connection has the log open.
 */
function leaveWalMode(connection: Connection, changed: number[] | "all"): boolean {
  const { db, path } = connection;
  db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  if (!checkpoint(connection, "FULL")) return false;
  // Closing this descriptor drops all of the process's POSIX locks on the file. That is safe, because no
  // other connection has a lock, and this one has finished its work by then.
  const descriptor = openSync(path, "r+");
  try {
    scrub(connection, descriptor, changed);
    db.pragma("journal_mode = MEMORY");
  } finally {
    closeSync(descriptor);
  }
  return true;
}

/** How long a writer waits for another process to release the index. */
export const WRITER_WAIT_MILLISECONDS = 30_000;
const MAX_PAUSE_MILLISECONDS = 25;

/**
 * Retries `attempt` with exponential backoff while it returns a falsy value or throws SQLITE_BUSY, without
 * blocking the event loop. Resolves with the attempt's result, or with undefined after `milliseconds`.
 */
export async function retryWhileBusy<Result>(
  attempt: () => Result | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const deadline = performance.now() + milliseconds;
  for (let pause = 1; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLISECONDS)) {
    try {
      const result = attempt();
      if (result) return result;
    } catch (error) {
      if (sqliteCode(error) !== "BUSY") throw error;
    }
    if (performance.now() > deadline) return undefined;
    await setTimeout(pause);
    signal?.throwIfAborted();
  }
}
