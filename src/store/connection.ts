import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import type { Database, Statement } from "better-sqlite3";
import { LatentError } from "../errors.js";
import { openDatabase } from "./driver.js";
import { damaged, notAnIndex } from "./failures.js";
import { refuseToCreateLog } from "./log-files.js";
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from "./schema.js";

export const IN_MEMORY = ":memory:";

/** When a log is started, new reads are held back for this long while those under way end. */
const DRAIN_MILLISECONDS = 20;

/** What the stores run their statements through. */
export interface Sql {
  /** The index, as messages name it. */
  readonly path: string;
  prepared(sql: string): Statement;
  /** Lets go of the file until the next statement, if that can be done. */
  release?(): void;
}

/** An open database that is an index or is empty. */
export class Connection implements Sql {
  readonly path: string;
  readonly db: Database;
  /** With its links followed: SQLite's own files lie beside this one. Undefined in memory. */
  readonly file: string | undefined;
  readonly #statements: Map<string, Statement> = new Map();

  /** The file must exist. A statement waits `timeout` milliseconds for a lock. An `image` is opened in its place, in memory. */
  constructor(path: string, timeout: number = 0, readonly: boolean = false, image?: Uint8Array) {
    this.path = path;
    if (path === IN_MEMORY || image) {
      this.db = openDatabase(
        image?.length ? Buffer.from(image.buffer, image.byteOffset, image.length) : IN_MEMORY,
      );
      return;
    }
    const status = statSync(path);
    // SQLite would take a one-byte file for an empty database, and write over it.
    if (!status.isFile() || status.size === 1) throw notAnIndex(path);
    this.file = realpathSync(path);
    refuseToCreateLog(this.file, timeout);
    // Closing a writable connection folds a left-over log into the file, which must not happen to a stranger's.
    if (!readonly && existsSync(`${this.file}-wal`)) new Connection(path, timeout, true).use(formatVersion);
    this.db = openDatabase(path, { readonly, fileMustExist: true, timeout });
  }

  prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.db.prepare(sql)));
    return statement;
  }

  /** Whether some statement has rows still to give, so that the transaction cannot end. */
  get isIterating(): boolean {
    return [...this.#statements.values()].some(({ busy }) => busy);
  }

  /** Whether the file is in write-ahead mode, as it is from the start of a write until it has been tidied. */
  get usesLog(): boolean {
    return this.db.pragma("journal_mode", { simple: true }) === "wal";
  }

  /** Changing to write-ahead mode rewrites a few bytes of the header, which needs no journal. */
  startLog(patience: number = DRAIN_MILLISECONDS): void {
    this.db.exec(
      `PRAGMA busy_timeout = ${patience}; PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 0`,
    );
  }

  /** The bytes of the whole database, as memory can hold it. */
  image(): Uint8Array {
    return formatVersion(this) === 0 ? new Uint8Array() : withoutLog(this.db.serialize());
  }

  /** Opens an image in memory. An empty one is a new database. */
  static toImage(path: string, image: Uint8Array): Connection {
    return new Connection(path, 0, false, image);
  }

  /**
   * A copy in memory of a file in write-ahead mode, which SQLite cannot read where it cannot make a log. Undefined if the file
   * is not whole without its log, or cannot be read at once.
   */
  static toCopyOf(path: string): Connection | undefined {
    if (statSync(`${realpathSync(path)}-wal`, { throwIfNoEntry: false })?.size) return undefined;
    try {
      return Connection.toImage(path, withoutLog(readFileSync(path)));
    } catch {
      return undefined;
    }
  }

  /** Runs a job, and closes. */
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

/** These two bytes of the header would ask for a write-ahead log, which memory cannot have. */
function withoutLog(image: Buffer): Buffer {
  return image.fill(1, 18, 20);
}

/** The format of the index; 0 for an empty database. Anything else is an error. */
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

/** SQLite has no checksum on the definitions of its tables, and a changed one would misname what is stored. */
export function checkSchema(sql: Sql): void {
  const stored = sql.prepared("SELECT sql || ';' FROM sqlite_schema").pluck().all();
  if (!SCHEMA.match(/CREATE[^;]*;/g)?.every((statement) => stored.includes(statement)))
    throw damaged(sql.path, "the definitions of its tables have changed");
}

/** Has SQLite check its own pages and indexes. */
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
