import { LatentError, limitExceeded } from "../../errors.js";
import { mention } from "../../mentions.js";
import { host } from "./host.js";
import { type Address, instantiate, type Kernels } from "./signatures.js";

/** The size of a cache line in bytes, and of one row of a panel (a block of 16 float32 or 8 float64 columns). */
export const LINE = 64;
/** The maximum size of a heap in bytes, a little under the 4 GiB that WebAssembly can address. */
export const HEAP_LIMIT = 2 ** 32 - 2 ** 22;
const PAGE = 2 ** 16;
/** Extra bytes that every heap gets, to cover the alignment padding of its arrays. */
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
    throw limitExceeded(
      "WebAssembly was refused its memory. Raise the limit on address space (ulimit -v), or run Node with --disable-wasm-trap-handler, without which each memory reserves 10 GB of it.",
      { cause },
    );
  }
}

/**
 * A WebAssembly memory with a bump allocator, and an instance of the kernels that work on that memory. The
 * size is fixed, so typed array views are never detached. Pages that are never touched cost no physical
 * memory.
 */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly kernels: Kernels;
  readonly #buffer: ArrayBufferLike;
  /** The next free address. The first cache line is never allocated, because address 0 means `NONE`. */
  #top: number = LINE;
  /** The high-water mark at the last `clear`. Memory above it was never allocated before, so it is still zero. */
  #highWater: number = 0;

  /** Creates a heap of `bytes` bytes, plus `spare` more if the total fits in one WebAssembly memory. */
  constructor(bytes: number, spare: number = 0) {
    if (bytes > HEAP_LIMIT) {
      throw limitExceeded(`The job needs a block of over 4 GiB. Lower ${mention("dimensions")}.`);
    }
    this.memory = createMemory(Math.ceil((bytes + (bytes + spare > HEAP_LIMIT ? 0 : spare) + SLACK) / PAGE));
    this.#buffer = this.memory.buffer;
    this.kernels = instantiate(host().kernels(), this.memory);
  }

  /**
   * Returns the address of entry `index` of an array. Throws if the array is not in this heap, or is too
   * short.
   */
  at(array: ArrayBufferView & { readonly BYTES_PER_ELEMENT: number }, index: number = 0): Address {
    const offset = index * array.BYTES_PER_ELEMENT;
    if (array.buffer === this.#buffer && offset >= 0 && offset <= array.byteLength)
      return (array.byteOffset + offset) as Address;
    throw new LatentError("INTERNAL", "A kernel was to be given an address outside its array or its heap.");
  }

  hasRoom(bytes: number): boolean {
    return this.#top + bytes + SLACK / 2 <= this.#buffer.byteLength;
  }

  /**
   * Returns an address at which a kernel can read `array`. An array that is in this heap, and is at least as
   * long as `staging`, is read in place. Any other is copied into `staging`, which must be in this heap.
   */
  inputAddress(array: Floats, staging: Floats): Address {
    if (array.buffer === this.#buffer && array.length >= staging.length) return this.at(array);
    staging.set(array.subarray(0, staging.length));
    return this.at(staging);
  }

  /**
   * Calls `job` with an address at which a kernel can write `array`. Unless the array is in this heap and at
   * least as long as `staging`, the job writes to `staging`, which is then copied into the array.
   */
  withOutputAddress(array: Floats, staging: Floats, job: (address: Address) => void): void {
    if (array.buffer === this.#buffer && array.length >= staging.length) return job(this.at(array));
    job(this.at(staging));
    array.set(staging);
  }

  /** Allocates `bytes` uninitialised bytes, aligned to a cache line, and returns their address. */
  reserve(bytes: number): Address {
    const address = this.#top;
    const top = this.#top + roundUp(bytes, LINE);
    // A kernel may read whole SIMD vectors, up to one cache line past the end of an array.
    if (!(top + LINE <= this.#buffer.byteLength))
      throw new LatentError(
        "INTERNAL",
        `A heap of ${this.#buffer.byteLength} bytes has no room for ${bytes} more.`,
      );
    this.#top = top;
    return address as Address;
  }

  /** Allocates a zeroed typed array, aligned to a cache line. */
  allocate<Values>(type: ArrayType<Values>, length: number): Values {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const address = this.reserve(bytes);
    if (address < this.#highWater) new Uint8Array(this.#buffer, address, bytes).fill(0);
    return new type(this.#buffer, address, length);
  }

  /** Copies an array into the heap, and returns the address of the copy. */
  copyIn({ buffer, byteOffset, byteLength }: ArrayBufferView): Address {
    const address = this.reserve(byteLength);
    new Uint8Array(this.#buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  /** Frees every array that has been allocated in the heap. */
  clear(): void {
    this.#highWater = Math.max(this.#highWater, this.#top);
    this.#top = LINE;
  }
}

const SMALL_HEAP = 2 ** 23;
let idleSmallHeap: Heap | undefined;

/**
 * Runs a synchronous job with a temporary heap of at least `bytes` bytes. Small jobs reuse one shared heap,
 * because creating a WebAssembly memory would cost more than the job.
 */
export function withHeap<Result>(bytes: number, job: (heap: Heap) => Result): Result {
  if (bytes > SMALL_HEAP) return job(new Heap(bytes));
  const heap = idleSmallHeap ?? new Heap(SMALL_HEAP);
  idleSmallHeap = undefined;
  try {
    return job(heap);
  } finally {
    heap.clear();
    idleSmallHeap = heap;
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
