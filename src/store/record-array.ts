import { enlarged } from "../arrays.js";
import type { ArrayType } from "../linalg/kernels/heap.js";
import { type BlockKind, type BlockStore, bytesOf, groupBy } from "./blocks.js";
import type { BoundedCache } from "./bounded-cache.js";

/** An appendable array of fixed-size records, stored in blocks of `perBlock` records each. */
export class RecordArray {
  length: number;
  readonly #blocks: BlockStore;
  readonly #kind: BlockKind;
  readonly #size: number;
  readonly #perBlock: number;
  #all: Uint8Array | undefined;
  readonly #cache: BoundedCache<Buffer>;

  constructor(
    blocks: BlockStore,
    kind: BlockKind,
    shape: { length: number; size: number; perBlock: number },
  ) {
    this.length = shape.length;
    this.#blocks = blocks;
    this.#cache = blocks.cacheOf(kind);
    this.#kind = kind;
    this.#size = shape.size;
    this.#perBlock = shape.perBlock;
  }

  /** Returns one record as a typed array that shares its memory with the cache, and so must not be modified. */
  get<Values>(index: number, type: ArrayType<Values>): Values {
    if (this.#size === 0) return new type(new ArrayBuffer(0), 0, 0);
    const { buffer, byteOffset } = this.#cache.get(Math.floor(index / this.#perBlock));
    return new type(
      buffer,
      byteOffset + (index % this.#perBlock) * this.#size,
      this.#size / type.BYTES_PER_ELEMENT,
    );
  }

  /** Yields the bytes of the records from index `first` to the end, one block at a time. */
  *chunks(first: number = 0): Generator<Buffer> {
    let number = Math.floor(first / this.#perBlock);
    let skipped = (first % this.#perBlock) * this.#size;
    // Count bytes rather than blocks, since an earlier file format has a different number of term weights per
    // block.
    for (let left = (this.length - first) * this.#size; left > 0; skipped = 0) {
      const chunk = this.#blocks.get(this.#kind, number++).subarray(skipped);
      left -= chunk.length;
      yield chunk;
    }
  }

  /** Returns true if the stored blocks contain exactly `length` records. */
  isComplete(): boolean {
    let bytes = 0;
    for (const chunk of this.chunks()) bytes += chunk.length;
    return bytes === this.length * this.#size;
  }

  /**
   * Returns all records as one typed array, which must not be modified. The records are then cached, and
   * `append` and `erase` keep the cache up to date.
   */
  all<Values>(type: ArrayType<Values>): Values {
    if (!this.#all) {
      const bytes = new Uint8Array(this.length * this.#size);
      let at = 0;
      for (const chunk of this.chunks()) at += chunk.copy(bytes, at);
      this.#all = bytes;
    }
    return new type(this.#all.buffer, 0, (this.length * this.#size) / type.BYTES_PER_ELEMENT);
  }

  append(records: ArrayBufferView): void {
    this.#cache.clear();
    if (this.#all) {
      const start = this.length * this.#size;
      const end = this.length * this.#size + records.byteLength;
      if (end > this.#all.length) this.#all = enlarged(this.#all, end + (end >> 3));
      this.#all.set(bytesOf(records), start);
    }
    for (let rest = bytesOf(records); rest.length > 0;) {
      const number = Math.floor(this.length / this.#perBlock);
      const filled = this.length % this.#perBlock;
      const taken = rest.subarray(0, (this.#perBlock - filled) * this.#size);
      const whole = filled > 0 ? Buffer.concat([this.#blocks.get(this.#kind, number), taken]) : taken;
      this.#blocks.put(this.#kind, number, whole);
      this.length += taken.length / this.#size;
      rest = rest.subarray(taken.length);
    }
  }

  /** Overwrites the records at `indices` with zeros. The other records keep their positions. */
  erase(indices: Iterable<number>): void {
    if (this.#size === 0) return;
    this.#cache.clear();
    for (const [number, members] of groupBy(indices, (index) => Math.floor(index / this.#perBlock))) {
      const bytes = this.#blocks.get(this.#kind, number);
      for (const index of members) {
        const start = (index % this.#perBlock) * this.#size;
        bytes.fill(0, start, start + this.#size);
        this.#all?.fill(0, index * this.#size, (index + 1) * this.#size);
      }
      this.#blocks.put(this.#kind, number, bytes);
    }
  }
}
