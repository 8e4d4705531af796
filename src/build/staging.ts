import type { DocumentContent } from "../store/document-store.js";
import { checkCorpus } from "./limits.js";
import type { Pool } from "./pool.js";
import { type BuildThread, movingPartition, packDocuments } from "./tasks.js";

/** The characters of a partition. The first is twice as large, since less text than that is not worth starting a worker for. */
const PARTITION = 2 ** 19;
/** The partitions that may be under way for each thread before reading waits. */
const IN_FLIGHT = 6;
/** Text has fewer distinct terms in a passage than words. This share of its tokens is a low estimate of its entries. */
const ENTRIES_PER_TOKEN = 1 / 3;
/** The kernels leave the words of other scripts to the splitter, which takes several times as long. */
const NOT_LATIN = /[\u0370-\u1dff\u2e80-\ud7ff]/;

/** Has documents analysed as they come, and collects their partitions on one thread, the builder. */
export class Staging {
  rows: number = 0;
  tokens: number = 0;
  readonly #pool: Pool;
  readonly #running: Set<Promise<void>> = new Set();
  #builder: BuildThread | undefined;
  #keys: number[] = [];
  #open: DocumentContent[] = [];
  #length: number = 0;
  #failure: { error: unknown } | undefined;

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  get builder(): BuildThread {
    return (this.#builder ??= this.#pool.threadFor("builder", false));
  }

  add(key: number, document: DocumentContent): void {
    this.#keys.push(key);
    this.#open.push(document);
    this.#length += document.id.length + document.title.length + document.text.length;
    if (this.#length < (this.#builder ? 1 : 2) * PARTITION) return;
    this.#builder ??= this.#pool.threadFor("builder");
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
      .share(!builder.isWorker ? "small" : NOT_LATIN.test(this.#open[0].text) ? "heavy" : "light")
      .run("analyse", packDocuments(this.#keys.splice(0), this.#open.splice(0)))
      .then((partition) => {
        this.rows += partition.owners.length;
        this.tokens += partition.tokens.length;
        return builder.run("add", movingPartition(partition));
      })
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
    this.#length = 0;
  }
}
