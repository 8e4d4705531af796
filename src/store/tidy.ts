import { closeSync, openSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Connection, formatVersion } from "./connection.js";
import { sqliteCode } from "./failures.js";
import { scrub } from "./scrub.js";

/** How long to wait for others to close the file: when old text is at stake, and when it is not. */
const CLOSING_MILLISECONDS = { erasing: 5000, otherwise: 500 };
/** A longer log is emptied while searches can still go on, since deleting it would hold them up. */
const FEW_PAGES = 200;

/**
 * Ends a write: folds the log into the file, which overwrites the old text, scrubs the changed pages, and leaves
 * write-ahead mode. Returns false if other processes or a full disk prevent that. The file then stays in that mode,
 * which tells the next write to scrub every page; and the last connection to close folds the log in. It closes the
 * write's own connection.
 */
export async function tidy(own: Connection, changed: number[] | "all", erases: boolean): Promise<boolean> {
  const closing = CLOSING_MILLISECONDS[erases ? "erasing" : "otherwise"];
  // An attempt that fails closes its connection, since two writers would otherwise wait for each other.
  const attempt = (step: (connection: Connection) => boolean) => (): boolean =>
    (own.db.open ? own : new Connection(own.path)).use(
      (connection) => formatVersion(connection) > 0 && step(connection),
    );
  const leave = (connection: Connection): boolean => leaveLog(connection, changed);
  try {
    if (own.db.open) {
      // The last connection to close would fold the log in, and that must not fall to a search.
      own.db.pragma("busy_timeout = 0");
      const mode = changed === "all" || changed.length > FEW_PAGES ? "TRUNCATE" : "FULL";
      await keepTrying(() => checkpoint(own, mode), CLOSING_MILLISECONDS.otherwise);
      if (await keepTrying(attempt(leave), 0)) return true;
    }
    if (
      !(await keepTrying(
        attempt((connection) => checkpoint(connection, "TRUNCATE")),
        erases ? PATIENCE_MILLISECONDS : closing,
      ))
    )
      return false;
    return (await keepTrying(attempt(leave), closing)) ?? false;
  } catch (error) {
    if ((error as { code?: string }).code === undefined) throw error;
    return false;
  } finally {
    own.close();
  }
}

/** Folds the log into the file. That fails while a reader still has the version from before the write. */
function checkpoint({ db }: Connection, mode: "FULL" | "TRUNCATE"): boolean {
  return db.pragma(`wal_checkpoint(${mode})`, { simple: true }) === 0;
}

/** Fails while any other connection has the log open. */
function leaveLog(connection: Connection, changed: number[] | "all"): boolean {
  const { db, path } = connection;
  db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  if (!checkpoint(connection, "FULL")) return false;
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
const LONGEST_PAUSE_MILLISECONDS = 25;

/** Repeats an attempt that gives nothing or finds the file busy, without holding up the event loop. */
export async function keepTrying<Result>(
  attempt: () => Result | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const deadline = performance.now() + milliseconds;
  for (let pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLISECONDS)) {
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
