// The tokeniser. Kernels find and number the plain ASCII words, which never become strings. Wherever anything else is
// near, the splitter decides. linalg/kernels/assembly/words.ts describes the table.
import { concatenate } from "../arrays.js";
import { Heap } from "../linalg/kernels/heap.js";
import type { Address } from "../linalg/kernels/signatures.js";
import { WORD_LENGTH } from "../text/folding.js";
import { NAME } from "../text/marks.js";
import { namesIn } from "../text/names.js";
import { Splitter } from "../text/splitter.js";

/** The words and names of a text in order, by their numbers, and the offset at which each starts. */
export interface Tokens {
  readonly words: Uint32Array;
  readonly starts: Uint32Array;
}

const BLOCKS = 0;
const TOKEN_COUNT = 1;
const BLOCK = 16;
/** The most characters that the kernels take at once. A piece has at most two tokens, and two blocks, for each character. */
const PIECE = 2 ** 13;
/** A term can be longer than its word, since some characters stand for many. */
const MOST_KEY_BYTES = 2 ** 13;
/** A table starts with room for 2^16 blocks. While it is small it grows fourfold, and then twofold. */
const FIRST_BITS = 16;
const QUADRUPLING_BITS = 22;
/** Matches a text up to its last character that parts words wherever it stands. A piece that has none ends within a word. */
const UP_TO_SEPARATOR = /^[^]*(?:[^\w'+#$@.,\-\x80-\uffff]|[。，、])/;

/** Numbers words as they were typed, each behind its marks, as `Analyser.termsOf` takes it. Some numbers are skipped. */
export class WordTable {
  #memory: TableMemory = new TableMemory(FIRST_BITS);

  /** One more than the highest number. */
  get size(): number {
    return this.#memory.fields[BLOCKS];
  }

  /** The word that has this number, or "" if the number was skipped. */
  word(number: number): string {
    const { keys } = this.#memory;
    const start = number * BLOCK;
    let end = start;
    if (keys[start - 1] === 0) while (keys[end] !== 0) end++;
    return keys.toString("utf8", start, end);
  }

  numberOf(word: string): number {
    return this.#withRoom(MOST_KEY_BYTES / BLOCK).numberOf(word);
  }

  /** Numbers the words that another table has handed out. Returns the new number for each of its numbers. */
  numberAll(words: Uint8Array): Uint32Array {
    return this.#withRoom(2 * (words.length / BLOCK)).numberAll(words);
  }

  /** Hands out all words as bytes, and empties the table. */
  take(): Uint8Array {
    const words = new Uint8Array(this.#memory.words);
    if (this.#memory.bits > FIRST_BITS + 2) this.#memory = new TableMemory(FIRST_BITS);
    this.#memory.slots.fill(0);
    this.#memory.fields[BLOCKS] = 1;
    return words;
  }

  /** A name follows its words, and is said to start at its last character, which keeps the starts in order. */
  tokenise(text: string): Tokens {
    const pieces: Tokens[] = [];
    for (let offset = 0; offset < text.length;) {
      let piece = text.slice(offset, offset + PIECE);
      if (offset + PIECE < text.length) piece = UP_TO_SEPARATOR.exec(piece)?.[0] ?? piece;
      pieces.push(this.#withRoom(2 * PIECE).tokenise(piece, offset));
      offset += piece.length;
    }
    return {
      words: concatenate(pieces.map(({ words }) => words)),
      starts: concatenate(pieces.map(({ starts }) => starts)),
    };
  }

  #withRoom(blocks: number): TableMemory {
    const earlier = this.#memory;
    if (this.size + blocks < 1 << earlier.bits) return earlier;
    this.#memory = new TableMemory(
      Math.ceil(Math.log2(this.size + blocks + 1)) + Number(earlier.bits < QUADRUPLING_BITS),
    );
    this.#memory.numberAll(earlier.words);
    return this.#memory;
  }
}

/** The memory of a table that has room for 2^bits blocks. */
class TableMemory {
  readonly bits: number;
  readonly heap: Heap;
  /** The record in which the kernels keep the table's state, and its address. */
  readonly fields: Uint32Array;
  readonly address: Address;
  readonly slots: Uint32Array;
  readonly keys: Buffer;
  readonly #numbers: Uint32Array;
  readonly #tokens: Tokens;
  /** Room for one key, and for a piece of text as UTF-16 and as the kernels classify it. */
  readonly #key: Buffer;
  readonly #keyAddress: Address;
  readonly #text: Buffer;
  readonly #classes: Uint8Array;

  constructor(bits: number) {
    const room = 2 ** bits;
    const heap = (this.heap = new Heap((BLOCK + 12) * room + 20 * PIECE));
    const buffer = (length: number): Buffer => Buffer.from(heap.memory.buffer, heap.reserve(length), length);
    this.bits = bits;
    this.fields = heap.allocate(Uint32Array, 12);
    this.address = heap.at(this.fields);
    this.slots = heap.allocate(Uint32Array, 2 * room);
    this.keys = buffer(BLOCK * room);
    this.#numbers = heap.allocate(Uint32Array, room);
    this.#tokens = {
      words: heap.allocate(Uint32Array, 2 * PIECE),
      starts: heap.allocate(Uint32Array, 2 * PIECE),
    };
    this.#key = buffer(MOST_KEY_BYTES);
    this.#keyAddress = heap.at(this.#key);
    this.#text = buffer(2 * PIECE + 64).fill(" ", "utf16le");
    this.#classes = heap.allocate(Uint8Array, PIECE + 32);
    const arrays = [this.slots, this.keys, this.#tokens.words, this.#tokens.starts].map((array) =>
      heap.at(array),
    );
    // The multipliers are random, so that no text can be made of words that all collide.
    const multipliers = [0, 1, 2, 3].map(() => (Math.random() * 2 ** 32) | 1);
    this.fields.set([1, 0, bits + 1, ...arrays, 0, ...multipliers]);
  }

  get words(): Uint8Array {
    return this.keys.subarray(0, BLOCK * this.fields[BLOCKS]);
  }

  numberOf(word: string): number {
    const key = this.#key;
    // Most words are short and ASCII, and a loop copies those several times faster than a call to Node does.
    let length = 0;
    for (let code; length < word.length && (code = word.charCodeAt(length)) < 128; length++)
      key[length] = code;
    if (length < word.length) length = key.write(word);
    for (let at = length; at <= (length | (BLOCK - 1)); at++) key[at] = 0;
    return this.heap.kernels.numberWord(this.address, this.#keyAddress);
  }

  /** The other table's words are copied to the end of the keys' room, of which they may take half. */
  numberAll(words: Uint8Array): Uint32Array {
    const { heap, keys } = this;
    const from = keys.length - words.length;
    keys.set(words, from);
    heap.kernels.numberWords(this.address, heap.at(keys, from), words.length, heap.at(this.#numbers));
    return this.#numbers.slice(0, words.length / BLOCK);
  }

  tokenise(piece: string, offset: number): Tokens {
    const { heap, address, fields } = this;
    const { kernels } = heap;
    const classes = this.#classes;
    const classified = heap.at(classes);
    this.#text.write(`${piece} `, 2, "utf16le");
    kernels.classifyText(heap.at(this.#text, 2), piece.length, classified);
    fields[TOKEN_COUNT] = 0;
    for (let at = 0; at < piece.length;) {
      // The words are found up to the end of the next stretch that may hold names, and then those names.
      let start = Math.min(piece.length, kernels.findName(classified, at, piece.length));
      let end = start;
      while (classes[end] !== 0) end++;
      while (start < end && start > 0 && classes[start - 1] !== 0) start--;
      while (at < end) {
        const from = kernels.addPlainWords(address, classified, at, end, offset, this.#keyAddress);
        for (at = from; classes[at] > 1;) at++;
        if (at > from) this.#addWords(piece.slice(from, at), offset + from);
      }
      const stretch = piece.slice(start, end);
      for (const name of namesIn(stretch)) this.#add(NAME, stretch.slice(name[0], name[1]), offset + end - 1);
    }
    const { words, starts } = this.#tokens;
    return { words: words.slice(0, fields[TOKEN_COUNT]), starts: starts.slice(0, fields[TOKEN_COUNT]) };
  }

  #addWords(text: string, offset: number): void {
    for (const splitter = new Splitter(text); splitter.next();)
      this.#add("", text.slice(splitter.start, splitter.end), offset + splitter.start);
  }

  #add(mark: string, word: string, start: number): void {
    this.heap.kernels.addToken(this.address, this.numberOf(mark + word.slice(0, WORD_LENGTH)), start);
  }
}
