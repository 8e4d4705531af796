import { Heap } from "../linalg/kernels/heap.js";
import type { Address } from "../linalg/kernels/signatures.js";
import { WORD_LENGTH } from "../text/folding.js";
import { ALIAS, BODY, type Field, FIELDS, NAME, TAG } from "../text/marks.js";
import { namesIn } from "../text/names.js";
import { Splitter } from "../text/splitter.js";
import { IN_HEADING, IN_TITLE } from "./cell.js";
import type { CountRows } from "./counts.js";

/** A row for each passage. Columns are the counter's own numbers of words and names, which `newWords` extends. */
export interface WordCounts extends CountRows {
  /** Each behind its marks, as `Analyser.termsOf` takes it. */
  readonly newWords: string[];
}

/**
 * A passage is given as this many texts: its title and its body; the words of those that are emphasised as a title
 * and as headings; its aliases; and its tags.
 */
export const TEXTS_PER_ROW = 6;

/** An ASCII character that parts words wherever it stands. */
const SEPARATOR = /[^\w'+#$@.,\-\x80-\uffff]/g;

/**
 * Counts words, not terms: a word is stemmed once, however often it occurs. Kernels count the plain ASCII words,
 * which never become strings; wherever anything else is near, the splitter decides. One spelling may get
 * several numbers, which its term joins again.
 */
export class WordCounter {
  #table: WordTable = new WordTable(17);
  /** The numbers of what the splitter found, for each pair of marks; and those of them that are new. */
  readonly #numbers: ReadonlyMap<string, Map<string, number>> = new Map(
    FIELDS.flatMap((field) => [field, field + NAME]).map((marks) => [marks, new Map<string, number>()]),
  );
  #fresh: string[] = [];

  /** `texts` has those of one passage after another. */
  count(texts: readonly string[]): WordCounts {
    const known = this.#table.fields[WORDS];
    const rowStarts = new Uint32Array(texts.length / TEXTS_PER_ROW + 1);
    for (let i = 0; i + 1 < rowStarts.length; i++) {
      const at = i * TEXTS_PER_ROW;
      this.#countText(texts[at], 0);
      this.#countText(texts[at + 1], 0);
      this.#countText(texts[at + 2], IN_TITLE);
      this.#countText(texts[at + 3], IN_HEADING);
      this.#countWithoutKernels(texts[at + 4], ALIAS);
      this.#countWithoutKernels(texts[at + 5], TAG);
      this.#table.fields[ROW_START] = this.#table.fields[ENTRIES];
      rowStarts[i + 1] = this.#table.entries;
    }
    const { fields, keys, indices, counts, entries } = this.#table;
    const [columnIndices, values] = [indices.slice(0, entries), counts.slice(0, entries)];
    fields[BATCH_START] = fields[ENTRIES];
    const newKeys = keys.toString("latin1", 16 * known, 16 * fields[WORDS]);
    const newWords: string[] = [];
    for (let word = known, start = 0, fresh = 0; word < fields[WORDS]; word++, start += 16) {
      let end = start;
      while (end < start + KEY_LENGTH && newKeys.charCodeAt(end) !== 0) end++;
      newWords.push(end > start ? newKeys.slice(start, end) : this.#fresh[fresh++]);
    }
    this.#fresh = [];
    return { newWords, rowStarts, columnIndices, values };
  }

  /** With an `emphasis`, it counts nothing, but sets that bit for the words that the row has. */
  #countText(text: string, emphasis: number): void {
    this.#table.fields[EMPHASIS] = emphasis;
    for (let at = 0; at < text.length;) at = this.#countPiece(text, at);
    this.#table.fields[EMPHASIS] = 0;
  }

  /** Counts the text from `start` to a separator some way on, and returns where that is. */
  #countPiece(text: string, start: number): number {
    const end = separatorFrom(text, start + PIECE / 2);
    const piece = text.slice(start, end);
    // The kernels know no hyphen but ASCII's.
    if (piece.length > PIECE || /[\u2010\u2011]/.test(piece)) {
      this.#countWithoutKernels(piece, BODY);
      return end;
    }
    this.#table = this.#table.withRoom(2 * piece.length + 1);
    const { heap, address, classes, text: characters } = this.#table;
    characters.writeUInt16LE(SPACE, characters.write(piece, 2, "utf16le") + 2);
    const classified = heap.at(classes);
    heap.kernels.classifyText(heap.at(characters, 2), piece.length, classified);
    for (let at = 0; at < piece.length;) {
      const from = heap.kernels.countPlainWords(address, classified, at, piece.length);
      for (at = from; classes[at] > 1;) at++;
      if (at > from) this.#countWords(piece.slice(from, at), BODY);
    }
    for (let at = 0; (at = heap.kernels.findName(classified, at, piece.length)) < piece.length;) {
      let from = at;
      while (from > 0 && classes[from - 1] !== 0) from--;
      while (classes[at] !== 0) at++;
      this.#countNames(piece.slice(from, at), BODY);
    }
    return end;
  }

  #countWithoutKernels(text: string, field: Field): void {
    if (text === "") return;
    this.#countWords(text, field);
    this.#countNames(text, field);
  }

  #countWords(text: string, field: Field): void {
    for (const splitter = new Splitter(text); splitter.next();)
      this.#tally(field, text, splitter.start, splitter.end);
  }

  #countNames(text: string, field: Field): void {
    for (const [start, end] of namesIn(text)) this.#tally(field + NAME, text, start, end);
  }

  #tally(marks: string, text: string, start: number, end: number): void {
    const { fields, heap, address } = (this.#table = this.#table.withRoom(1));
    const numbers = this.#numbers.get(marks) as Map<string, number>;
    const word = text.slice(start, Math.min(end, start + WORD_LENGTH));
    let number = numbers.get(word);
    if (number === undefined) {
      // A long slice would keep the whole text alive.
      const kept = word.length < 13 ? word : Buffer.from(word, "utf16le").toString("utf16le");
      numbers.set(kept, (number = fields[WORDS]++));
      this.#fresh.push(marks + kept);
    }
    heap.kernels.tallyWord(address, number);
  }
}

function separatorFrom(text: string, at: number): number {
  SEPARATOR.lastIndex = at;
  return at >= text.length ? text.length : (SEPARATOR.exec(text)?.index ?? text.length);
}

/** The fields of a table: see src/linalg/kernels/assembly/words.ts. */
const [WORDS, ENTRIES, ROW_START, BATCH_START, EMPHASIS] = [0, 1, 2, 3, 9];
const SPACE = 0x20;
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
    this.text = buffer(2 * PIECE + 64).fill(" ", "utf16le");
    this.classes = heap.allocate(Uint8Array, PIECE + 32);
    [this.indices, this.counts] = [0, 1].map(() => heap.allocate(Uint32Array, room));
    const arrays = [heap.allocate(Uint32Array, 2 * room), this.keys, this.indices, this.counts];
    // Random multipliers, so that no text can be made of words that all collide.
    const multipliers = [0, 1, 2, 3].map(() => (Math.random() * 2 ** 32) | 1);
    this.fields.set([0, 0, 0, 0, bits + 1, ...arrays.map((array) => heap.at(array)), 0, ...multipliers]);
    if (!earlier) return;
    const [words, entries] = [earlier.fields[WORDS], earlier.entries];
    this.fields.set(earlier.fields.subarray(WORDS, BATCH_START + 1));
    this.fields[EMPHASIS] = earlier.fields[EMPHASIS];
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
    return needed < 1 << this.bits ? this : new WordTable(Math.ceil(Math.log2(needed + 1)) + 1, this);
  }
}
