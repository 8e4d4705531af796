import type { DocumentContent } from "../store/document-store.js";
import type { CountRows } from "../terms/counts.js";
import type { BatchSegments } from "../terms/segmenter.js";
import { type AnalysedCounts, WordTally } from "../terms/vocabulary.js";
import { bodyOf, type Span, splitPassages } from "../text/passages.js";
import { labelsOf, withoutSuffix } from "../text/titles.js";
import { Arena } from "./arena.js";
import { checkCorpus } from "./limits.js";

/** Characters in a batch, and the characters of a job from which on workers are worth starting. */
const BATCH = 2 ** 18;
const SHARED = 2 ** 19;

/** Counted passages. For each row: its document's key, and its start and end in that document's text. */
export interface StagedBatch extends BatchSegments {
  readonly counts: CountRows;
  readonly owners: Uint32Array;
  readonly spans: Uint32Array;
}

/** Counts the words of documents as they come, on the pool's threads. */
export class Staging {
  readonly tally: WordTally = new WordTally();
  /** In no fixed order. The rows of one document are consecutive, though they may span batches. */
  batches: StagedBatch[] = [];
  rows: number = 0;
  entries: number = 0;
  #suffixes: readonly string[];
  readonly #count: (texts: string[], worthSharing: boolean) => Promise<AnalysedCounts>;
  readonly #arena: Arena = new Arena();
  readonly #running: Set<Promise<void>> = new Set();
  #open: { texts: string[]; owners: number[]; spans: number[]; length: number } = emptyBatch();
  #characters: number = 0;
  #failure: { error: unknown } | undefined;

  constructor(
    count: (texts: string[], worthSharing: boolean) => Promise<AnalysedCounts>,
    titleSuffixes: readonly string[],
  ) {
    this.#suffixes = titleSuffixes;
    this.#count = count;
  }

  add(key: number, document: DocumentContent): void {
    const { title, text, locator, outline } = document;
    const labels = labelsOf(document, this.#suffixes);
    // A record has no locator, and stays whole.
    const spans: Span[] = locator === null ? [[0, text.length]] : splitPassages(text, outline);
    let next = 0;
    spans.forEach((span, i) => {
      const passage = bodyOf(document, span, i === 0, this.#suffixes);
      let headings = "";
      for (; next < outline.length && outline[next].start < span[1]; next++)
        headings += `${text.slice(outline[next].start, outline[next].end)}\n`;
      // As the word counter takes them: see TEXTS_PER_ROW.
      if (i > 0) this.#open.texts.push("", passage, "", headings, "", "");
      else
        this.#open.texts.push(
          withoutSuffix(title, this.#suffixes),
          passage,
          labels.title,
          headings,
          labels.aliases.join("\n"),
          labels.tags.join("\n"),
        );
      this.#open.owners.push(key);
      this.#open.spans.push(span[0], span[1]);
      this.#open.length += passage.length + (i === 0 ? title.length : 0) + 1;
      if (this.#open.length >= BATCH) this.#send();
    });
    this.rows += spans.length;
  }

  /** Forgets what has been counted, so that it can be counted in another way. The threads keep their words' numbers. */
  restart(titleSuffixes: readonly string[]): void {
    this.#suffixes = titleSuffixes;
    this.tally.totals.fill(0);
    [this.batches, this.rows, this.entries] = [[], 0, 0];
  }

  /** Throws if a batch has failed, or the corpus has grown past a limit. */
  check(): void {
    if (this.#failure) throw this.#failure.error;
    checkCorpus({ passages: this.rows, words: this.tally.distinct, entries: this.entries });
  }

  /** Resolves when everything that was added has been counted. */
  async finish(): Promise<void> {
    if (this.#open.texts.length > 0) this.#send();
    await Promise.all(this.#running);
    this.check();
  }

  #send(): void {
    const { texts, length } = this.#open;
    const [owners, spans] = [Uint32Array.from(this.#open.owners), Uint32Array.from(this.#open.spans)];
    this.#open = emptyBatch();
    this.#characters += length;
    const task: Promise<void> = this.#count(texts, this.#characters > SHARED)
      .then((counts) => {
        this.tally.absorb(counts);
        this.entries += counts.values.length;
        const { rowStarts, segmentStarts, shaped } = counts;
        const [columnIndices, values, segments] = this.#arena.keep([
          counts.columnIndices,
          counts.values,
          counts.segments,
        ]);
        this.batches.push({
          counts: { rowStarts, columnIndices, values },
          owners,
          spans,
          segments,
          segmentStarts,
          shaped,
        });
      })
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
  }
}

function emptyBatch(): { texts: string[]; owners: number[]; spans: number[]; length: number } {
  return { texts: [], owners: [], spans: [], length: 0 };
}
