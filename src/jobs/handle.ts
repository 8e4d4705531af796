import { Snapshot } from "../corpus/snapshot.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { EMPTY_READER } from "../model/empty.js";
import { ReadSession } from "../store/read-session.js";
import { StoredIndex } from "../store/stored-index.js";

/** Options for opening an index. */
export interface HandleOptions {
  /**
   * If false, a missing index is an error (`INDEX_MISSING`). The default is true: a missing index reads as
   * empty, and the first write creates its file.
   */
  readonly create?: boolean;
  /**
   * The maximum number of threads used by searches of a large index, and by a refit in the background. The
   * default is the number of cores, up to 8. A background refit by default uses one thread fewer than that.
   */
  readonly threads?: number;
}

/** One thread's read access to an index. It maintains a snapshot of the latest committed version. */
export class IndexHandle {
  readonly path: string;
  readonly options: HandleOptions;
  readonly session: ReadSession<Snapshot<StoredIndex>>;
  #revision: number = 0;

  constructor(path: string, { create, threads }: HandleOptions) {
    this.path = path;
    this.options = { create, threads };
    this.session = new ReadSession(path, (earlier) => {
      this.#revision++;
      return new Snapshot(new StoredIndex(this.session), threads, earlier);
    });
  }

  /**
   * Runs `job` on a snapshot of the latest version. Before the first write, the snapshot is empty and
   * `stored` is undefined.
   */
  read<Result>(job: (snapshot: Snapshot, stored?: StoredIndex) => Result): Result {
    return this.session.read((snapshot) => {
      if (snapshot || this.options.create !== false)
        return job(snapshot ?? new Snapshot(EMPTY_READER), snapshot?.reader);
      throw new LatentError(
        "INDEX_MISSING",
        `There is no index at ${this.path}. Make one with ${mention("sync()")} and let that finish, or give ${mention("path")} another file.`,
      );
    });
  }

  /** Returns a number that increases each time this handle sees a new version of the index. */
  revision(): number {
    return this.read(() => this.#revision);
  }

  /**
   * Upgrades an index of an earlier format by calling `write`, since any write upgrades the file. If the file
   * is not writable, `write` is called again on a serialised copy, and later reads use the upgraded copy in
   * memory.
   */
  async upgrade(write: (image?: Uint8Array) => Promise<{ image?: Uint8Array }>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if ((error as LatentError).code !== "UNWRITABLE") throw error;
      this.session.adopt((await write(this.session.image())).image as Uint8Array);
    }
  }
}
