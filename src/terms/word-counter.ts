import { Splitter } from "../text/splitter.js";
import { PACKED_LENGTH, withRoom, WordTable } from "./word-table.js";

/** Rows of counts in CSR form. Within a row, columns come in the order in which the text first uses them. */
export interface CountRows {
  readonly rowStarts: Uint32Array;
  readonly columnIndices: Uint32Array;
  readonly values: Uint32Array;
}

/** A row for each text. Columns are the counter's own word numbers, which `newWords` extends. */
export interface WordCounts extends CountRows {
  readonly newWords: string[];
}

/** What the quick path makes of a character: 1 to 36 for a digit or a letter in either case, or one of these. */
const PARTS_WORDS = 0;
const UNSURE = 63;
const CODES = new Uint8Array(0x10000).fill(UNSURE, 128);
for (let code = 0; code < 128; code++) {
  const character = String.fromCharCode(code);
  CODES[code] = "'+#".includes(character) ? UNSURE : parseInt(character, 36) + 1 || PARTS_WORDS;
}

/** Counts words, not terms: a word is stemmed once, however often it occurs. */
export class WordCounter {
  readonly #table: WordTable = new WordTable();
  #characters: Uint16Array = new Uint16Array(2 ** 12);
  /** For each word, one more than the place of its latest entry. */
  #places: Uint32Array = new Uint32Array(2 ** 10);
  #words: Uint32Array = new Uint32Array(2 ** 12);
  #counts: Uint32Array = new Uint32Array(2 ** 12);
  #size: number = 0;

  count(texts: readonly string[]): WordCounts {
    const rowStarts = new Uint32Array(texts.length + 1);
    this.#size = 0;
    for (let i = 0; i < texts.length; i++) {
      this.#countRow(texts[i]);
      rowStarts[i + 1] = this.#size;
    }
    const columnIndices = this.#words.slice(0, this.#size);
    for (let at = 0; at < columnIndices.length; at++) this.#places[columnIndices[at]] = 0;
    return {
      newWords: this.#table.takeNew(),
      rowStarts,
      columnIndices,
      values: this.#counts.slice(0, this.#size),
    };
  }

  /**
   * Most words are a few ASCII letters between ASCII separators. Those are packed into two integers as they are
   * read, and never become strings. Wherever anything else is near, the splitter decides.
   */
  #countRow(text: string): void {
    const { length } = text;
    const characters = (this.#characters = withRoom(this.#characters, length + 1));
    Buffer.from(characters.buffer).write(text, "utf16le");
    characters[length] = 0;
    const rowStart = this.#size;
    for (let at = 0; at < length; at++) {
      let code = CODES[characters[at]];
      if (code === PARTS_WORDS) continue;
      const start = at;
      let low = 0;
      let high = 0;
      for (; code !== PARTS_WORDS && code !== UNSURE; code = CODES[characters[++at]]) {
        high = (high << 6) | (low >>> 26);
        low = (low << 6) | code;
      }
      if (code === UNSURE) at = this.#countBySplitter(text, start, rowStart);
      else if (at - start > PACKED_LENGTH) this.#tally(this.#table.numberOf(text, start, at), rowStart);
      else this.#tally(this.#table.numberOfPacked(low, high, text, start, at), rowStart);
    }
  }

  /** Counts the words from `start` up to the next ASCII separator, and returns where that is. */
  #countBySplitter(text: string, start: number, rowStart: number): number {
    let end = start;
    while (CODES[this.#characters[end]] !== PARTS_WORDS) end++;
    const stretch = text.slice(start, end);
    for (const splitter = new Splitter(stretch); splitter.next();) {
      this.#tally(this.#table.numberOf(stretch, splitter.start, splitter.end), rowStart);
    }
    return end;
  }

  #tally(word: number, rowStart: number): void {
    if (word === this.#places.length) this.#places = withRoom(this.#places, word + 1);
    const place = this.#places[word];
    if (place > rowStart) {
      this.#counts[place - 1]++;
      return;
    }
    if (this.#size === this.#words.length) {
      this.#words = withRoom(this.#words, this.#size + 1);
      this.#counts = withRoom(this.#counts, this.#size + 1);
    }
    this.#words[this.#size] = word;
    this.#counts[this.#size] = 1;
    this.#places[word] = ++this.#size;
  }
}
