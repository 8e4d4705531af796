// A cache that lets synchronous search code read files that are fetched asynchronously. A job runs on the
// cached files while the cache records its misses, and runs again when those files have arrived. The job
// continues past a miss with a placeholder value, so that files of one kind are fetched in parallel.

/** Fetches a file by name, and resolves with its decompressed bytes. */
export type Fetch = (name: string) => Promise<Uint8Array>;

/**
 * The maximum number of missing files that one attempt at a job may request. A job that wants more may be
 * doing so only because it was given placeholders for the earlier ones.
 */
const MAX_MISSES_PER_RUN = 32;

/** Thrown to abandon an attempt at a job that cannot usefully continue until its missing files arrive. */
class Incomplete extends Error {}

export class FetchCache {
  readonly #fetch: Fetch;
  readonly #files: Map<string, unknown> = new Map();
  readonly #pending: Map<string, Promise<void>> = new Map();
  #missed: Map<string, (bytes: Uint8Array) => unknown> = new Map();

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  /**
   * Returns a cached file, as parsed by `parse`. On a miss, records the file for fetching and returns
   * undefined, or else throws `Incomplete` if the job should first wait for its earlier misses.
   */
  peek<Content>(name: string, parse: (bytes: Uint8Array) => Content): Content | undefined {
    if (this.#files.has(name)) return this.#files.get(name) as Content;
    const [first = name] = this.#missed.keys();
    // A miss on another kind of file, such as text-3.bin after terms-0.bin, comes from a later step of the
    // job. That step is working from placeholders, so it probably wants the wrong file.
    if (first.split("-")[0] !== name.split("-")[0] || this.#missed.size >= MAX_MISSES_PER_RUN)
      throw new Incomplete();
    this.#missed.set(name, parse);
    return undefined;
  }

  /** Like `peek`, but throws `Incomplete` on any miss, for a caller that has no placeholder for the file. */
  get<Content>(name: string, parse: (bytes: Uint8Array) => Content): Content {
    const content = this.peek(name, parse);
    if (content === undefined) throw new Incomplete();
    return content;
  }

  /**
   * Fetches, parses and caches a file. Concurrent calls share one fetch. A failure is not cached, so the next
   * call tries again.
   */
  async load(name: string, parse: (bytes: Uint8Array) => unknown): Promise<void> {
    if (this.#files.has(name)) return;
    const store = (bytes: Uint8Array): void => {
      this.#files.set(name, parse(bytes));
    };
    if (!this.#pending.has(name))
      this.#pending.set(
        name,
        this.#fetch(name)
          .then(store)
          .finally(() => this.#pending.delete(name)),
      );
    await this.#pending.get(name);
  }

  /**
   * Runs `job` repeatedly, fetching the files that it misses, and returns the result of the first run with no
   * misses. Returns undefined as soon as `isCancelled` returns true.
   */
  async run<Result>(
    job: () => Result,
    isCancelled: () => boolean = () => false,
  ): Promise<Result | undefined> {
    while (!isCancelled()) {
      const missed = new Map<string, (bytes: Uint8Array) => unknown>();
      this.#missed = missed;
      try {
        const result = job();
        if (missed.size === 0) return result;
      } catch (error) {
        // An error after a miss may have been caused by a placeholder, so it is ignored and the job runs
        // again.
        if (missed.size === 0) throw error;
      }
      await Promise.all(Array.from(missed, ([name, parse]) => this.load(name, parse)));
    }
    return undefined;
  }
}

export function parseText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function parseJson<Content>(bytes: Uint8Array): Content {
  return JSON.parse(parseText(bytes)) as Content;
}
