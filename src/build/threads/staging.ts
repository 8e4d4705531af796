import type { DocumentContent } from "../../store/document-store.js";
import type { Analysis } from "../../text/analyser.js";
import { sampleOf } from "../../text/language.js";
import { checkCorpus } from "../limits.js";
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

/** Has documents analysed as they come, and collects their partitions on one thread, the builder. */
export class Staging {
  rows: number = 0;
  tokens: number = 0;
  readonly analysisOf: (samples: readonly string[]) => Promise<Analysis>;
  readonly #pool: Pool;
  readonly #running: Set<Promise<void>> = new Set();
  #builder: BuildThread | undefined;
  #keys: number[] = [];
  #open: DocumentContent[] = [];
  #length: number = 0;
  #failure: { error: unknown } | undefined;

  /** `analysisOf` says how a corpus is analysed that has these samples. */
  constructor(pool: Pool, analysisOf: (samples: readonly string[]) => Promise<Analysis>) {
    this.analysisOf = analysisOf;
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
    if (!this.#builder) this.#startBuilder();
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

  /** The first documents show the likely language, so that words can be stemmed while the rest is read. */
  #startBuilder(): void {
    const builder = (this.#builder = this.#pool.threadFor("builder"));
    const samples = this.#open.slice(0, FIRST_SAMPLES).map((document) => sampleOf(document, [0, Infinity]));
    this.#follow(this.analysisOf(samples).then((analysis) => builder.run("expect", analysis)));
  }

  #send(): void {
    const { builder } = this;
    const load = NOT_LATIN.test(this.#open[0].text) ? "heavy" : "light";
    const packed = packDocuments(this.#keys.splice(0), this.#open.splice(0));
    this.#length = 0;
    const analysing = this.#pool.share(builder.isWorker ? load : "small").run("analyse", packed);
    this.#follow(
      analysing.then((partition) => {
        this.rows += partition.owners.length;
        this.tokens += partition.tokens.length;
        return builder.run("add", movingPartition(partition));
      }),
    );
  }

  #follow(work: Promise<void>): void {
    const task: Promise<void> = work
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
  }
}
