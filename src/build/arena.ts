import { discard } from "../workers/discard.js";

/** Over 32 MiB, so that the C library maps a slab by itself. Pages that are never touched cost nothing. */
const SLAB = 9 * 2 ** 20;

/** Keeps many arrays in a few large ones. Only large ones go back to the system when they are freed. */
export class Arena {
  #free: Uint32Array = new Uint32Array(0);

  allocate(length: number): Uint32Array {
    if (this.#free.length < length) this.#free = new Uint32Array(Math.max(SLAB, length));
    const array = this.#free.subarray(0, length);
    this.#free = this.#free.subarray(length);
    return array;
  }

  /** Returns copies, and frees the arrays. */
  keep(arrays: readonly Uint32Array[]): Uint32Array[] {
    const copies = arrays.map(({ length }) => this.allocate(length));
    copies.forEach((copy, i) => copy.set(arrays[i]));
    discard(arrays);
    return copies;
  }
}
