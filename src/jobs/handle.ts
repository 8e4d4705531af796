import { Snapshot } from "../corpus/snapshot.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { EMPTY_READER } from "../model/empty.js";
import { ReadSession } from "../store/read-session.js";
import { StoredIndex } from "../store/stored-index.js";

export interface HandleOptions {
  /** With false, a missing index is an error. Otherwise its file is made by the first write. */
  readonly create?: boolean;
  /** The most threads that searches of a large index use, and a refit in the background. */
  readonly threads?: number;
}

/** One thread's way to read an index. */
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

  /** `stored` is undefined before the first write. */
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

  /** A number that rises with each version that this handle sees. */
  revision(): number {
    return this.read(() => this.#revision);
  }

  /**
   * Any `write` upgrades the file. One that cannot be written is read from an upgraded image in memory, which `write` returns
   * if it is given one.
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
