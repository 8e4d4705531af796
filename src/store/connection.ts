import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import type { Database, Statement } from "better-sqlite3";
import { LatentError } from "../errors.js";
import { openDatabase } from "./driver.js";
import { damaged, notAnIndex } from "./failures.js";
import { refuseToCreateLog } from "./log-files.js";
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from "./schema.js";

export const IN_MEMORY = ":memory:";

/** How long the switch to write-ahead mode waits for running reads to end. New reads are blocked meanwhile. */
const DRAIN_MILLISECONDS = 20;

/** The minimal database interface through which the stores run their SQL statements. */
export interface Sql {
  /** The path of the index, as shown in error messages. */
  readonly path: string;
  /** Returns the prepared statement for this SQL, from a cache if it has been prepared before. */
  prepared(sql: string): Statement;
  /** Releases the read lock on the file until the next statement, if that is possible. */
  release?(): void;
}

/** A connection to an SQLite database that is either a Latent index or empty. */
export class Connection implements Sql {
  readonly path: string;
  readonly db: Database;
  /**
   * The real path of the database, with symbolic links resolved. SQLite creates its -wal and -shm files
   * beside this path. Undefined for a database in memory.
   */
  readonly file: string | undefined;
  readonly #statements: Map<string, Statement> = new Map();

  /**
   * Opens an existing database file, on which a statement waits up to `timeout` milliseconds for a lock. If
   * `image`, a serialised database, is given, it is opened in memory instead of the file.
   */
  constructor(path: string, timeout: number = 0, readonly: boolean = false, image?: Uint8Array) {
    this.path = path;
    if (path === IN_MEMORY || image) {
      this.db = openDatabase(
        image?.length ? Buffer.from(image.buffer, image.byteOffset, image.length) : IN_MEMORY,
      );
      return;
    }
    const status = statSync(path);
    // SQLite would treat a one-byte file as an empty database, and overwrite it.
    if (!status.isFile() || status.size === 1) throw notAnIndex(path);
    this.file = realpathSync(path);
    refuseToCreateLog(this.file, timeout);
    // Closing a writable connection checkpoints any leftover write-ahead log. That must not happen to another
    // application's database, so a read-only connection first checks that the file is an index.
    if (!readonly && existsSync(`${this.file}-wal`)) new Connection(path, timeout, true).use(formatVersion);
    this.db = openDatabase(path, { readonly, fileMustExist: true, timeout });
  }

  prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  /** True if a statement is still iterating over its rows, in which case the transaction cannot end. */
  get isIterating(): boolean {
    return [...this.#statements.values()].some(({ busy }) => busy);
  }

  /**
   * True if the file is in write-ahead mode, as it is during a write (other than a first build) and until
   * `cleanUpAfterWrite` has finished.
   */
  get isInWalMode(): boolean {
    return this.db.pragma("journal_mode", { simple: true }) === "wal";
  }

  /**
   * Switches the file to write-ahead mode, waiting up to `waitMilliseconds` for the lock. The switch only
   * rewrites a few bytes of the header, so it needs no rollback journal on disk.
   */
  enterWalMode(waitMilliseconds: number = DRAIN_MILLISECONDS): void {
    this.db.exec(
      `PRAGMA busy_timeout = ${waitMilliseconds}; PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 0`,
    );
  }

  /** Serialises the database, for `openImage`. An empty database gives no bytes. */
  image(): Uint8Array {
    return formatVersion(this) === 0 ? new Uint8Array() : clearWalFlags(this.db.serialize());
  }

  /** Opens a serialised database in memory. An image of no bytes opens as a new, empty database. */
  static openImage(path: string, image: Uint8Array): Connection {
    return new Connection(path, 0, false, image);
  }

  /**
   * Opens an in-memory copy of a file that is in write-ahead mode. SQLite cannot read such a file directly
   * where it cannot create the log, as in a read-only folder. Returns undefined if the log is not empty, or
   * if the file cannot be read into one buffer.
   */
  static openCopyOf(path: string): Connection | undefined {
    if (statSync(`${realpathSync(path)}-wal`, { throwIfNoEntry: false })?.size) return undefined;
    try {
      return Connection.openImage(path, clearWalFlags(readFileSync(path)));
    } catch {
      return undefined;
    }
  }

  use<Result>(job: (connection: Connection) => Result): Result {
    try {
      return job(this);
    } finally {
      this.close();
    }
  }

  close(): void {
    this.db.close();
  }
}

/**
 * Clears the write-ahead flags (header bytes 18 and 19) in a serialised database, in place. A database in
 * memory cannot have a write-ahead log.
 */
function clearWalFlags(image: Buffer): Buffer {
  return image.fill(1, 18, 20);
}

/**
 * Returns the format version of an index, or 0 for an empty database. Throws for another application's
 * database, and for a format that is too new.
 */
export function formatVersion(sql: Sql): number {
  const [application, version] = sql
    .prepared("SELECT * FROM pragma_application_id, pragma_user_version")
    .raw()
    .get() as [number, number];
  if (application !== APPLICATION_ID) {
    if (application === 0 && version === 0 && !sql.prepared("SELECT 1 FROM sqlite_schema").get()) return 0;
    throw notAnIndex(sql.path);
  }
  if (version > FORMAT_VERSION) {
    throw new LatentError(
      "INDEX_TOO_NEW",
      `The index ${sql.path} has format ${version}, and this version of Latent reads up to format ${FORMAT_VERSION}. Upgrade latent-lsa.`,
    );
  }
  if (version < 1) throw damaged(sql.path, "it has no format version");
  return version;
}

/**
 * Throws if the stored table definitions differ from `SCHEMA`. SQLite has no checksum on them, and a
 * corrupted definition would put the stored values under the wrong names.
 */
export function checkSchema(sql: Sql): void {
  const stored = sql.prepared("SELECT sql || ';' FROM sqlite_schema").pluck().all();
  if (!SCHEMA.match(/CREATE[^;]*;/g)?.every((statement) => stored.includes(statement)))
    throw damaged(sql.path, "the definitions of its tables have changed");
}

export function checkStructure(sql: Sql): void {
  const verdict = sql.prepared("PRAGMA integrity_check(1)").pluck().get() as string;
  if (verdict === "ok") return;
  throw damaged(
    sql.path,
    verdict
      .replace(/\*\*\*.*\*\*\*/, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
}
