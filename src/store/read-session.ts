import { constants, existsSync, realpathSync, type Stats, statSync } from "node:fs";
import type { Statement } from "better-sqlite3";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { versionOf } from "./blocks.js";
import { Connection, formatVersion, IN_MEMORY, type Sql } from "./connection.js";
import { explain, mayUse, sqliteCode } from "./failures.js";
import { shareLog } from "./log-files.js";
import { FORMAT_VERSION } from "./schema.js";

/** How long a read waits for the moments in which a writer has the file to itself. */
const PATIENCE_MILLISECONDS = 5000;

/** A job that reads on and on lets go of the file this often, which lets a waiting writer in. */
const HOLD_MILLISECONDS = 1000;
/** SQLite makes no image of 2 GiB. */
const MOST_COPIED_BYTES = 2000 * 2 ** 20;

/** A read that has let go of the file finds another version in it. */
class Outdated extends Error {}

/**
 * Reads an index in transactions, and makes a new `View` of it whenever it has changed. Between reads it holds no
 * lock and no log, so the file can be written, replaced or restored.
 */
export class ReadSession<View extends { close(): void }> implements Sql {
  readonly path: string;
  readonly #makeView: (earlier: View | undefined) => View;
  #open: { connection: Connection; stamp: string } | undefined;
  #seen: { version: Buffer; view: View } | undefined;
  #heldSince: number = 0;
  /** This connection holds the version that a job is being run again on. */
  #pinned: Connection | undefined;
  /** The read that is under way. */
  #reading: { version: Buffer | undefined; mayRelease: boolean } | undefined;

  /** `makeView` is given the view before, which it takes the place of. */
  constructor(path: string, makeView: (earlier: View | undefined) => View) {
    this.path = path;
    this.#makeView = makeView;
  }

  /** The one connection of an index in memory, which its writes share. The first of them opens it. */
  memory(): Connection | undefined {
    if (this.path !== IN_MEMORY) return undefined;
    return (this.#open ??= { connection: new Connection(this.path), stamp: "" }).connection;
  }

  /** Whether the file holds an index of an earlier format. */
  isOutdated(): boolean {
    try {
      return (
        this.#begin() !== undefined && formatVersion(this.#open?.connection as Connection) < FORMAT_VERSION
      );
    } catch (error) {
      throw explain(error, this.path);
    } finally {
      this.#end();
    }
  }

  /** Whether reads go to memory, where no other thread can follow. */
  get isInMemory(): boolean {
    return this.path === IN_MEMORY || (this.#open !== undefined && this.#open.connection.file === undefined);
  }

  /** The bytes of the latest version. */
  image(): Uint8Array {
    try {
      return this.#begin() === undefined ? new Uint8Array() : (this.#open?.connection as Connection).image();
    } catch (error) {
      throw explain(error, this.path);
    } finally {
      this.#end();
    }
  }

  /** A copy in memory of the latest version; undefined if the file is too large for that. */
  copy(mostBytes: number = MOST_COPIED_BYTES): Connection | undefined {
    const isTooLarge = !this.isInMemory && statSync(this.path).size > mostBytes;
    return isTooLarge ? undefined : Connection.toImage(this.path, this.image());
  }

  /** Reads go to this image from now on, or until the file changes. */
  adopt(image: Uint8Array): void {
    const stamp = this.path === IN_MEMORY ? "" : stampOf(statSync(this.path));
    const connection = Connection.toImage(this.path, image);
    this.#disconnect();
    this.#open = { connection, stamp };
  }

  /** Runs `job` on one committed version; on undefined if nothing has been indexed yet. */
  read<Result>(job: (view: View | undefined) => Result): Result {
    const outer = this.#reading;
    for (let mayRelease = true; ; mayRelease = false) {
      try {
        if (!mayRelease) this.#pinned = this.copy() ?? this.#pinInLog();
        const version = this.#begin();
        this.#reading = { version, mayRelease };
        if (version === undefined) this.forget();
        else if (!isSame(this.#seen?.version, version)) this.#seen = { version, view: this.#currentView() };
        return job(this.#seen?.view);
      } catch (error) {
        if (!(error instanceof Outdated)) throw explain(error, this.path);
      } finally {
        this.#reading = outer;
        this.#pinned?.close();
        this.#pinned = undefined;
        this.#end();
      }
    }
  }

  /**
   * Lets go of the file ahead of a long computation, so that no writer waits for it. If the job reads on and the
   * index has changed meanwhile, the job is run once more, on a version that stays as it is: a copy in memory,
   * or else one in a write-ahead log.
   */
  release(): void {
    if (this.#reading?.mayRelease) this.#end();
  }

  prepared(sql: string): Statement {
    if (this.#pinned) return this.#pinned.prepared(sql);
    if (performance.now() > this.#heldSince + HOLD_MILLISECONDS && !this.#open?.connection.isIterating)
      this.release();
    if (!this.#open?.connection.db.inTransaction && !isSame(this.#begin(), this.#reading?.version))
      throw new Outdated();
    return (this.#open?.connection as Connection).prepared(sql);
  }

  forget(): void {
    this.#seen?.view.close();
    this.#seen = undefined;
  }

  close(): void {
    this.#disconnect();
    this.forget();
  }

  /** In write-ahead mode, a read holds up no writer. A user who cannot write the file cannot start that mode. */
  #pinInLog(): Connection | undefined {
    if (!mayUse(this.path, constants.W_OK)) return undefined;
    const connection = (this.#pinned = new Connection(this.path, PATIENCE_MILLISECONDS));
    if (!connection.usesLog) connection.startLog(PATIENCE_MILLISECONDS);
    connection.db.pragma(`busy_timeout = ${PATIENCE_MILLISECONDS}`);
    versionIn(connection);
    shareLog(connection.file as string);
    return connection;
  }

  #currentView(): View {
    if (formatVersion(this) === FORMAT_VERSION) return this.#makeView(this.#seen?.view);
    throw new LatentError(
      "INDEX_CLOSED",
      `The index ${this.path} has been replaced by one of an earlier format. Open it again, or use ${mention("refit()")}: either upgrades it.`,
    );
  }

  /** Starts a transaction, and returns what tells its version from any other; undefined if there is no index yet. */
  #begin(): Buffer | undefined {
    if (this.#pinned) return versionIn(this.#pinned);
    this.#heldSince = performance.now();
    if (this.path === IN_MEMORY) return this.#open && versionIn(this.#open.connection);
    const status = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stampOf(status);
    if (this.#open?.stamp !== stamp) this.#disconnect();
    if (!status) return undefined;
    // Only a first build has a rollback journal. It locks the file for its whole length, and nothing is committed yet.
    const building = !this.#open && existsSync(`${realpathSync(this.path)}-journal`);
    try {
      const connection = this.#open?.connection ?? this.#connect(stamp, building ? 0 : PATIENCE_MILLISECONDS);
      const version = versionIn(connection);
      if (version === undefined || building) this.#open = { connection, stamp: "" };
      return version;
    } catch (error) {
      this.#disconnect();
      if (building && sqliteCode(error) === "BUSY") return undefined;
      const copy =
        ["READONLY", "CANTOPEN"].includes(sqliteCode(error) ?? "") && Connection.toCopyOf(this.path);
      if (!copy || stamp !== stampOf(statSync(this.path))) throw error;
      return versionIn((this.#open = { connection: copy, stamp }).connection);
    }
  }

  #connect(stamp: string, timeout: number): Connection {
    const { connection } = (this.#open = { connection: new Connection(this.path, timeout), stamp });
    // Views keep what they reuse. A large page cache would only be fresh memory to fault in.
    connection.db.pragma("cache_size = 256");
    return connection;
  }

  #end(): void {
    const connection = this.#open?.connection;
    if (!connection?.db.inTransaction) return;
    // An open log would keep a writer from tidying up, and would outlive a file that is replaced.
    if (connection.usesLog) this.#disconnect();
    else connection.prepared("ROLLBACK").run();
  }

  #disconnect(): void {
    this.#open?.connection.close();
    this.#open = undefined;
  }
}

/** SQLite trusts its cached pages by a count of changes, which a file that has been put in its place may share. */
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
