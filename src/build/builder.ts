// Holds partitions in memory, and takes them through the steps of a build. On one machine it holds the whole corpus or the
// documents to fold in; on Spark each executor has one for its share.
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

/** Rows of counts in the order of their documents. The columns are the terms of the statistics. */
export interface Counted<Statistics = TermStatistics> extends Pick<OrderedRows, "owners" | "spans"> {
  readonly counts: Counts;
  readonly statistics: Statistics;
  readonly subtracted: Subtracted;
}

export interface Counting {
  readonly settings: Settings;
  readonly analysis: Analysis;
  /** The row that these partitions start with, and the rows of the whole corpus, if they are only part of it. */
  readonly firstRow?: number;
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

  /** Has words stemmed as they arrive, under the analysis that the corpus is likely to get. */
  expect(analysis: Analysis): void {
    this.#words.analyseAs(analysis);
  }

  /** Takes the partition over. */
  add(partition: Partition): void {
    this.#words.enter(partition.words, partition.tokens);
    const tokens = this.#arena.keep(partition.tokens);
    const segments = this.#arena.keep(partition.segments);
    this.#partitions.push({ ...partition, tokens, segments, words: new Uint8Array(0) });
    checkCorpus({ passages: 0, words: this.#words.size, entries: 0 });
    this.#words.catchUp();
  }

  /** Puts the rows in the order of these documents. Returns the passages by which to tell their language. */
  arrange(keys: ArrayLike<number>): PassagePlace[] {
    const { owners, spans } = (this.#order = orderRows(this.#partitions, keys));
    return sampledRows(owners.length).map((row) => [owners[row], spans[2 * row], spans[2 * row + 1]]);
  }

  /** Finds what the partitions repeat, and subtracts that and what is settled. `passages` are those of the whole index. */
  findBoilerplate({
    settings,
    ...settled
  }: Pick<Counting, "settings"> & Partial<Pick<Search, "runs" | "titleSuffixes" | "passages">>): Pick<
    Boilerplate,
    "runs" | "titleSuffixes"
  > {
    const { owners, documents } = this.#order;
    const search = searchBoilerplate({
      passages: owners.length,
      documents,
      keepsRuns: settings.boilerplate === "keep",
      ...settled,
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

  /** Uses the partitions up. */
  count({ analysis, settings, firstRow = 0, rows = this.#order.owners.length }: Counting): Counted {
    const order = this.#order;
    const words = this.#words.wordTerms(analysis);
    const counts = countTerms(order, words, settings.boilerplate === "keep" ? 0 : MUTED);
    const statistics = summarise(counts, order, words, { firstRow, rows, language: analysis.language });
    discard(this.#partitions.splice(0).flatMap(({ tokens, segments }) => [tokens, segments]));
    this.#dictionary = undefined;
    this.#arena = new Arena();
    return { counts, statistics, owners: order.owners, spans: order.spans, subtracted: this.#subtracted };
  }

  /** Counts documents that are to be folded in or erased. The builder can then take others, at little cost. */
  countFew(counting: Counting): Counted<ListedStatistics> {
    const dictionary = this.#words;
    const counted = this.count(counting);
    const statistics = pickTerms(counted.statistics);
    this.#dictionary = dictionary.clear();
    return { ...counted, statistics };
  }
}
