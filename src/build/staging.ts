import type { DocumentContent } from "../store/document-store.js";
import { checkCorpus } from "./limits.js";
import type { KeyedDocument } from "./partition.js";
import type { Pool } from "./pool.js";
import { type BuildThread, movingPartition } from "./tasks.js";

/** The characters of a partition. Less text than this is not worth starting a worker for. */
const PARTITION = 2 ** 20;
/** The partitions that may be under way for each thread before reading waits. */
const IN_FLIGHT = 6;
/** Text has fewer distinct terms in a passage than words. This share of its tokens is a low estimate of its entries. */
const ENTRIES_PER_TOKEN = 1 / 3;

/** Has documents analysed as they come, and collects their partitions on one thread, the builder. */
export class Staging {
  rows: number = 0;
  tokens: number = 0;
  readonly #pool: Pool;
  readonly #running: Set<Promise<void>> = new Set();
  #builder: BuildThread | undefined;
  #open: KeyedDocument[] = [];
  #length: number = 0;
  #failure: { error: unknown } | undefined;

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  get builder(): BuildThread {
    return (this.#builder ??= this.#pool.own(false));
  }

  add(key: number, { id, title, text, metadata, locator, outline, file }: DocumentContent): void {
    this.#open.push({ key, id, title, text, metadata, locator, outline, file });
    this.#length += id.length + title.length + text.length;
    if (this.#length < PARTITION) return;
    this.#builder ??= this.#pool.first;
    this.#send();
  }

  /** Waits while the workers are far behind. Throws if a partition has failed, or the corpus has grown past a limit. */
  async keepPace(): Promise<void> {
    while (this.#running.size > IN_FLIGHT * this.#pool.size) await Promise.race(this.#running);
    if (this.#failure) throw this.#failure.error;
    checkCorpus({ passages: this.rows, words: 0, entries: ENTRIES_PER_TOKEN * this.tokens });
  }

  /** Resolves when the builder has everything that was added. */
  async finish(): Promise<void> {
    if (this.#open.length > 0) this.#send();
    await Promise.all(this.#running);
    await this.keepPace();
  }

  #send(): void {
    const { builder } = this;
    const task: Promise<void> = this.#pool
      .any(builder.isWorker)
      .run("analyse", this.#open)
      .then((partition) => {
        this.rows += partition.owners.length;
        this.tokens += partition.tokens.length;
        return builder.run("add", movingPartition(partition));
      })
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
    [this.#open, this.#length] = [[], 0];
  }
}
