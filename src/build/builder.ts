// The builder keeps partitions (tokenised batches of documents) in memory, and takes them as far as the term
// counts. On one machine it has the whole corpus, or the documents to fold in. On Spark, each task has a
// builder for its share of the corpus.
import { reductionFor, type Search, searchBoilerplate } from "../boilerplate/search.js";
import {
  type Boilerplate,
  mergeSubtracted,
  type PassagePlace,
  subtractBoilerplate,
  type Subtracted,
} from "../boilerplate/subtraction.js";
import type { Settings } from "../model/settings.js";
import type { Counts } from "../terms/counts.js";
import { Dictionary } from "../terms/dictionary.js";
import { MUTED } from "../terms/token.js";
import type { Analysis } from "../text/analyser.js";
import { sampledRows } from "../text/language.js";
import { Arena, discard } from "../workers/discard.js";
import { countTerms, type OrderedRows, orderRows } from "./count.js";
import { checkCorpus } from "./limits.js";
import type { Partition } from "./partition.js";
import { type ListedStatistics, pickTerms, summarise, type TermStatistics } from "./vocabulary.js";

/**
 * A count matrix with a row for each passage, in the order of the documents. Its columns are the terms of
 * `statistics`.
 */
export interface Counted<Statistics = TermStatistics> extends Pick<OrderedRows, "owners" | "spans"> {
  readonly counts: Counts;
  readonly statistics: Statistics;
  readonly subtracted: Subtracted;
}

export interface CountOptions {
  readonly settings: Settings;
  readonly analysis: Analysis;
  /** The corpus-wide number of the first passage, if the partitions are only part of a corpus. Default 0. */
  readonly firstRow?: number;
  /** The number of passages in the whole corpus. By default, the number in the builder's partitions. */
  readonly rows?: number;
}

export class Builder {
  readonly #partitions: Partition[] = [];
  #dictionary: Dictionary | undefined;
  #arena: Arena = new Arena();
  #order!: OrderedRows;
  #subtracted!: Subtracted;

  get #words(): Dictionary {
    return (this.#dictionary ??= new Dictionary());
  }

  /**
   * Starts stemming words as partitions arrive, with the analysis (language and stop words) that the corpus
   * is likely to get.
   */
  expect(analysis: Analysis): void {
    this.#words.analyseAs(analysis);
  }

  /**
   * Adds a partition, and takes ownership of it: its tokens are renumbered in place to the builder's
   * dictionary.
   */
  add(partition: Partition): void {
    this.#words.enter(partition.words, partition.tokens);
    const tokens = this.#arena.keep(partition.tokens);
    const segments = this.#arena.keep(partition.segments);
    this.#partitions.push({ ...partition, tokens, segments, words: new Uint8Array(0) });
    checkCorpus({ passages: 0, words: this.#words.size, entries: 0 });
    this.#words.catchUp();
  }

  /**
   * Sorts the passages into the order of the given document keys. Returns the positions of a sample of
   * passages, for detecting the language.
   */
  arrange(keys: ArrayLike<number>): PassagePlace[] {
    this.#order = orderRows(this.#partitions, keys);
    const { owners, spans } = this.#order;
    return sampledRows(owners.length).map((row) => [owners[row], spans[2 * row], spans[2 * row + 1]]);
  }

  /**
   * Detects boilerplate in the partitions, and subtracts it along with any that an earlier fit found (`runs`
   * and `titleSuffixes`). `passages`, if given, is the number of passages in the whole index.
   */
  findBoilerplate({
    settings,
    ...known
  }: Pick<CountOptions, "settings"> & Partial<Pick<Search, "runs" | "titleSuffixes" | "passages">>): Pick<
    Boilerplate,
    "runs" | "titleSuffixes"
  > {
    const { owners, documents } = this.#order;
    const search = searchBoilerplate({
      passages: owners.length,
      documents,
      keepsBoilerplate: settings.boilerplate === "keep",
      ...known,
    });
    let step = search.next();
    while (!step.done) {
      const reduction = reductionFor(step.value);
      const { shared } = step.value;
      step = search.next(reduction.keep([reduction.summarise(this.#partitions, shared)], shared));
    }
    this.subtract(step.value);
    return { runs: step.value.runs, titleSuffixes: step.value.titleSuffixes };
  }

  subtract(boilerplate: Boilerplate): void {
    this.#subtracted = mergeSubtracted(
      this.#partitions.map((part) => subtractBoilerplate(part, boilerplate)),
    );
  }

  /** Builds the count matrix and the term statistics. This frees the partitions and the dictionary. */
  count({ analysis, settings, firstRow = 0, rows = this.#order.owners.length }: CountOptions): Counted {
    const order = this.#order;
    const words = this.#words.wordTerms(analysis);
    const counts = countTerms(order, words, settings.boilerplate === "keep" ? 0 : MUTED);
    const statistics = summarise(counts, order, words, { firstRow, rows, language: analysis.language });
    discard(this.#partitions.splice(0).flatMap(({ tokens, segments }) => [tokens, segments]));
    this.#dictionary = undefined;
    this.#arena = new Arena();
    return { counts, statistics, owners: order.owners, spans: order.spans, subtracted: this.#subtracted };
  }

  /**
   * Like `count`, but empties the dictionary instead of freeing it, so that the builder is cheap to reuse for
   * the next few documents that are folded in or removed.
   */
  countAndReset(counting: CountOptions): Counted<ListedStatistics> {
    const dictionary = this.#words;
    const counted = this.count(counting);
    const statistics = pickTerms(counted.statistics);
    this.#dictionary = dictionary.clear();
    return { ...counted, statistics };
  }
}
