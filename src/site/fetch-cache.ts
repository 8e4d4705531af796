// Search is synchronous, and a fetch is not. So a job runs on the files that are here, notes those that it misses, and runs again
// once they have come. It goes on past a missing file with a stand-in, so that files of one kind are fetched together.

/** Gives a file's unpacked bytes. */
export type Fetch = (name: string) => Promise<Uint8Array>;

/** Past so many misses, a job may be reading on only because of the stand-ins. */
const MOST_AT_ONCE = 32;

/** Ends a run that cannot usefully go on. */
class Incomplete extends Error {}

export class FetchCache {
  readonly #fetch: Fetch;
  readonly #files: Map<string, unknown> = new Map();
  readonly #coming: Map<string, Promise<void>> = new Map();
  #missed: Map<string, (bytes: Uint8Array) => unknown> = new Map();

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  /** A file as `parse` makes it; undefined if it has yet to come. */
  peek<Content>(name: string, parse: (bytes: Uint8Array) => Content): Content | undefined {
    if (this.#files.has(name)) return this.#files.get(name) as Content;
    const [first = name] = this.#missed.keys();
    // What a later step asks for after a stand-in is not what it will ask for in the end.
    if (first.split("-")[0] !== name.split("-")[0] || this.#missed.size >= MOST_AT_ONCE)
      throw new Incomplete();
    this.#missed.set(name, parse);
    return undefined;
  }

  /** The same, for a file that has no stand-in. */
  get<Content>(name: string, parse: (bytes: Uint8Array) => Content): Content {
    const content = this.peek(name, parse);
    if (content === undefined) throw new Incomplete();
    return content;
  }

  /** A file whose fetch has failed is asked for again by the next job that needs it. */
  async load(name: string, parse: (bytes: Uint8Array) => unknown): Promise<void> {
    if (this.#files.has(name)) return;
    const store = (bytes: Uint8Array): void => void this.#files.set(name, parse(bytes));
    if (!this.#coming.has(name))
      this.#coming.set(
        name,
        this.#fetch(name)
          .then(store)
          .finally(() => this.#coming.delete(name)),
      );
    await this.#coming.get(name);
  }

  /** The result of the first run that misses nothing. Undefined once the job `isUnwanted`. */
  async run<Result>(job: () => Result, isUnwanted: () => boolean = () => false): Promise<Result | undefined> {
    while (!isUnwanted()) {
      const missed = (this.#missed = new Map<string, (bytes: Uint8Array) => unknown>());
      try {
        const result = job();
        if (missed.size === 0) return result;
      } catch (error) {
        // Whatever failed after a stand-in may be the stand-in's fault.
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
