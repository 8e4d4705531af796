import { Heap } from "../linalg/kernels/heap.js";
import type { Address } from "../linalg/kernels/signatures.js";
import { spelling, WORD_LENGTH } from "../text/folding.js";
import { Splitter } from "../text/splitter.js";
import type { CountRows } from "./counts.js";

/** A row for each text. Columns are the counter's own word numbers, which `newWords` extends. */
export interface WordCounts extends CountRows {
  readonly newWords: string[];
}

/** An ASCII character that parts words wherever it stands. */
const SEPARATOR = /[^a-zA-Z0-9'+#\x80-\uffff]/g;

/**
 * Counts words, not terms: a word is stemmed once, however often it occurs. Kernels count the plain ASCII words,
 * which never become strings; wherever anything else is near, the splitter decides. One spelling may get
 * several numbers, which its term joins again.
 */
export class WordCounter {
  #table: WordTable = new WordTable(16);
  /** The numbers of the words that the splitter found, and the spellings of those that are new. */
  readonly #numbers: Map<string, number> = new Map();
  readonly #fresh: Map<number, string> = new Map();

  count(texts: readonly string[]): WordCounts {
    const known = this.#table.fields[WORDS];
    const rowStarts = new Uint32Array(texts.length + 1);
    texts.forEach((text, i) => {
      for (let at = 0; at < text.length;) at = this.#countPiece(text, at);
      this.#table.fields[ROW_START] = this.#table.fields[ENTRIES];
      rowStarts[i + 1] = this.#table.entries;
    });
    const { fields, keys, indices, counts, entries } = this.#table;
    const [columnIndices, values] = [indices.slice(0, entries), counts.slice(0, entries)];
    fields[BATCH_START] = fields[ENTRIES];
    const newKeys = keys.toString("latin1", 16 * known, 16 * fields[WORDS]);
    const newWords: string[] = [];
    for (let word = known, start = 0; word < fields[WORDS]; word++, start += 16) {
      let end = start;
      while (end < start + KEY_LENGTH && newKeys.charCodeAt(end) !== 0) end++;
      newWords.push(end > start ? newKeys.slice(start, end) : (this.#fresh.get(word) as string));
    }
    this.#fresh.clear();
    return { newWords, rowStarts, columnIndices, values };
  }

  /** Counts the text from `start` to a separator some way on, and returns where that is. */
  #countPiece(text: string, start: number): number {
    const end = separatorFrom(text, start + PIECE / 2);
    const piece = text.slice(start, end);
    if (piece.length > PIECE) {
      this.#countBySplitter(piece);
      return end;
    }
    this.#table = this.#table.withRoom(piece.length + 1);
    const { heap, address, classes, text: characters } = this.#table;
    characters.write(piece, "utf16le");
    const classified = heap.at(classes);
    heap.kernels.classifyText(heap.at(characters), piece.length, classified);
    for (let at = 0; at < piece.length;) {
      const from = heap.kernels.countPlainWords(address, classified, at, piece.length);
      for (at = from; classes[at] !== 0;) at++;
      if (at > from) this.#countBySplitter(piece.slice(from, at));
    }
    return end;
  }

  #countBySplitter(stretch: string): void {
    for (const splitter = new Splitter(stretch); splitter.next();) {
      const { fields, heap, address } = (this.#table = this.#table.withRoom(1));
      const word = stretch.slice(splitter.start, Math.min(splitter.end, splitter.start + WORD_LENGTH));
      let number = this.#numbers.get(word);
      if (number === undefined) {
        // A long slice would keep the whole text alive.
        const kept = word.length < 13 ? word : Buffer.from(word, "utf16le").toString("utf16le");
        this.#numbers.set(kept, (number = fields[WORDS]++));
        this.#fresh.set(number, spelling(kept));
      }
      heap.kernels.tallyWord(address, number);
    }
  }
}

function separatorFrom(text: string, at: number): number {
  SEPARATOR.lastIndex = at;
  return at >= text.length ? text.length : (SEPARATOR.exec(text)?.index ?? text.length);
}

/** The fields of a table: see src/linalg/kernels/assembly/words.ts. */
const [WORDS, ENTRIES, ROW_START, BATCH_START] = [0, 1, 2, 3];
const KEY_LENGTH = 12;
/** The most characters that the kernels take at once. */
const PIECE = 2 ** 15;

/** The memory in which the kernels count words. It has room for 2^bits words, and as many entries. */
class WordTable {
  readonly bits: number;
  readonly heap: Heap;
  /** The record that the kernels keep their state in, and its address. */
  readonly fields: Uint32Array;
  readonly address: Address;
  readonly keys: Buffer;
  readonly indices: Uint32Array;
  readonly counts: Uint32Array;
  /** A piece of text as UTF-16, and as the kernels classify it. */
  readonly text: Buffer;
  readonly classes: Uint8Array;

  /** Takes over what an `earlier`, smaller table holds. */
  constructor(bits: number, earlier?: WordTable) {
    const room = 2 ** bits;
    const heap = (this.heap = new Heap(32 * room + 3 * PIECE));
    const buffer = (length: number): Buffer => Buffer.from(heap.memory.buffer, heap.reserve(length), length);
    this.bits = bits;
    this.fields = heap.allocate(Uint32Array, 14);
    this.address = heap.at(this.fields);
    this.keys = buffer(16 * room);
    this.text = buffer(2 * PIECE);
    this.classes = heap.allocate(Uint8Array, PIECE + 32);
    [this.indices, this.counts] = [0, 1].map(() => heap.allocate(Uint32Array, room));
    const arrays = [heap.allocate(Uint32Array, 2 * room), this.keys, this.indices, this.counts];
    // Random multipliers, so that no text can be made of words that all collide.
    const multipliers = [0, 1, 2, 3].map(() => (Math.random() * 2 ** 32) | 1);
    this.fields.set([0, 0, 0, 0, bits + 1, ...arrays.map((array) => heap.at(array)), 0, ...multipliers]);
    if (!earlier) return;
    const [words, entries] = [earlier.fields[WORDS], earlier.entries];
    this.fields.set(earlier.fields.subarray(WORDS, BATCH_START + 1));
    this.keys.set(earlier.keys.subarray(0, 16 * words));
    this.indices.set(earlier.indices.subarray(0, entries));
    this.counts.set(earlier.counts.subarray(0, entries));
    heap.kernels.fillSlots(this.address);
  }

  /** The entries of the current batch. */
  get entries(): number {
    return this.fields[ENTRIES] - this.fields[BATCH_START];
  }

  /** This table, or a larger one if it lacks room for `more` words. */
  withRoom(more: number): WordTable {
    const needed = Math.max(this.fields[WORDS], this.entries) + more;
    return needed < 2 ** this.bits ? this : new WordTable(Math.ceil(Math.log2(needed + 1)) + 1, this);
  }
}
