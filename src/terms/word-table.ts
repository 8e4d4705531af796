// The tokeniser, which turns text into word numbers. WebAssembly kernels find and number the plain ASCII
// words without creating strings, and `Splitter` handles the text around any other character.
// linalg/kernels/assembly/words.ts describes the hash table.
import { concatenate } from "../arrays.js";
import { Heap } from "../linalg/kernels/heap.js";
import type { Address } from "../linalg/kernels/signatures.js";
import { MAX_WORD_LENGTH } from "../text/folding.js";
import { NAME } from "../text/marks.js";
import { namesIn } from "../text/names.js";
import { Splitter } from "../text/splitter.js";

/** The words and compound names of a text, in order: the number of each, and the offset at which it starts. */
export interface Tokens {
  readonly words: Uint32Array;
  readonly starts: Uint32Array;
}

/** The indices in `TableMemory.fields` of the number of `BLOCK_BYTES` blocks in use and the number of tokens. */
const BLOCK_COUNT = 0;
const TOKEN_COUNT = 1;
/** A word's UTF-8 is stored in blocks of this many bytes, and its number is the index of its first block. */
const BLOCK_BYTES = 16;
/**
 * The maximum number of characters passed to the WebAssembly tokeniser at once. Each character produces at
 * most two tokens and two blocks of `BLOCK_BYTES`.
 */
const MAX_PIECE_LENGTH = 2 ** 13;
/** The maximum bytes in a word or term. Normalisation can make a term longer than its word. */
const MAX_KEY_BYTES = 2 ** 13;
/**
 * A `WordTable` starts with room for 2^`INITIAL_BITS` blocks of `BLOCK_BYTES`. It grows fourfold until it has
 * 2^`QUADRUPLING_BITS`, and twofold after that.
 */
const INITIAL_BITS = 16;
const QUADRUPLING_BITS = 22;
/**
 * Matches a text up to its last character that always separates words, so that a long text can be cut there.
 * If there is no such character, the text is cut inside a word.
 */
const UP_TO_SEPARATOR = /^[^]*(?:[^\w'+#$@.,\-\x80-\uffff]|[。，、])/;

/**
 * A hash table that assigns a number to each distinct word, including any prefix (see text/marks.ts), as
 * `Analyser.termsOf` expects. The numbers are not consecutive, because a long word takes up several.
 */
export class WordTable {
  #memory: TableMemory = new TableMemory(INITIAL_BITS);

  /** An exclusive upper bound on the word numbers in use. */
  get size(): number {
    return this.#memory.fields[BLOCK_COUNT];
  }

  /** Returns the word with this number, or "" if no word has the number. */
  word(number: number): string {
    const { keys } = this.#memory;
    const start = number * BLOCK_BYTES;
    let end = start;
    if (keys[start - 1] === 0) while (keys[end] !== 0) end++;
    return keys.toString("utf8", start, end);
  }

  /** Returns a word's number, adding the word to the table if necessary. */
  numberOf(word: string): number {
    return this.#ensureCapacity(MAX_KEY_BYTES / BLOCK_BYTES).numberOf(word);
  }

  /**
   * Adds the words that `take` returned from another table. Returns an array that maps that table's word
   * numbers to this table's.
   */
  numberAll(words: Uint8Array): Uint32Array {
    return this.#ensureCapacity(2 * (words.length / BLOCK_BYTES)).numberAll(words);
  }

  /** Returns all the words as packed bytes, and empties the table. */
  take(): Uint8Array {
    const words = new Uint8Array(this.#memory.words);
    if (this.#memory.bits > INITIAL_BITS + 2) this.#memory = new TableMemory(INITIAL_BITS);
    this.#memory.slots.fill(0);
    this.#memory.fields[BLOCK_COUNT] = 1;
    return words;
  }

  /**
   * Splits a text into words and compound names (such as `os.path`), and numbers them. A compound name comes
   * after its words. So that offsets never decrease, its start is recorded as the last character of the
   * unbroken text around it.
   */
  tokenise(text: string): Tokens {
    const pieces: Tokens[] = [];
    for (let offset = 0; offset < text.length;) {
      let piece = text.slice(offset, offset + MAX_PIECE_LENGTH);
      if (offset + MAX_PIECE_LENGTH < text.length) piece = UP_TO_SEPARATOR.exec(piece)?.[0] ?? piece;
      pieces.push(this.#ensureCapacity(2 * MAX_PIECE_LENGTH).tokenise(piece, offset));
      offset += piece.length;
    }
    return {
      words: concatenate(pieces.map(({ words }) => words)),
      starts: concatenate(pieces.map(({ starts }) => starts)),
    };
  }

  #ensureCapacity(blocks: number): TableMemory {
    const earlier = this.#memory;
    if (this.size + blocks < 1 << earlier.bits) return earlier;
    this.#memory = new TableMemory(
      Math.ceil(Math.log2(this.size + blocks + 1)) + Number(earlier.bits < QUADRUPLING_BITS),
    );
    this.#memory.numberAll(earlier.words);
    return this.#memory;
  }
}

/** The WebAssembly memory of a `WordTable`, with room for 2^`bits` blocks of `BLOCK_BYTES`. */
class TableMemory {
  readonly bits: number;
  readonly heap: Heap;
  /** The hash table's state, shared with linalg/kernels/assembly/words.ts. `address` is its place in the heap. */
  readonly fields: Uint32Array;
  readonly address: Address;
  readonly slots: Uint32Array;
  readonly keys: Buffer;
  readonly #numbers: Uint32Array;
  readonly #tokens: Tokens;
  /** Scratch buffers: for one word in UTF-8, for some text in UTF-16, and for that text's character classes. */
  readonly #key: Buffer;
  readonly #keyAddress: Address;
  readonly #text: Buffer;
  readonly #classes: Uint8Array;

  constructor(bits: number) {
    const capacity = 2 ** bits;
    const heap = new Heap((BLOCK_BYTES + 12) * capacity + 20 * MAX_PIECE_LENGTH);
    this.heap = heap;
    const buffer = (length: number): Buffer => Buffer.from(heap.memory.buffer, heap.reserve(length), length);
    this.bits = bits;
    this.fields = heap.allocate(Uint32Array, 12);
    this.address = heap.at(this.fields);
    this.slots = heap.allocate(Uint32Array, 2 * capacity);
    this.keys = buffer(BLOCK_BYTES * capacity);
    this.#numbers = heap.allocate(Uint32Array, capacity);
    this.#tokens = {
      words: heap.allocate(Uint32Array, 2 * MAX_PIECE_LENGTH),
      starts: heap.allocate(Uint32Array, 2 * MAX_PIECE_LENGTH),
    };
    this.#key = buffer(MAX_KEY_BYTES);
    this.#keyAddress = heap.at(this.#key);
    this.#text = buffer(2 * MAX_PIECE_LENGTH + 64).fill(" ", "utf16le");
    this.#classes = heap.allocate(Uint8Array, MAX_PIECE_LENGTH + 32);
    const arrays = [this.slots, this.keys, this.#tokens.words, this.#tokens.starts].map((array) =>
      heap.at(array),
    );
    // The hash multipliers are random, so that nobody can craft a text whose words all collide.
    const multipliers = [0, 1, 2, 3].map(() => (Math.random() * 2 ** 32) | 1);
    this.fields.set([1, 0, bits + 1, ...arrays, 0, ...multipliers]);
  }

  get words(): Uint8Array {
    return this.keys.subarray(0, BLOCK_BYTES * this.fields[BLOCK_COUNT]);
  }

  numberOf(word: string): number {
    const key = this.#key;
    // Most words are short and ASCII, and a loop copies those several times faster than `Buffer.write` does.
    let length = 0;
    for (; length < word.length; length++) {
      const code = word.charCodeAt(length);
      if (code >= 128) break;
      key[length] = code;
    }
    if (length < word.length) length = key.write(word);
    for (let at = length; at <= (length | (BLOCK_BYTES - 1)); at++) key[at] = 0;
    return this.heap.kernels.numberWord(this.address, this.#keyAddress);
  }

  /**
   * Adds the words from another table's `take`, and returns their new numbers. The words are first copied to
   * the end of `keys`, of which they may fill at most half.
   */
  numberAll(words: Uint8Array): Uint32Array {
    const { heap, keys } = this;
    const from = keys.length - words.length;
    keys.set(words, from);
    heap.kernels.numberWords(this.address, heap.at(keys, from), words.length, heap.at(this.#numbers));
    return this.#numbers.slice(0, words.length / BLOCK_BYTES);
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
      // Find the next unbroken text that may contain compound names, such as `os.path`. Add all the words up
      // to its end, and then the compound names in it.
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
    this.heap.kernels.addToken(this.address, this.numberOf(mark + word.slice(0, MAX_WORD_LENGTH)), start);
  }
}
