import type { Settings } from "../../model/settings.js";
import type { DocumentContent } from "../../store/document-store.js";
import type { Analysis } from "../../text/analyser.js";
import { sampleOf } from "../../text/language.js";
import { checkCorpus } from "../limits.js";
import type { Partition } from "../partition.js";
import type { Pool } from "./pool.js";
import type { BuildThread } from "./tasks.js";
import { movingPartition, packDocuments } from "./transport.js";

/**
 * The target size of a partition, in characters. The first partition is twice as large, because less text
 * than that is not worth starting a worker for.
 */
const PARTITION_CHARACTERS = 2 ** 19;
/** The number of partitions, for each thread, that may be queued or in progress before reading waits. */
const MAX_IN_FLIGHT = 6;
/**
 * A low estimate of the non-zero counts per token, for checking the corpus's size early. It is below 1
 * because a passage repeats some of its terms.
 */
const ENTRIES_PER_TOKEN = 1 / 3;
const LANGUAGE_SAMPLES = 40;
/**
 * Matches a character of a non-Latin script. A batch whose first document has one is a "heavy" task for the
 * pool, because such words go to the JavaScript splitter, which is several times slower than WebAssembly.
 */
const NOT_LATIN = /[\u0370-\u1dff\u2e80-\ud7ff]/;

export interface StagingOptions extends Pick<Settings, "searchFields"> {
  /** Chooses the analysis (language and stop words) for a corpus, from samples of its text. */
  readonly analysisOf: (samples: readonly string[]) => Promise<Analysis>;
}

/**
 * Batches documents into partitions as they arrive, and has them tokenised on the pool. The partitions stay
 * in `held`, ready for folding in, until a full build is known to be needed. From then on they are sent to
 * the builder thread.
 */
export class Staging {
  rows: number = 0;
  tokens: number = 0;
  readonly held: Partition[] = [];
  readonly options: StagingOptions;
  readonly #pool: Pool;
  readonly #running: Set<Promise<void>> = new Set();
  #isLarge: boolean = false;
  #isForBuild: boolean = false;
  #builder: BuildThread | undefined;
  #keys: number[] = [];
  #batch: DocumentContent[] = [];
  #length: number = 0;
  #failure: { error: unknown } | undefined;

  constructor(pool: Pool, options: StagingOptions) {
    this.options = options;
    this.#pool = pool;
  }

  expectBuild(): void {
    this.#isForBuild = true;
  }

  add(key: number, document: DocumentContent): void {
    this.#keys.push(key);
    this.#batch.push(document);
    this.#length += document.id.length + document.title.length + document.text.length;
    if (this.#length < (this.#isLarge ? 1 : 2) * PARTITION_CHARACTERS) return;
    this.#isLarge = true;
    if (this.#isForBuild && !this.#builder) this.#startBuilder();
    this.#analyseBatch();
  }

  /**
   * Applies backpressure: waits while too many partitions are in flight. Throws if a partition has failed, or
   * if the corpus has exceeded a limit.
   */
  async applyBackpressure(): Promise<void> {
    while (this.#running.size > MAX_IN_FLIGHT * this.#pool.size) await Promise.race(this.#running);
    if (this.#failure) throw this.#failure.error;
    checkCorpus({ passages: this.rows, words: 0, entries: ENTRIES_PER_TOKEN * this.tokens });
  }

  /** Resolves when every document that was added has been analysed. */
  async finish(): Promise<void> {
    if (this.#batch.length > 0) this.#analyseBatch();
    await Promise.all(this.#running);
    await this.applyBackpressure();
  }

  /** Sends all remaining partitions to the builder thread, and resolves with that thread. */
  async toBuilder(): Promise<BuildThread> {
    await this.finish();
    this.#builder ??= this.#pool.threadFor("builder", this.#isLarge);
    await this.#sendToBuilder();
    return this.#builder;
  }

  /**
   * Starts the builder thread, and sends it the language guessed from the first documents, so that it can
   * stem words while the rest are read.
   */
  #startBuilder(): void {
    const builder = this.#pool.threadFor("builder");
    this.#builder = builder;
    const samples = this.#batch
      .slice(0, LANGUAGE_SAMPLES)
      .map((document) => sampleOf(document, [0, Infinity]));
    this.#track(this.options.analysisOf(samples).then((analysis) => builder.run("expect", analysis)));
  }

  #analyseBatch(): void {
    const load = NOT_LATIN.test(this.#batch[0].text) ? "heavy" : "light";
    const packed = packDocuments(this.#keys.splice(0), this.#batch.splice(0));
    const thread = this.#pool.sharedThread(this.#isLarge ? load : "small");
    this.#length = 0;
    this.#track(
      thread.run("analyse", { ...packed, searchFields: this.options.searchFields }).then((partition) => {
        this.rows += partition.owners.length;
        this.tokens += partition.tokens.length;
        this.held.push(partition);
        return this.#sendToBuilder();
      }),
    );
  }

  async #sendToBuilder(): Promise<void> {
    const builder = this.#builder;
    if (builder)
      await Promise.all(this.held.splice(0).map((part) => builder.run("add", movingPartition(part))));
  }

  #track(work: Promise<void>): void {
    const task: Promise<void> = work
      .catch((error: unknown) => {
        this.#failure ??= { error };
      })
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
  }
}
