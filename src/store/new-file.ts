import { closeSync, fdatasync, openSync, rmSync } from "node:fs";
import { LatentError } from "../errors.js";
import { type Connection, formatVersion } from "./connection.js";
import { sqliteCode } from "./failures.js";

const FLUSH_MILLISECONDS = 100;

/**
 * The file that an index's first build creates. It is flushed to disk in the background while it is written,
 * so that the commit has little left to flush.
 */
export class NewFile {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #timer: NodeJS.Timeout;
  #flushing: Promise<void> | undefined;

  private constructor(path: string, descriptor: number) {
    this.#path = path;
    this.#descriptor = descriptor;
    this.#timer = setInterval(() => {
      // An error from this background flush is ignored: SQLite's own flush at the commit reports any failure.
      this.#flushing ??= new Promise<void>((done) =>
        fdatasync(descriptor, () => {
          this.#flushing = undefined;
          done();
        }),
      );
    }, FLUSH_MILLISECONDS).unref();
  }

  /** Creates an empty file that only its owner can read. Returns undefined if the file already exists. */
  static create(path: string): NewFile | undefined {
    try {
      return new NewFile(path, openSync(path, "wx", 0o600));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EEXIST") return undefined;
      const cause = code === "ENOENT" ? "its folder does not exist" : (error as Error).message;
      throw new LatentError("UNWRITABLE", `Cannot create the index ${path}: ${cause}.`, { cause: error });
    }
  }

  async stopFlushing(): Promise<void> {
    clearInterval(this.#timer);
    await this.#flushing;
  }

  /** Deletes the file after a failed build, unless another process has since begun or finished a build in it. */
  discard(connection: Connection): void {
    try {
      connection.db.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
      if (formatVersion(connection) === 0) rmSync(this.#path, { force: true });
    } catch (error) {
      if (sqliteCode(error) === undefined) throw error;
    }
  }

  /**
   * Closes the file descriptor. Closing any descriptor of a file drops all of the process's POSIX locks on
   * it, so call this immediately after the transaction ends, before another connection can take a lock.
   */
  close(): void {
    clearInterval(this.#timer);
    closeSync(this.#descriptor);
  }
}
