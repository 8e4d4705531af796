// Holds partitions in memory, and takes them through the steps of a build. On one machine it holds the whole corpus or the
// documents to fold in; on Spark each executor has one for its share.
import { frequentSegments, mergeTallies, segmentKeys, supportedRuns, supportedSuffixes, tallyRuns } from "../boilerplate/detection.js";
import { type Boilerplate, mergeSubtracted, type PassagePlace, subtractBoilerplate, type Subtracted } from "../boilerplate/subtraction.js";
import { mergeBearers, siteSuffixes } from "../boilerplate/title-suffixes.js";
import { mergeMaps, plus } from "../merge.js";
import type { Settings } from "../model/settings.js";
import type { Counts } from "../terms/counts.js";
import { Dictionary } from "../terms/dictionary.js";
import { MUTED } from "../terms/token.js";
import type { Analysis } from "../text/analyser.js";
import { sampledRows } from "../text/language.js";
import { analyserFor } from "../text/natural.js";
import { discard } from "../workers/discard.js";
import { countTerms, type OrderedRows, orderRows } from "./count.js";
import { checkCorpus } from "./limits.js";
import type { Partition } from "./partition.js";
import { summarise, type TermStatistics } from "./vocabulary.js";

/** Rows of counts in the order of their documents. The columns are the terms of the statistics. */
export interface Counted<Statistics = TermStatistics> extends Pick<OrderedRows, "owners" | "spans"> {
  readonly counts: Counts;
  readonly statistics: Statistics;
  readonly subtracted: Subtracted;
}

/** What an earlier fit has settled, which holds for the documents that are placed in its space. */
export interface Settled extends Partial<Pick<Boilerplate, "runs" | "titleSuffixes">> {
  /** The passages of the whole index, if these are only its newest. */
  readonly passages?: number;
}

export interface Counting extends Pick<Settings, "boilerplate"> {
  readonly analysis: Analysis;
  /** The row that these partitions start with, and the rows of the whole corpus, if they are only part of it. */
  readonly firstRow?: number;
  readonly rows?: number;
}

export class Builder {
  readonly #expected: Analysis;
  readonly #partitions: Partition[] = [];
  #dictionary: Dictionary | undefined;
  #order!: OrderedRows;
  #subtracted!: Subtracted;

  /** Words are stemmed under the `expected` analysis as they arrive. */
  constructor(expected: Analysis) {
    this.#expected = expected;
  }

  /** Takes the partition over. */
  add(partition: Partition): void {
    this.#dictionary ??= new Dictionary(analyserFor(this.#expected));
    this.#dictionary.enter(partition.words, partition.tokens);
    this.#partitions.push({ ...partition, words: new Uint8Array(0) });
    checkCorpus({ passages: 0, words: this.#dictionary.size, entries: 0 });
  }

  /** Puts the rows in the order of these documents. Returns the passages by which to tell their language. */
  arrange(keys: ArrayLike<number>): PassagePlace[] {
    const { owners, spans } = (this.#order = orderRows(this.#partitions, keys));
    return sampledRows(owners.length).map((row) => [owners[row], spans[2 * row], spans[2 * row + 1]]);
  }

  /** Finds what the partitions repeat, beside what is settled. */
  findBoilerplate(settled: Settled, choice: Settings["boilerplate"]): Boilerplate {
    const partitions = this.#partitions;
    const { runs: known = new Set(), passages = this.#order.owners.length } = settled;
    const documents = mergeMaps(
      partitions.map(({ titles }) => titles.documents),
      plus,
    );
    const bearers = mergeMaps(
      settled.titleSuffixes ? [] : partitions.map(({ titles }) => titles.bearers),
      mergeBearers,
    );
    const suffixes = siteSuffixes(bearers.values(), documents);
    const titleSuffixes = settled.titleSuffixes ?? [...suffixes.keys()];
    if (choice === "keep") return { titleSuffixes, runs: new Set() };
    const frequent = frequentSegments(segmentKeys(partitions), passages);
    const count = this.#order.documents;
    const tallies = mergeMaps(
      partitions.map((partition) => tallyRuns(partition, frequent, count)),
      mergeTallies,
    );
    const runs = new Set([
      ...known,
      ...supportedRuns(tallies, passages),
      ...supportedSuffixes(suffixes, passages),
    ]);
    return { titleSuffixes, runs, frequent: known.size > 0 ? undefined : frequent };
  }

  subtract(boilerplate: Boilerplate): void {
    this.#subtracted = mergeSubtracted(
      this.#partitions.map((part) => subtractBoilerplate(part, boilerplate)),
    );
  }

  /** Uses the partitions up. */
  count({ analysis, boilerplate, firstRow = 0, rows = this.#order.owners.length }: Counting): Counted {
    const dictionary = this.#dictionary ?? new Dictionary(analyserFor(analysis));
    if (JSON.stringify(analysis) !== JSON.stringify(this.#expected))
      dictionary.reanalyse(analyserFor(analysis));
    const words = dictionary.wordTerms();
    const counts = countTerms(this.#order, words, boilerplate === "keep" ? 0 : MUTED);
    const statistics = summarise(counts, this.#order, words, { firstRow, rows, language: analysis.language });
    discard(this.#partitions.splice(0).flatMap(({ tokens, segments }) => [tokens, segments]));
    this.#dictionary = undefined;
    return {
      counts,
      statistics,
      owners: this.#order.owners,
      spans: this.#order.spans,
      subtracted: this.#subtracted,
    };
  }
}
