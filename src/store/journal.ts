// The change journal lists the documents that recent writes have changed, so that an open index need not
// reread the metadata of every document after each write. It is unrelated to SQLite's rollback journal. Each
// entry is a pair of uint32: the digest (a running hash) of the documents before a change, and the key of the
// changed document.
import type { BlockStore } from "./blocks.js";

const MAX_CHANGES = 500;

/** Records which documents one write changes, and maintains the digest, a running hash of all changes. */
export class Journal {
  digest: number;
  #pairs: number[] = [];

  constructor(digest: number) {
    this.digest = digest;
  }

  /** Records a change to the document `key`, and mixes `checksums` into the running hash `digest`. */
  note(key: number, ...checksums: number[]): void {
    this.#pairs.push(this.digest, key);
    if (this.#pairs.length > 4 * MAX_CHANGES) this.#pairs = this.#pairs.slice(-2 * MAX_CHANGES);
    for (const checksum of checksums) this.digest = (Math.imul(this.digest, 31) + checksum) >>> 0;
  }

  /**
   * Writes the latest changes to the journal block. `hasEarlier` is true if a stored journal is to be
   * continued.
   */
  save(blocks: BlockStore, hasEarlier: boolean): void {
    const pairs = [...(hasEarlier ? storedPairs(blocks) : []), ...this.#pairs];
    blocks.put("journal", 0, new Uint32Array(pairs.slice(-2 * MAX_CHANGES)));
  }
}

function storedPairs(blocks: BlockStore): Uint32Array {
  return new Uint32Array(Uint8Array.from(blocks.get("journal", 0)).buffer);
}

/**
 * Returns the keys of the documents that have changed since the running hash of the documents was `digest`,
 * or undefined if the change journal does not reach back that far.
 */
export function keysChangedSince(blocks: BlockStore, digest: number): number[] | undefined {
  const pairs = storedPairs(blocks);
  const start = pairs.findIndex((value, at) => at % 2 === 0 && value === digest);
  return start < 0 ? undefined : [...new Set(pairs.subarray(start).filter((_, at) => at % 2 === 1))];
}
