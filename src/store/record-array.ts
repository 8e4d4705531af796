import type { ArrayType } from "../linalg/kernels/heap.js";
import { type BlockKind, type BlockStore, bytesOf, groupBy } from "./blocks.js";

/** A growing array of records of one size, kept `perBlock` to a block. */
export class RecordArray {
  length: number;
  readonly #blocks: BlockStore;
  readonly #kind: BlockKind;
  readonly #size: number;
  readonly #perBlock: number;
  #recent: { number: number; bytes: Buffer } | undefined;

  constructor(
    blocks: BlockStore,
    kind: BlockKind,
    shape: { length: number; size: number; perBlock: number },
  ) {
    this.length = shape.length;
    this.#blocks = blocks;
    this.#kind = kind;
    this.#size = shape.size;
    this.#perBlock = shape.perBlock;
  }

  /** A view of one record, which must not be changed. */
  get<Values>(index: number, type: ArrayType<Values>): Values {
    if (this.#size === 0) return new type(new ArrayBuffer(0), 0, 0);
    const number = Math.floor(index / this.#perBlock);
    if (this.#recent?.number !== number)
      this.#recent = { number, bytes: this.#blocks.get(this.#kind, number) };
    const { buffer, byteOffset } = this.#recent.bytes;
    return new type(
      buffer,
      byteOffset + (index % this.#perBlock) * this.#size,
      this.#size / type.BYTES_PER_ELEMENT,
    );
  }

  /** All records, a block at a time. */
  *chunks(): Generator<Buffer> {
    if (this.#size === 0) return;
    for (let number = 0; number * this.#perBlock < this.length; number++)
      yield this.#blocks.get(this.#kind, number);
  }

  /** Whether the blocks hold exactly the records that they should. */
  isWhole(): boolean {
    let bytes = 0;
    for (const chunk of this.chunks()) bytes += chunk.length;
    return bytes === this.length * this.#size;
  }

  all(): ArrayBuffer {
    const bytes = new Uint8Array(this.length * this.#size);
    let at = 0;
    for (const chunk of this.chunks()) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes.buffer;
  }

  append(records: ArrayBufferView): void {
    this.#recent = undefined;
    for (let rest = bytesOf(records); rest.length > 0;) {
      const [number, filled] = [Math.floor(this.length / this.#perBlock), this.length % this.#perBlock];
      const taken = rest.subarray(0, (this.#perBlock - filled) * this.#size);
      const whole = filled > 0 ? Buffer.concat([this.#blocks.get(this.#kind, number), taken]) : taken;
      this.#blocks.put(this.#kind, number, whole);
      this.length += taken.length / this.#size;
      rest = rest.subarray(taken.length);
    }
  }

  /** Overwrites these records with zeros. */
  erase(indices: Iterable<number>): void {
    if (this.#size === 0) return;
    this.#recent = undefined;
    for (const [number, members] of groupBy(indices, (index) => Math.floor(index / this.#perBlock))) {
      const bytes = this.#blocks.get(this.#kind, number);
      for (const index of members) {
        const start = (index % this.#perBlock) * this.#size;
        bytes.fill(0, start, start + this.#size);
      }
      this.#blocks.put(this.#kind, number, bytes);
    }
  }
}
