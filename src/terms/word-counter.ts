import { threadId } from "node:worker_threads";
import { Splitter } from "../text/splitter.js";
import { withRoom, WordTable } from "./word-table.js";

/** Rows of counts in CSR form. Within a row, columns come in the order in which the text first uses them. */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

/** A row for each text. Columns are the counter's own word numbers, which `newWords` extends. */
export interface WordCounts extends CountRows {
  readonly thread: number;
  readonly newWords: string[];
}

/** Counts words, not terms: stemming waits until the language is known, and then sees each word once. */
export class WordCounter {
  readonly #table: WordTable = new WordTable();
  /** For each word, one more than the place of its latest entry. */
  #places: Uint32Array = new Uint32Array(2 ** 10);
  #words: Uint32Array = new Uint32Array(2 ** 12);
  #counts: Uint32Array = new Uint32Array(2 ** 12);

  count(texts: readonly string[]): WordCounts {
    const rowStarts = new Uint32Array(texts.length + 1);
    texts.forEach((text, i) => (rowStarts[i + 1] = this.#countRow(text, rowStarts[i])));
    const size = rowStarts[texts.length];
    const columnIndices = this.#words.slice(0, size);
    for (let at = 0; at < size; at++) this.#places[columnIndices[at]] = 0;
    const values = this.#counts.slice(0, size);
    return { thread: threadId, newWords: this.#table.takeNew(), rowStarts, columnIndices, values };
  }

  /** Returns where the row ends. */
  #countRow(text: string, start: number): number {
    let end = start;
    for (const splitter = new Splitter(text); splitter.next();) {
      const word = this.#table.numberOf(text, splitter.start, splitter.end);
      if (word === this.#places.length) this.#places = withRoom(this.#places, word + 1);
      const place = this.#places[word];
      if (place > start) {
        this.#counts[place - 1]++;
        continue;
      }
      if (end === this.#words.length) {
        this.#words = withRoom(this.#words, end + 1);
        this.#counts = withRoom(this.#counts, end + 1);
      }
      this.#words[end] = word;
      this.#counts[end] = 1;
      this.#places[word] = ++end;
    }
    return end;
  }
}
