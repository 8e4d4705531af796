import { discard } from "../workers/discard.js";

/** Over 32 MiB, so that the C library maps a slab by itself. Pages that are never touched cost nothing. */
const SLAB = 9 * 2 ** 20;

/** Keeps many arrays in a few large ones. Only large ones go back to the system when they are freed. */
export class Arena {
  #free: Uint32Array = new Uint32Array(0);

  /** Returns copies, and frees the arrays. */
  keep(arrays: readonly Uint32Array[]): Uint32Array[] {
    const copies = arrays.map((array) => {
      if (this.#free.length < array.length) this.#free = new Uint32Array(Math.max(SLAB, array.length));
      const copy = this.#free.subarray(0, array.length);
      copy.set(array);
      this.#free = this.#free.subarray(array.length);
      return copy;
    });
    discard(arrays);
    return copies;
  }
}
