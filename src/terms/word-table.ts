import { Heap } from "../kernels/heap.js";

/** The fields of a table: see src/kernels/assembly/words.ts. */
export const [WORDS, ENTRIES, ROW_START, BATCH_START] = [0, 1, 2, 3];
export const KEY_LENGTH = 12;
/** The most characters that the kernels take at once. */
export const PIECE = 2 ** 15;

/** The memory in which the kernels count words. It has room for 2^bits words, and as many entries. */
export class WordTable {
  readonly bits: number;
  readonly heap: Heap;
  readonly fields: Uint32Array;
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
    this.keys = buffer(16 * room);
    this.text = buffer(2 * PIECE);
    this.classes = heap.allocate(Uint8Array, PIECE + 32);
    [this.indices, this.counts] = [0, 1].map(() => heap.allocate(Uint32Array, room));
    const arrays = [heap.allocate(Uint32Array, 2 * room), this.keys, this.indices, this.counts];
    // Random multipliers, so that no text can be made of words that all collide.
    const multipliers = [0, 1, 2, 3].map(() => (Math.random() * 2 ** 32) | 1);
    this.fields.set([0, 0, 0, 0, bits + 1, ...arrays.map((array) => array.byteOffset), 0, ...multipliers]);
    if (!earlier) return;
    const [words, entries] = [earlier.fields[WORDS], earlier.entries];
    this.fields.set(earlier.fields.subarray(WORDS, BATCH_START + 1));
    this.keys.set(earlier.keys.subarray(0, 16 * words));
    this.indices.set(earlier.indices.subarray(0, entries));
    this.counts.set(earlier.counts.subarray(0, entries));
    heap.kernels.fillSlots(this.fields.byteOffset);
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
