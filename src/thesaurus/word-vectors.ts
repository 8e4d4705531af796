// A table of word vectors in 4 bits an entry. The package ships one for English, and an index may hold its user's own.
// The table knows a word by the hash of its key, and holds no text. A key is a stem, or "=" and one form of a word.
//
// Layout, little-endian: a header of four uint32; the keys' hashes, ascending, and each key's row, as uint32; where each
// row's links start, as uint32; each row's scale as float32; the links as uint16; each row's traits as a byte; and the rows.
import { hashOf } from "../text/hash.js";

/** A row is padded to a multiple of this many entries, which the kernel takes at once. */
export const ENTRIES_PER_GROUP = 32;
/** The general rarity of a word that the table lacks. Rarity is an inverse document frequency in general text. */
export const MOST_RARITY = 10;
const RARITY_STEPS = 127;
const IS_NAME = 128;
/** An entry is rounded to a whole number of steps from −7 to 7, and a step is this share of its vector's root mean square. */
const STEP = 0.36;

export interface WordVector {
  readonly keys: readonly string[];
  readonly vector: ArrayLike<number>;
  readonly rarity: number;
  /** Set for a proper name or a number, which no other word can stand for. */
  readonly isName?: boolean;
  /** The places of the only words that may stand for it. In a table that has no links at all, any near word may. */
  readonly links?: readonly number[];
}

/** The hashes under which a word is looked up, in order: that of its form, and then that of its stem. */
export function keysOf(form: string, stem: string): number[] {
  return [hashOf(`=${form}`), hashOf(stem)];
}

/** An entry's place in its row, as a nibble. The kernel shifts four entries out of each 16 bits, eight lanes at a time. */
function nibbleOf(entry: number): number {
  return (entry & ~31) + 4 * (entry & 7) + ((entry >> 3) & 3);
}

/** Of two words with one key, the earlier keeps it. */
export function encodeWordVectors(words: readonly WordVector[]): Uint8Array {
  const rowBytes = (Math.ceil(words[0].vector.length / ENTRIES_PER_GROUP) * ENTRIES_PER_GROUP) / 2;
  const rowOfHash = new Map<number, number>();
  const scales = new Float32Array(words.length);
  const traits = new Uint8Array(words.length);
  const codes = new Uint8Array(words.length * rowBytes);
  words.forEach(({ keys, vector, rarity, isName }, row) => {
    for (const hash of keys.map(hashOf)) if (!rowOfHash.has(hash)) rowOfHash.set(hash, row);
    const entries = Array.from(vector);
    const step = (STEP * Math.hypot(...entries)) / Math.sqrt(entries.length);
    const largest = Math.max(...entries.map(Math.abs));
    // A vector with a few large entries would lose its direction if they were cut off.
    const rounded = entries
      .map((entry) => Math.round(entry / Math.max(step, largest / 10)) || 0)
      .map((steps) => Math.max(-7, Math.min(7, steps)));
    rounded.forEach((steps, entry) => {
      const nibble = nibbleOf(entry);
      codes[row * rowBytes + (nibble >> 1)] |= (steps & 15) << (4 * (nibble & 1));
    });
    scales[row] = 1 / (Math.hypot(...rounded) || 1);
    traits[row] = Math.round((RARITY_STEPS * rarity) / MOST_RARITY) | (isName ? IS_NAME : 0);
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
  const parts = [numbers, scales, links, traits, codes].map(({ buffer }) => new Uint8Array(buffer));
  const bytes = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

/** Gives a stretch of a table's bytes, aligned in memory as it is in the table. A search needs few of the rows. */
export type ReadBytes = (start: number, end: number) => Uint8Array;

export class WordVectors {
  readonly rowBytes: number;
  readonly hashes: Uint32Array;
  /** What turns each row into a unit vector. */
  readonly scales: Float32Array;
  readonly #rowOfKey: Uint32Array;
  readonly #linkStarts: Uint32Array;
  readonly #links: Uint16Array;
  readonly #traits: Uint8Array;
  readonly #read: ReadBytes;
  readonly #codesStart: number;

  constructor(read: ReadBytes) {
    let at = 0;
    const take = <Values extends ArrayBufferView>(
      type: (new (...view: [ArrayBufferLike, number, number]) => Values) & { BYTES_PER_ELEMENT: number },
      length: number,
    ): Values => {
      const { buffer, byteOffset } = read(at, (at += length * type.BYTES_PER_ELEMENT));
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
    this.#codesStart = at;
  }

  /** The whole table. */
  get bytes(): Uint8Array {
    return this.#read(0, this.#codesStart + this.scales.length * this.rowBytes);
  }

  /** The row of a word: under its form if the table has that, and else under its stem. */
  find(form: string, stem: string): number | undefined {
    return this.rowOfKey(hashOf(`=${form}`)) ?? this.rowOfKey(hashOf(stem));
  }

  /** A new process looks up every term of its corpus. Hashes are evenly spread, so interpolation search needs few steps. */
  rowOfKey(hash: number): number | undefined {
    const { hashes } = this;
    for (let low = 0, high = hashes.length - 1; hashes[low] <= hash && hash <= hashes[high];) {
      const place =
        low + Math.floor(((high - low) * (hash - hashes[low])) / (hashes[high] - hashes[low] || 1));
      if (hashes[place] === hash) return this.#rowOfKey[place];
      if (hashes[place] < hash) low = place + 1;
      else high = place - 1;
    }
    return undefined;
  }

  rarity(row: number): number {
    return ((this.#traits[row] & ~IS_NAME) * MOST_RARITY) / RARITY_STEPS;
  }

  isName(row: number): boolean {
    return this.#traits[row] >= IS_NAME;
  }

  /** The only rows that may stand for a row; undefined if the table does not say. */
  links(row: number): Uint16Array | undefined {
    return this.#links.length > 0
      ? this.#links.subarray(this.#linkStarts[row], this.#linkStarts[row + 1])
      : undefined;
  }

  code(row: number): Uint8Array {
    const start = this.#codesStart + row * this.rowBytes;
    return this.#read(start, start + this.rowBytes);
  }

  /** Adds a row's entries, times a factor, to a vector. Times its scale, they make a unit vector. */
  addEntries(row: number, factor: number, sum: Float32Array | Int16Array): void {
    const code = this.code(row);
    for (let entry = 0; entry < 2 * this.rowBytes; entry++) {
      const nibble = nibbleOf(entry);
      sum[entry] += factor * ((code[nibble >> 1] << (28 - 4 * (nibble & 1))) >> 28);
    }
  }
}

/** `bytes` must start at a multiple of four. */
export function decodeWordVectors(bytes: Uint8Array): WordVectors {
  return new WordVectors((start, end) => bytes.subarray(start, end));
}
