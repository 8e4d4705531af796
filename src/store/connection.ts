import { existsSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { LatentError } from "../errors.js";
import { damaged, explain, notAnIndex, sqliteCode } from "./failures.js";
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from "./schema.js";

export type Connection = Database.Database;

export const IN_MEMORY = ":memory:";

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

/** Opens an existing file that is an index or is empty. It waits `timeout` milliseconds for a lock. */
export function connect(path: string, timeout: number = 5000): Connection {
  if (path === IN_MEMORY) return new Database(path);
  const status = statSync(path);
  // SQLite would take a one-byte file for an empty database, and write over it.
  if (!status.isFile() || status.size === 1) throw notAnIndex(path);
  const open = (readonly: boolean): Connection => {
    let db: Connection | undefined;
    try {
      db = new Database(path, { readonly, fileMustExist: true, timeout });
      holdsIndex(db, path);
      return db;
    } catch (error) {
      db?.close();
      // The first build of an index locks the whole file. Whoever uses the connection waits for that.
      if (sqliteCode(error) === "BUSY") return new Database(path, { readonly, fileMustExist: true, timeout });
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
