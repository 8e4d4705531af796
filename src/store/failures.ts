import { accessSync, constants, existsSync } from "node:fs";
import { LatentError, limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";

export function damaged(path: string, detail: string): LatentError {
  return new LatentError(
    "INDEX_DAMAGED",
    `The index ${path} is damaged: ${detail}. Restore it from a backup, or delete it and index the sources again.`,
  );
}

export function notAnIndex(path: string): LatentError {
  return new LatentError(
    "NOT_AN_INDEX",
    `${path} is not a Latent index. Give ${mention("path")} another file.`,
  );
}

export function busy(path: string): LatentError {
  return new LatentError(
    "INDEX_BUSY",
    `The index ${path} is busy with another write, or with a long read. Try again when that has finished.`,
  );
}

/** Returns an SQLite error's primary result code, such as "BUSY", or undefined for any other error. */
export function sqliteCode(error: unknown): string | undefined {
  return /^SQLITE_([A-Z]+)/.exec(String((error as { code?: unknown } | undefined)?.code))?.[1];
}

export function canAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/**
 * Translates an SQLite error into a LatentError that tells the user what to do. Other errors are returned
 * unchanged.
 */
export function translateSqliteError(error: unknown, path: string): unknown {
  const cause = error instanceof Error ? error.message : "";
  switch (sqliteCode(error)) {
    case undefined:
      return error;
    case "NOTADB":
      return notAnIndex(path);
    case "BUSY":
    case "LOCKED":
      return busy(path);
    case "FULL":
    case "IOERR":
      if (path === ":memory:")
        return limitExceeded("An index in memory can grow to 1 GiB. Keep a larger one in a file.");
      return new LatentError(
        "UNWRITABLE",
        `Cannot use the index ${path}: ${cause}. Check that its disk has room.`,
      );
    case "READONLY":
    case "CANTOPEN":
    case "PERM":
      if (existsSync(path) && !canAccess(path, constants.R_OK))
        return new LatentError(
          "UNREADABLE",
          `Cannot read the index ${path}. Only its owner can, until they share it with chmod a+r.`,
        );
      return new LatentError(
        "UNWRITABLE",
        `Cannot use the index ${path}: ${cause}. Check that you can write to the file and to its folder.`,
      );
    case "TOOBIG":
    case "NOMEM":
      return limitExceeded(`The index ${path} cannot take this much at once: ${cause}.`);
    default:
      return damaged(path, cause);
  }
}
