import { closeSync, openSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Connection, formatVersion } from "./connection.js";
import { sqliteCode } from "./failures.js";
import { scrub } from "./scrub.js";

/** How long to wait for others to close the file: when old text is at stake, and when it is not. */
const CLOSING_MILLISECONDS = { erasing: 5000, otherwise: 500 };

/**
 * Ends a write: folds the log into the file, which overwrites the old text, scrubs the changed pages, and leaves
 * write-ahead mode. Returns false if other processes or a full disk prevent that. The file then stays in that mode,
 * which tells the next write to scrub every page; and the last connection to close folds the log in.
 */
export async function tidy(path: string, changed: number[] | "all", erases: boolean): Promise<boolean> {
  const closing = CLOSING_MILLISECONDS[erases ? "erasing" : "otherwise"];
  const attempt = (step: (connection: Connection) => boolean) => (): boolean =>
    new Connection(path).use((connection) => formatVersion(connection) > 0 && step(connection));
  const leave = (connection: Connection): boolean => leaveLog(connection, changed);
  try {
    if (!(await keepTrying(attempt(emptyLog), erases ? PATIENCE_MILLISECONDS : closing))) return false;
    return (await keepTrying(attempt(leave), closing)) ?? false;
  } catch (error) {
    if ((error as { code?: string }).code === undefined) throw error;
    return false;
  }
}

/** Fails while a reader still has the version from before the write. */
function emptyLog({ db }: Connection): boolean {
  return db.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
}

/** Fails while any other connection has the log open. */
function leaveLog(connection: Connection, changed: number[] | "all"): boolean {
  const { db, path } = connection;
  db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  if (!emptyLog(connection)) return false;
  // Closing this descriptor drops every lock that the process has on the file. Ours is the only one, and is done with.
  const descriptor = openSync(path, "r+");
  try {
    scrub(connection, descriptor, changed);
    db.pragma("journal_mode = MEMORY");
  } finally {
    closeSync(descriptor);
  }
  return true;
}

/** How long a writer waits for another process. */
export const PATIENCE_MILLISECONDS = 30_000;
const PAUSE_MILLISECONDS = 25;

/** Repeats an attempt that gives nothing or finds the file busy, without holding up the event loop. */
export async function keepTrying<Result>(
  attempt: () => Result | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    try {
      const result = attempt();
      if (result) return result;
    } catch (error) {
      if (sqliteCode(error) !== "BUSY") throw error;
    }
    if (performance.now() > deadline) return undefined;
    await setTimeout(PAUSE_MILLISECONDS);
    signal?.throwIfAborted();
  }
}
