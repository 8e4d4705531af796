/**
 * Frees the buffers of these arrays at once, by transferring them to a closed MessagePort, and leaves the
 * arrays empty. A thread that is only waiting for others runs no garbage collection, so the buffers would
 * otherwise stay allocated through the memory peak of a fit.
 */
export function discard(arrays: readonly ArrayBufferView[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
}

/**
 * The size of an arena's buffers. It is over 32 MiB so that the C allocator gives each its own memory
 * mapping. Pages that are never touched cost no physical memory.
 */
const SLAB_BYTES = 36 * 2 ** 20;

/**
 * An arena allocator that packs many arrays into a few large buffers, because only large buffers are returned
 * to the operating system when they are freed.
 */
export class Arena {
  #slab: ArrayBuffer = new ArrayBuffer(0);
  #used: number = 0;

  keep<Values extends Uint32Array | Int32Array>(array: Values): Values {
    if (this.#used + array.byteLength > this.#slab.byteLength) {
      // Allocating a large buffer triggers a garbage collection, so the first buffer is sized for only a few
      // arrays.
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
