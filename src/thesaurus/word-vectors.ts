// A table of word vectors, quantised to 4 bits per entry. The package ships one for English, and an index may
// store a user's own. The table contains no text: a word is looked up by the hash of a key, which is either a
// stem or "=" followed by an unstemmed word. A row's links are the rows that may be its related words.
//
// Layout, little-endian:
//
//   uint32    header: the number of rows, bytes per row, number of keys and number of links
//   uint32    the hash of each key, ascending
//   uint32    the row of each key
//   uint32    the start of each row's links, and the end of the last
//   float32   the scale of each row
//   uint16    the links, as row numbers
//   uint8     the traits of each row: its rarity, and the `IS_NAME` bit
//   4 bits    the entries of each row
import { hashOf } from "../text/hash.js";

/** Each word vector is padded to a multiple of this many entries, which the SIMD kernel processes at once. */
export const ENTRIES_PER_GROUP = 32;
/**
 * The maximum rarity, which is also that of a word missing from the table. A word's rarity is its inverse
 * document frequency in general text.
 */
export const MAX_RARITY = 10;
const RARITY_STEPS = 127;
const IS_NAME = 128;
/**
 * The quantisation step, as a share of the root mean square of a vector's entries. Each entry is rounded to a
 * whole number of steps from −7 to 7.
 */
const STEP = 0.36;

export interface WordVector {
  /** The keys under which the word is found: stems, or "=" followed by an unstemmed word. */
  readonly keys: readonly string[];
  readonly vector: ArrayLike<number>;
  readonly rarity: number;
  /** True for a proper name or a number, which has no related words and is never offered as one. */
  readonly isName?: boolean;
  /**
   * The indices of the only words that may be related to this word. If no word in the table has links, any
   * word with a near vector may be.
   */
  readonly links?: readonly number[];
}

/**
 * Returns the hashes under which a word is looked up, in order: that of the unstemmed `form`, then the
 * stem's.
 */
export function keysOf(form: string, stem: string): number[] {
  return [hashOf(`=${form}`), hashOf(stem)];
}

/**
 * Returns the index of the nibble that stores a vector's entry. Entries are interleaved because the kernel
 * shifts four of them out of each 16-bit lane, eight lanes at a time.
 */
function nibbleOf(entry: number): number {
  return (entry & ~31) + 4 * (entry & 7) + ((entry >> 3) & 3);
}

/** Quantises word vectors and serialises them as a table. If two words share a key, the earlier word gets it. */
export function encodeWordVectors(words: readonly WordVector[]): Uint8Array {
  const rowBytes = (Math.ceil(words[0].vector.length / ENTRIES_PER_GROUP) * ENTRIES_PER_GROUP) / 2;
  const rowOfHash = new Map<number, number>();
  const scales = new Float32Array(words.length);
  const traits = new Uint8Array(words.length);
  const quantised = new Uint8Array(words.length * rowBytes);
  words.forEach(({ keys, vector, rarity, isName }, row) => {
    for (const hash of keys.map(hashOf)) if (!rowOfHash.has(hash)) rowOfHash.set(hash, row);
    const entries = Array.from(vector);
    const step = (STEP * Math.hypot(...entries)) / Math.sqrt(entries.length);
    const largest = Math.max(...entries.map(Math.abs));
    // Widen the step for a vector with a few large entries, because clipping them would change its direction.
    const rounded = entries
      .map((entry) => Math.round(entry / Math.max(step, largest / 10)) || 0)
      .map((steps) => Math.max(-7, Math.min(7, steps)));
    rounded.forEach((steps, entry) => {
      const nibble = nibbleOf(entry);
      quantised[row * rowBytes + (nibble >> 1)] |= (steps & 15) << (4 * (nibble & 1));
    });
    scales[row] = 1 / (Math.hypot(...rounded) || 1);
    traits[row] = Math.round((RARITY_STEPS * rarity) / MAX_RARITY) | (isName ? IS_NAME : 0);
  });
  const hashes = [...rowOfHash.keys()].sort((a, b) => a - b);
  const links = Uint16Array.from(words.flatMap((word) => word.links ?? []));
  const linkStarts = [0];
  for (const word of words) linkStarts.push(linkStarts[linkStarts.length - 1] + (word.links?.length ?? 0));
  const header = [words.length, rowBytes, hashes.length, links.length];
  const numbers = Uint32Array.from([
    ...header,
    ...hashes,
    ...hashes.map((hash) => rowOfHash.get(hash) as number),
    ...linkStarts,
  ]);
  const parts = [numbers, scales, links, traits, quantised].map(({ buffer }) => new Uint8Array(buffer));
  const bytes = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/**
 * Reads a range of a word-vector table's bytes, so that a search need not load every row. The result must
 * have the same alignment in memory as it has in the table.
 */
export type ReadBytes = (start: number, end: number) => Uint8Array;

/** Reads a table written by `encodeWordVectors`. Each row is one word's vector, and is loaded on demand. */
export class WordVectors {
  readonly rowBytes: number;
  readonly hashes: Uint32Array;
  /** For each row, the factor that scales its quantised entries to a unit vector. */
  readonly scales: Float32Array;
  readonly #rowOfKey: Uint32Array;
  readonly #linkStarts: Uint32Array;
  readonly #links: Uint16Array;
  readonly #traits: Uint8Array;
  readonly #read: ReadBytes;
  readonly #vectorsStart: number;

  constructor(read: ReadBytes) {
    let at = 0;
    const take = <Values extends ArrayBufferView>(
      type: (new (...view: [ArrayBufferLike, number, number]) => Values) & { BYTES_PER_ELEMENT: number },
      length: number,
    ): Values => {
      const start = at;
      at += length * type.BYTES_PER_ELEMENT;
      const { buffer, byteOffset } = read(start, at);
      return new type(buffer, byteOffset, length);
    };
    const [rows, rowBytes, keys, links] = take(Uint32Array, 4);
    this.rowBytes = rowBytes;
    this.hashes = take(Uint32Array, keys);
    this.#rowOfKey = take(Uint32Array, keys);
    this.#linkStarts = take(Uint32Array, rows + 1);
    this.scales = take(Float32Array, rows);
    this.#links = take(Uint16Array, links);
    this.#traits = take(Uint8Array, rows);
    this.#read = read;
    this.#vectorsStart = at;
  }

  get bytes(): Uint8Array {
    return this.#read(0, this.#vectorsStart + this.scales.length * this.rowBytes);
  }

  /** Returns a word's row, looked up by the unstemmed `form` and then by `stem`, or undefined if it has none. */
  find(form: string, stem: string): number | undefined {
    return this.rowOfKey(hashOf(`=${form}`)) ?? this.rowOfKey(hashOf(stem));
  }

  /**
   * Returns the row for a hash from `keysOf`, or undefined. A new process looks up thousands of corpus terms,
   * so speed matters: this uses interpolation search, which needs few steps on evenly spread hashes.
   */
  rowOfKey(hash: number): number | undefined {
    const { hashes } = this;
    for (let low = 0, high = hashes.length - 1; hashes[low] <= hash && hash <= hashes[high];) {
      const index =
        low + Math.floor(((high - low) * (hash - hashes[low])) / (hashes[high] - hashes[low] || 1));
      if (hashes[index] === hash) return this.#rowOfKey[index];
      if (hashes[index] < hash) low = index + 1;
      else high = index - 1;
    }
    return undefined;
  }

  rarity(row: number): number {
    return ((this.#traits[row] & ~IS_NAME) * MAX_RARITY) / RARITY_STEPS;
  }

  isName(row: number): boolean {
    return this.#traits[row] >= IS_NAME;
  }

  /** Returns the only rows that may be related words for `row`, or undefined if the table restricts no row. */
  links(row: number): Uint16Array | undefined {
    return this.#links.length > 0
      ? this.#links.subarray(this.#linkStarts[row], this.#linkStarts[row + 1])
      : undefined;
  }

  /** Returns a row's quantised vector, with two 4-bit entries in each byte. */
  quantisedRow(row: number): Uint8Array {
    const start = this.#vectorsStart + row * this.rowBytes;
    return this.#read(start, start + this.rowBytes);
  }

  /**
   * Adds `factor` times a row's quantised entries to `sum`. Pass the row's scale as `factor` to add a unit
   * vector.
   */
  addEntries(row: number, factor: number, sum: Float32Array | Int16Array): void {
    const packed = this.quantisedRow(row);
    for (let entry = 0; entry < 2 * this.rowBytes; entry++) {
      const nibble = nibbleOf(entry);
      sum[entry] += factor * ((packed[nibble >> 1] << (28 - 4 * (nibble & 1))) >> 28);
    }
  }
}

/** Opens a word-vector table that is already in memory. The byte offset of `bytes` must be a multiple of four. */
export function decodeWordVectors(bytes: Uint8Array): WordVectors {
  return new WordVectors((start, end) => bytes.subarray(start, end));
}
