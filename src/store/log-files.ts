// SQLite keeps a write-ahead log and its index, the -wal and -shm files, beside a database that is being written. Its write
// lock lives in those files, so unlinking them under a live writer corrupts the database. Nothing here unlinks them
// without holding SQLite's own lock on the database.
import { chownSync, constants, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { LatentError } from "../errors.js";
import { openDatabase } from "./driver.js";
import { mayUse, sqliteCode } from "./failures.js";

const logFilesOf = (file: string): string[] => [`${file}-wal`, `${file}-shm`];

/** The caller must hold a lock on the database which shows that no other connection uses these files. */
export function removeLog(file: string): void {
  for (const path of logFilesOf(file)) rmSync(path, { force: true });
}

/** Gives the log the database's group. SQLite gives it its maker's group, which locks out the others who share the index. */
export function shareLog(file: string): void {
  const { gid } = statSync(file);
  try {
    for (const path of logFilesOf(file)) if (statSync(path).gid !== gid) chownSync(path, -1, gid);
  } catch {
    // Only a member of the group who owns the log may do this. Other writers then wait until the log has gone.
  }
}

/** Whether SQLite has refused a write because of its log, since this user may write the database and its folder. */
export function isBlockedByLog(error: unknown, path: string): boolean {
  return (
    ["READONLY", "CANTOPEN"].includes(sqliteCode(error) ?? "") &&
    mayUse(path, constants.R_OK | constants.W_OK) &&
    mayUse(dirname(realpathSync(path)), constants.W_OK)
  );
}

/**
 * Removes an empty log that another user has left behind. Every connection that uses a log holds a shared lock on the
 * database, so the exclusive lock fails with SQLITE_BUSY for as long as there is one.
 */
export function removeUnusedLog(path: string): void {
  const file = realpathSync(path);
  const db = openDatabase(file, { fileMustExist: true, timeout: 0 });
  try {
    db.pragma("locking_mode = EXCLUSIVE");
    // In write-ahead mode, the first read takes the exclusive lock.
    if (db.pragma("journal_mode", { simple: true }) !== "wal") db.exec("BEGIN EXCLUSIVE");
    if (statSync(`${file}-wal`, { throwIfNoEntry: false })?.size) throw new Error("It holds changes.");
    removeLog(file);
  } catch (cause) {
    if (sqliteCode(cause) === "BUSY") throw cause;
    const message = `Cannot write the index ${path}: another user has left ${file}-wal beside it. They must write to the index once more, or let you write that file and ${file}-shm.`;
    throw new LatentError("UNWRITABLE", message, { cause });
  } finally {
    db.close();
  }
}

/**
 * Throws SQLITE_READONLY if reading would make SQLite create a log for a user who cannot write the database. Such a user
 * cannot take the lock that removing the log needs, and it would block the database's writers.
 */
export function refuseToCreateLog(file: string, timeout: number): void {
  if (mayUse(file, constants.W_OK) || existsSync(`${file}-wal`)) return;
  const db = openDatabase(file, { readonly: true, timeout });
  try {
    // In this locking mode, SQLite asks for a write lock before it creates a log, and for none if it needs no log.
    db.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA schema_version");
  } catch (error) {
    throw sqliteCode(error) === "IOERR"
      ? Object.assign(new Error("it is read-only"), { code: "SQLITE_READONLY" })
      : error;
  } finally {
    db.close();
  }
}
