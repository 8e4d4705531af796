import { LatentError, pastLimit } from "../../errors.js";
import { mention } from "../../mentions.js";
import { host } from "./host.js";
import { type Address, instantiate, type Kernels } from "./signatures.js";

/** Bytes in a cache line, which is one row of a panel. */
export const LINE = 64;
/** The most that one heap can hold: WebAssembly addresses 4 GiB. */
export const HEAP_LIMIT = 2 ** 32 - 2 ** 22;
const PAGE = 2 ** 16;
/** Room for the alignment of a heap's arrays. */
const SLACK = 2 ** 20;

type Floats = Float32Array | Float64Array;

export interface ArrayType<Values> {
  new (buffer: ArrayBufferLike, offset: number, length: number): Values;
  readonly BYTES_PER_ELEMENT: number;
}

function createMemory(pages: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: host().sharesMemory });
  } catch (cause) {
    throw pastLimit(
      "WebAssembly was refused its memory. Raise the limit on address space (ulimit -v), or run Node with --disable-wasm-trap-handler, without which each memory reserves 10 GB of it.",
      { cause },
    );
  }
}

/**
 * One WebAssembly memory with the kernels that work on it.
 * The size is fixed, so views never go stale; pages that are never touched cost nothing.
 */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly kernels: Kernels;
  readonly #buffer: ArrayBufferLike;
  /** The first line is never handed out, since its address means `NONE`. */
  #top: number = LINE;
  /** Memory from here on has never been handed out, so it is still zero. */
  #used: number = 0;

  /** It gets `spare` bytes more, if one memory can have so many. */
  constructor(bytes: number, spare: number = 0) {
    if (bytes > HEAP_LIMIT) {
      throw pastLimit(`The job needs a block of over 4 GiB. Lower ${mention("dimensions")}.`);
    }
    this.memory = createMemory(Math.ceil((bytes + (bytes + spare > HEAP_LIMIT ? 0 : spare) + SLACK) / PAGE));
    this.#buffer = this.memory.buffer;
    this.kernels = instantiate(host().kernels(), this.memory);
  }

  /** The address of an array of this heap, or of one of its entries. */
  at(array: ArrayBufferView & { readonly BYTES_PER_ELEMENT: number }, index: number = 0): Address {
    const offset = index * array.BYTES_PER_ELEMENT;
    if (array.buffer === this.#buffer && offset >= 0 && offset <= array.byteLength)
      return (array.byteOffset + offset) as Address;
    throw new LatentError("INTERNAL", "A kernel was to be given an address outside its array or its heap.");
  }

  hasRoom(bytes: number): boolean {
    return this.#top + bytes + SLACK / 2 <= this.#buffer.byteLength;
  }

  /** Where a kernel can read an array: in its place if that is in this heap, and else in `room`, which is filled from it. */
  reading(array: Floats, room: Floats): Address {
    if (array.buffer === this.#buffer && array.length >= room.length) return this.at(array);
    room.set(array.subarray(0, room.length));
    return this.at(room);
  }

  /** Has a job write an array, in the same way. */
  writing(array: Floats, room: Floats, job: (address: Address) => void): void {
    if (array.buffer === this.#buffer && array.length >= room.length) return job(this.at(array));
    job(this.at(room));
    array.set(room);
  }

  /** The address of `bytes` bytes that start on a cache line. They may hold anything. */
  reserve(bytes: number): Address {
    const address = this.#top;
    const top = this.#top + roundUp(bytes, LINE);
    // A kernel may read whole vectors, up to a line past the end of an array.
    if (!(top + LINE <= this.#buffer.byteLength))
      throw new LatentError(
        "INTERNAL",
        `A heap of ${this.#buffer.byteLength} bytes has no room for ${bytes} more.`,
      );
    this.#top = top;
    return address as Address;
  }

  /** A zeroed array that starts on a cache line. */
  allocate<Values>(type: ArrayType<Values>, length: number): Values {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const address = this.reserve(bytes);
    if (address < this.#used) new Uint8Array(this.#buffer, address, bytes).fill(0);
    return new type(this.#buffer, address, length);
  }

  /** The address of a copy of an array. */
  copyIn({ buffer, byteOffset, byteLength }: ArrayBufferView): Address {
    const address = this.reserve(byteLength);
    new Uint8Array(this.#buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  /** Frees every array. */
  clear(): void {
    this.#used = Math.max(this.#used, this.#top);
    this.#top = LINE;
  }
}

const SMALL_HEAP = 2 ** 23;
let small: Heap | undefined;

/** Lends a heap for a synchronous job. Small jobs share one, since a new memory costs more than they do. */
export function withHeap<Result>(bytes: number, job: (heap: Heap) => Result): Result {
  if (bytes > SMALL_HEAP) return job(new Heap(bytes));
  const heap = small ?? new Heap(SMALL_HEAP);
  small = undefined;
  try {
    return job(heap);
  } finally {
    heap.clear();
    small = heap;
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
