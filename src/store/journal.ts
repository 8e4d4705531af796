// The journal names the documents that the latest writes have changed, so that an open index need not read the metadata of all
// documents again after each. It is pairs of uint32: the digest of the documents before a change, and the key that changed.
import type { BlockStore } from "./blocks.js";

const MOST_CHANGES = 500;

/** The changes of one write, and the digest that they lead to. */
export class Journal {
  digest: number;
  #pairs: number[] = [];

  constructor(digest: number) {
    this.digest = digest;
  }

  note(key: number, ...checksums: number[]): void {
    if (this.#pairs.push(this.digest, key) > 4 * MOST_CHANGES)
      this.#pairs = this.#pairs.slice(-2 * MOST_CHANGES);
    for (const checksum of checksums) this.digest = (Math.imul(this.digest, 31) + checksum) >>> 0;
  }

  save(blocks: BlockStore, hasEarlier: boolean): void {
    const pairs = [...(hasEarlier ? storedPairs(blocks) : []), ...this.#pairs];
    blocks.put("journal", 0, new Uint32Array(pairs.slice(-2 * MOST_CHANGES)));
  }
}

function storedPairs(blocks: BlockStore): Uint32Array {
  return new Uint32Array(Uint8Array.from(blocks.get("journal", 0)).buffer);
}

/** Undefined if the journal does not reach back to that digest. */
export function keysChangedSince(blocks: BlockStore, digest: number): number[] | undefined {
  const pairs = storedPairs(blocks);
  const start = pairs.findIndex((value, at) => at % 2 === 0 && value === digest);
  return start < 0 ? undefined : [...new Set(pairs.subarray(start).filter((_, at) => at % 2 === 1))];
}
