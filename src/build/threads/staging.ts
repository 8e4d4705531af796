import type { Settings } from "../../model/settings.js";
import type { DocumentContent } from "../../store/document-store.js";
import type { Analysis } from "../../text/analyser.js";
import { sampleOf } from "../../text/language.js";
import { checkCorpus } from "../limits.js";
import type { Partition } from "../partition.js";
import type { Pool } from "./pool.js";
import type { BuildThread } from "./tasks.js";
import { movingPartition, packDocuments } from "./transport.js";

/** The characters of a partition. The first is twice as large, since less text than that is not worth starting a worker for. */
const PARTITION = 2 ** 19;
/** The partitions that may be under way for each thread before reading waits. */
const IN_FLIGHT = 6;
/** Text has fewer distinct terms in a passage than words. This share of its tokens is a low estimate of its entries. */
const ENTRIES_PER_TOKEN = 1 / 3;
const FIRST_SAMPLES = 40;
/** The kernels leave the words of other scripts to the splitter, which takes several times as long. */
const NOT_LATIN = /[\u0370-\u1dff\u2e80-\ud7ff]/;

export interface StagingOptions extends Pick<Settings, "searchFields"> {
  /** Says how a corpus is analysed that has these samples. */
  readonly analysisOf: (samples: readonly string[]) => Promise<Analysis>;
}

/**
 * Has documents analysed as they come. Their partitions are held here, to be folded in, until it is known that there is to
 * be a build. From then on they are collected on one thread, the builder.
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
  #open: DocumentContent[] = [];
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
    this.#open.push(document);
    this.#length += document.id.length + document.title.length + document.text.length;
    if (this.#length < (this.#isLarge ? 1 : 2) * PARTITION) return;
    this.#isLarge = true;
    if (this.#isForBuild && !this.#builder) this.#startBuilder();
    this.#send();
  }

  /** Waits while the workers are far behind. Throws if a partition has failed, or the corpus has grown past a limit. */
  async keepPace(): Promise<void> {
    while (this.#running.size > IN_FLIGHT * this.#pool.size) await Promise.race(this.#running);
    if (this.#failure) throw this.#failure.error;
    checkCorpus({ passages: this.rows, words: 0, entries: ENTRIES_PER_TOKEN * this.tokens });
  }

  /** Resolves when everything that was added has been analysed. */
  async finish(): Promise<void> {
    if (this.#open.length > 0) this.#send();
    await Promise.all(this.#running);
    await this.keepPace();
  }

  /** Resolves with the builder, once that has every partition. */
  async toBuilder(): Promise<BuildThread> {
    await this.finish();
    this.#builder ??= this.#pool.threadFor("builder", this.#isLarge);
    await this.#handOver();
    return this.#builder;
  }

  /** The first documents show the likely language, so that words can be stemmed while the rest is read. */
  #startBuilder(): void {
    const builder = (this.#builder = this.#pool.threadFor("builder"));
    const samples = this.#open.slice(0, FIRST_SAMPLES).map((document) => sampleOf(document, [0, Infinity]));
    this.#follow(this.options.analysisOf(samples).then((analysis) => builder.run("expect", analysis)));
  }

  #send(): void {
    const load = NOT_LATIN.test(this.#open[0].text) ? "heavy" : "light";
    const packed = packDocuments(this.#keys.splice(0), this.#open.splice(0));
    const thread = this.#pool.share(this.#isLarge ? load : "small");
    this.#length = 0;
    this.#follow(
      thread.run("analyse", { ...packed, searchFields: this.options.searchFields }).then((partition) => {
        this.rows += partition.owners.length;
        this.tokens += partition.tokens.length;
        this.held.push(partition);
        return this.#handOver();
      }),
    );
  }

  async #handOver(): Promise<void> {
    const builder = this.#builder;
    if (builder)
      await Promise.all(this.held.splice(0).map((part) => builder.run("add", movingPartition(part))));
  }

  #follow(work: Promise<void>): void {
    const task: Promise<void> = work
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
  }
}
