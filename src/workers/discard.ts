/**
 * Frees large arrays now, and leaves them empty. A thread that only waits for others runs no garbage collection,
 * so they would otherwise stay through the peak of a fit. What is transferred to a closed port is dropped.
 */
export function discard(arrays: readonly ArrayBufferView[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
}

/** Over 32 MiB, so that the C library maps a slab by itself. Pages that are never touched cost nothing. */
const SLAB_BYTES = 36 * 2 ** 20;

/** Keeps many arrays in a few large buffers. Only large buffers go back to the system when they are discarded. */
export class Arena {
  #slab: ArrayBuffer = new ArrayBuffer(0);
  #used: number = 0;

  /** Returns a copy. */
  keep<Values extends Uint32Array | Int32Array>(array: Values): Values {
    if (this.#used + array.byteLength > this.#slab.byteLength) {
      // A large buffer brings on a garbage collection, so a few small arrays get a small one.
      const size = this.#slab.byteLength === 0 ? 4 * array.byteLength : SLAB_BYTES;
      this.#slab = new ArrayBuffer(Math.max(size, array.byteLength));
      this.#used = 0;
    }
    const copy = new (
      array.constructor as new (buffer: ArrayBuffer, offset: number, length: number) => Values
    )(this.#slab, this.#used, array.length);
    copy.set(array);
    this.#used += array.byteLength;
    return copy;
  }
}
