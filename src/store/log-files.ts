// Manages SQLite's write-ahead log and its shared-memory index: the -wal and -shm files beside a database
// that is being written. SQLite's write lock lives in those files, so unlinking them under an active writer
// corrupts the database. This module unlinks them only while SQLite's own lock on the database is held.
import { chownSync, constants, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { LatentError } from "../errors.js";
import { openDatabase } from "./driver.js";
import { canAccess, sqliteCode } from "./failures.js";

const logFilesOf = (file: string): string[] => [`${file}-wal`, `${file}-shm`];

/**
 * Deletes a database's -wal and -shm files. The caller must hold a database lock which guarantees that no
 * other connection is using them.
 */
export function removeLog(file: string): void {
  for (const path of logFilesOf(file)) rmSync(path, { force: true });
}

/**
 * Changes the group of the -wal and -shm files to that of the database. SQLite creates them with the current
 * user's group, which would lock out the other users who share the index.
 */
export function shareLog(file: string): void {
  const { gid } = statSync(file);
  try {
    for (const path of logFilesOf(file)) if (statSync(path).gid !== gid) chownSync(path, -1, gid);
  } catch {
    // Only the log's owner may change its group, and only as a member of that group. If the change fails,
    // other users' writes wait until the log has been deleted.
  }
}

/**
 * Returns true if SQLite refused a write because the write-ahead log is not writable. That is inferred when
 * the error is READONLY or CANTOPEN although this user may write both the database and its folder.
 */
export function isBlockedByLog(error: unknown, path: string): boolean {
  return (
    ["READONLY", "CANTOPEN"].includes(sqliteCode(error) ?? "") &&
    canAccess(path, constants.R_OK | constants.W_OK) &&
    canAccess(dirname(realpathSync(path)), constants.W_OK)
  );
}

/**
 * Deletes an empty write-ahead log that another user has left behind. Every connection that uses the log
 * holds a shared lock on the database, so this throws SQLITE_BUSY while any such connection is open.
 */
export function removeUnusedLog(path: string): void {
  const file = realpathSync(path);
  const db = openDatabase(file, { fileMustExist: true, timeout: 0 });
  try {
    db.pragma("locking_mode = EXCLUSIVE");
    // In exclusive locking mode, reading a write-ahead database takes the exclusive lock. Other modes need
    // BEGIN.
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
 * Throws SQLITE_READONLY if reading would make SQLite create a write-ahead log for a user who cannot write
 * the database. That user could not take the lock needed to delete the log, which would then block all
 * writers.
 */
export function refuseToCreateLog(file: string, timeout: number): void {
  if (canAccess(file, constants.W_OK) || existsSync(`${file}-wal`)) return;
  const db = openDatabase(file, { readonly: true, timeout });
  try {
    // In exclusive locking mode, SQLite asks for a write lock before it creates a log, which fails on a
    // read-only file. If no log is needed, it asks for no write lock, and the read succeeds.
    db.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA schema_version");
  } catch (error) {
    throw sqliteCode(error) === "IOERR"
      ? Object.assign(new Error("it is read-only"), { code: "SQLITE_READONLY" })
      : error;
  } finally {
    db.close();
  }
}
