import { constants, existsSync, realpathSync, type Stats, statSync } from "node:fs";
import type { Statement } from "better-sqlite3";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { versionOf } from "./blocks.js";
import { Connection, formatVersion, IN_MEMORY, type Sql } from "./connection.js";
import { translateSqliteError, canAccess, sqliteCode } from "./failures.js";
import { shareLog } from "./log-files.js";
import { FORMAT_VERSION } from "./schema.js";

/** How long a read waits for a writer's exclusive lock on the file, which is held only briefly. */
const LOCK_WAIT_MILLISECONDS = 5000;

/** The interval at which a long read releases its lock on the file, so that a waiting writer can proceed. */
const HOLD_MILLISECONDS = 1000;
/** The size of the largest file that is copied into memory. SQLite cannot serialise a database of 2 GiB. */
const MAX_COPIED_BYTES = 2000 * 2 ** 20;

/** Thrown when a read that has released its lock resumes, and finds that the index has changed. */
class VersionChanged extends Error {}

/**
 * Reads an index in transactions, through a `View`: the caller's object that caches data from one version of
 * the index, and is replaced when the index changes. Between reads the session holds no lock and keeps no
 * write-ahead log open, so the file can be written, replaced or restored.
 */
export class ReadSession<View extends { close(): void }> implements Sql {
  readonly path: string;
  readonly #makeView: (earlier: View | undefined) => View;
  #open: { connection: Connection; stamp: string } | undefined;
  #cachedView: { version: Buffer; view: View } | undefined;
  #heldSince: number = 0;
  /** A connection fixed on one version of the index, used to retry a read that a write has invalidated. */
  #pinned: Connection | undefined;
  /** The state of the read in progress: the index version that it sees, and whether it may release its lock. */
  #reading: { version: Buffer | undefined; mayRelease: boolean } | undefined;

  /** `makeView` creates the object through which one version of the index is read, given the previous one. */
  constructor(path: string, makeView: (earlier: View | undefined) => View) {
    this.path = path;
    this.#makeView = makeView;
  }

  /**
   * Returns the single connection of an in-memory index, which reads and writes share, and opens it on first
   * use. Returns undefined for an index in a file.
   */
  memory(): Connection | undefined {
    if (this.path !== IN_MEMORY) return undefined;
    this.#open ??= { connection: new Connection(this.path), stamp: "" };
    return this.#open.connection;
  }

  /** Returns true if the file contains an index of an earlier format. */
  isOutdated(): boolean {
    try {
      return (
        this.#begin() !== undefined && formatVersion(this.#open?.connection as Connection) < FORMAT_VERSION
      );
    } catch (error) {
      throw translateSqliteError(error, this.path);
    } finally {
      this.#end();
    }
  }

  /** True if reads go to a database in memory, which other threads cannot open. */
  get isInMemory(): boolean {
    return this.path === IN_MEMORY || (this.#open !== undefined && this.#open.connection.file === undefined);
  }

  /** Serialises the latest committed version of the index. The result is empty if there is no index yet. */
  image(): Uint8Array {
    try {
      return this.#begin() === undefined ? new Uint8Array() : (this.#open?.connection as Connection).image();
    } catch (error) {
      throw translateSqliteError(error, this.path);
    } finally {
      this.#end();
    }
  }

  /** Opens an in-memory copy of the latest version of the index. Returns undefined if the file is too large. */
  copy(maxBytes: number = MAX_COPIED_BYTES): Connection | undefined {
    const isTooLarge = !this.isInMemory && statSync(this.path).size > maxBytes;
    return isTooLarge ? undefined : Connection.openImage(this.path, this.image());
  }

  /** Directs later reads to an in-memory copy of this serialised database, until the index file changes. */
  adopt(image: Uint8Array): void {
    const stamp = this.path === IN_MEMORY ? "" : stampOf(statSync(this.path));
    const connection = Connection.openImage(this.path, image);
    this.#disconnect();
    this.#open = { connection, stamp };
  }

  /**
   * Runs `job` on the `View` (the caching reader) of one committed version of the index, or on undefined if
   * nothing has been indexed yet. The job may run twice: see `release`.
   */
  read<Result>(job: (view: View | undefined) => Result): Result {
    const outer = this.#reading;
    for (let mayRelease = true; ; mayRelease = false) {
      try {
        if (!mayRelease) this.#pinned = this.copy() ?? this.#pinInWalMode();
        const version = this.#begin();
        this.#reading = { version, mayRelease };
        if (version === undefined) this.forget();
        else if (!isSame(this.#cachedView?.version, version))
          this.#cachedView = { version, view: this.#currentView() };
        return job(this.#cachedView?.view);
      } catch (error) {
        if (!(error instanceof VersionChanged)) throw translateSqliteError(error, this.path);
      } finally {
        this.#reading = outer;
        this.#pinned?.close();
        this.#pinned = undefined;
        this.#end();
      }
    }
  }

  /**
   * Releases the read lock ahead of a long computation, so that no writer waits for it. If the job reads
   * again and the index has changed meanwhile, the job is rerun once on a version that cannot change: a copy
   * in memory, or for a large file a snapshot in write-ahead mode.
   */
  release(): void {
    if (this.#reading?.mayRelease) this.#end();
  }

  prepared(sql: string): Statement {
    if (this.#pinned) return this.#pinned.prepared(sql);
    if (performance.now() > this.#heldSince + HOLD_MILLISECONDS && !this.#open?.connection.isIterating)
      this.release();
    if (!this.#open?.connection.db.inTransaction && !isSame(this.#begin(), this.#reading?.version))
      throw new VersionChanged();
    return (this.#open?.connection as Connection).prepared(sql);
  }

  /** Discards the data cached from the index, so that the next read starts afresh. */
  forget(): void {
    this.#cachedView?.view.close();
    this.#cachedView = undefined;
  }

  close(): void {
    this.#disconnect();
    this.forget();
  }

  /**
   * Opens a read transaction in write-ahead mode, which sees a fixed version and blocks no writer. Returns
   * undefined if this user cannot write the file, and so cannot switch it to that mode.
   */
  #pinInWalMode(): Connection | undefined {
    if (!canAccess(this.path, constants.W_OK)) return undefined;
    const connection = new Connection(this.path, LOCK_WAIT_MILLISECONDS);
    this.#pinned = connection;
    if (!connection.isInWalMode) connection.enterWalMode(LOCK_WAIT_MILLISECONDS);
    connection.db.pragma(`busy_timeout = ${LOCK_WAIT_MILLISECONDS}`);
    versionIn(connection);
    shareLog(connection.file as string);
    return connection;
  }

  #currentView(): View {
    if (formatVersion(this) === FORMAT_VERSION) return this.#makeView(this.#cachedView?.view);
    throw new LatentError(
      "INDEX_CLOSED",
      `The index ${this.path} has been replaced by one of an earlier format. Open it again, or use ${mention("refit()")}: either upgrades it.`,
    );
  }

  /**
   * Begins a read transaction, and returns the bytes that identify the index version, or undefined if there
   * is no index yet.
   */
  #begin(): Buffer | undefined {
    if (this.#pinned) return versionIn(this.#pinned);
    this.#heldSince = performance.now();
    if (this.path === IN_MEMORY) return this.#open && versionIn(this.#open.connection);
    const status = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stampOf(status);
    if (this.#open?.stamp !== stamp) this.#disconnect();
    if (!status) return undefined;
    // Only a first build uses a rollback journal. That build locks the file until it ends, and has committed
    // nothing yet, so there is no point in waiting for the lock.
    const building = !this.#open && existsSync(`${realpathSync(this.path)}-journal`);
    try {
      const connection =
        this.#open?.connection ?? this.#connect(stamp, building ? 0 : LOCK_WAIT_MILLISECONDS);
      const version = versionIn(connection);
      if (version === undefined || building) this.#open = { connection, stamp: "" };
      return version;
    } catch (error) {
      this.#disconnect();
      if (building && sqliteCode(error) === "BUSY") return undefined;
      const copy =
        ["READONLY", "CANTOPEN"].includes(sqliteCode(error) ?? "") && Connection.openCopyOf(this.path);
      if (!copy || stamp !== stampOf(statSync(this.path))) throw error;
      this.#open = { connection: copy, stamp };
      return versionIn(copy);
    }
  }

  #connect(stamp: string, timeout: number): Connection {
    const connection = new Connection(this.path, timeout);
    this.#open = { connection, stamp };
    // The readers have caches of their own, so a large SQLite page cache would only cost page faults.
    connection.db.pragma("cache_size = 256");
    return connection;
  }

  #end(): void {
    const connection = this.#open?.connection;
    if (!connection?.db.inTransaction) return;
    // Close a connection that has the write-ahead log open. It would keep a writer from leaving write-ahead
    // mode, and the log would outlive a database file that is replaced.
    if (connection.isInWalMode) this.#disconnect();
    else connection.prepared("ROLLBACK").run();
  }

  #disconnect(): void {
    this.#open?.connection.close();
    this.#open = undefined;
  }
}

/**
 * Returns a fingerprint of a file: its inode, size and times. SQLite validates its page cache by a change
 * counter alone, and a file that has replaced the original may have the same counter.
 */
function stampOf(status: Stats | undefined): string {
  return `${status?.ino} ${status?.size} ${status?.mtimeMs} ${status?.ctimeMs}`;
}

function versionIn(connection: Connection): Buffer | undefined {
  if (!connection.db.inTransaction) connection.prepared("BEGIN").run();
  return formatVersion(connection) === 0 ? undefined : versionOf(connection);
}

function isSame(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}
