// The matrix and the model are stored as numbered, checksummed blobs, called blocks, in one SQLite table.
// docs/file-format.md describes each kind of block.
import { crc32 } from "node:zlib";
import { appendTo } from "../arrays.js";
import { markForTransfer } from "../transfer.js";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";
import { BoundedCache } from "./bounded-cache.js";

/** The kinds of block. A kind's position in this list is part of the stored key, so the order is fixed. */
const KINDS = [
  "state",
  "terms",
  "lookup",
  "weights",
  "postings",
  "counts",
  "owners",
  "lengths",
  "spans",
  "title-lengths",
  "lexicon",
  "boilerplate",
  "term-vectors",
  "code-heads",
  "code-tails",
  "code-rests",
  "posting-chunks",
  "chunk-directory",
  "term-counts",
  "topic-ratios",
  "word-vectors",
  "synonyms",
  "journal",
  "topic-assignments",
] as const;
export type BlockKind = (typeof KINDS)[number];

/** The number of keys reserved for each kind of block: key = kind × 2²⁶ + block number. */
const KEYS_PER_KIND = 2 ** 26;
/** The capacity of one cache of blocks, in bytes. */
const CACHE_BYTES = 2 ** 23;

function keyOf(kind: BlockKind, number: number): number {
  return KINDS.indexOf(kind) * KEYS_PER_KIND + number;
}

/** Computes a block's CRC-32, XOR its key, so that a block stored under the wrong key is detected as damage. */
function checksum(key: number, data: Uint8Array): number {
  return (crc32(data) ^ key) >>> 0;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** A store of blocks, which are blobs that are addressed by a kind and a number. */
export abstract class BlockStore {
  abstract get(kind: BlockKind, number: number): Buffer;
  protected abstract write(key: number, checksum: number, bytes: Uint8Array): void;

  put(kind: BlockKind, number: number, data: ArrayBufferView): void {
    const bytes = bytesOf(data);
    this.write(keyOf(kind, number), checksum(keyOf(kind, number), bytes), bytes);
  }

  cacheOf(kind: BlockKind): BoundedCache<Buffer> {
    return new BoundedCache(
      (number) => this.get(kind, number),
      ({ length }) => length / CACHE_BYTES,
    );
  }

  getJson<Value>(kind: BlockKind, number: number): Value {
    return JSON.parse(this.get(kind, number).toString()) as Value;
  }

  putJson(kind: BlockKind, number: number, value: unknown): void {
    this.put(kind, number, Buffer.from(JSON.stringify(value)));
  }
}

/**
 * A batch of blocks that is ready to be written. `bytes` contains their data end to end, and `blocks` lists
 * each block's key, checksum and end offset in `bytes`.
 */
export interface BlockBatch {
  readonly bytes: Uint8Array;
  readonly blocks: readonly (readonly [key: number, checksum: number, end: number])[];
}

const BATCH_BYTES = 2 ** 20;

/**
 * Collects the blocks of a new index in memory, on a thread that has no database connection. The data passed
 * to `put` is not copied, so it must not change until `take` has yielded it.
 */
export class BlockCollector extends BlockStore {
  readonly #pending: [key: number, checksum: number, bytes: Uint8Array][] = [];
  readonly #latest: Map<number, Buffer> = new Map();

  /**
   * Returns the last block of this kind that `take` has seen, whatever number is asked for. A build reads a
   * block only to append to it, so the earlier blocks are not retained.
   */
  get(kind: BlockKind): Buffer {
    return this.#latest.get(KINDS.indexOf(kind)) as Buffer;
  }

  protected write(key: number, checksum: number, bytes: Uint8Array): void {
    this.#pending.push([key, checksum, bytes]);
  }

  /** Removes the collected blocks, and yields them in batches that can be transferred to another thread. */
  *take(): Generator<BlockBatch> {
    const pending = this.#pending;
    for (const [kind, data] of new Map(
      pending.map(([key, , data]) => [Math.floor(key / KEYS_PER_KIND), data]),
    ))
      this.#latest.set(kind, Buffer.from(data));
    while (pending.length > 0) {
      let count = 0;
      let size = 0;
      while (count < pending.length && size < BATCH_BYTES) size += pending[count++][2].length;
      const bytes = Buffer.allocUnsafeSlow(size);
      let end = 0;
      const blocks = pending.splice(0, count).map(([key, checksum, data]) => {
        bytes.set(data, end);
        end += data.length;
        return [key, checksum, end] as const;
      });
      yield markForTransfer({ bytes, blocks }, [bytes]);
    }
  }
}

/** The blocks stored in a database. Reading a block that is missing or fails its checksum throws. */
export class Blocks extends BlockStore {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    super();
    this.#sql = sql;
  }

  /**
   * Returns a block's bytes. They start at offset 0 of their own buffer, and so are aligned for any typed
   * array.
   */
  get(kind: BlockKind, number: number): Buffer {
    const select = this.#sql.prepared("SELECT checksum, data FROM blocks WHERE key = ?");
    const found = select.raw().get(keyOf(kind, number)) as [number, Buffer] | undefined;
    if (found && Buffer.isBuffer(found[1]) && found[0] === checksum(keyOf(kind, number), found[1]))
      return found[1];
    throw damaged(
      this.#sql.path,
      `block ${number} of its ${kind} ${found ? "fails its checksum" : "is missing"}`,
    );
  }

  protected write(key: number, checksum: number, bytes: Uint8Array): void {
    this.#sql.prepared("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)").run(key, checksum, bytes);
  }

  writeBatch({ bytes, blocks }: BlockBatch): void {
    blocks.forEach(([key, checksum, end], i) =>
      this.write(key, checksum, bytes.subarray(blocks[i - 1]?.[2], end)),
    );
  }

  /**
   * Deletes every block that is derived from the documents. The user's word vectors and synonyms, the topic
   * assignments and the change journal remain.
   */
  clear(): void {
    this.#sql.prepared("DELETE FROM blocks WHERE key < ?").run(keyOf("word-vectors", 0));
  }

  removeAll(kind: BlockKind): void {
    this.#sql
      .prepared("DELETE FROM blocks WHERE key >= ? AND key < ?")
      .run(keyOf(kind, 0), keyOf(kind, KEYS_PER_KIND));
  }

  /** Replaces the blocks that are derived from the documents with copies of those in another index. */
  replaceWith(other: Blocks): void {
    this.clear();
    const select = other.#sql.prepared("SELECT * FROM blocks WHERE key < ?").raw();
    for (const row of select.iterate(keyOf("word-vectors", 0)))
      this.write(...(row as [number, number, Buffer]));
  }

  /** Reads every block to verify its checksum, and throws at the first damaged block. */
  verify(): void {
    const keys = this.#sql.prepared("SELECT key FROM blocks").pluck().all() as number[];
    for (const key of keys) this.get(KINDS[Math.floor(key / KEYS_PER_KIND)], key % KEYS_PER_KIND);
  }
}

/** Returns the bytes of the "state" block (an `IndexState` as JSON), which identify one version of an index. */
export function versionOf(sql: Sql): Buffer {
  return new Blocks(sql).get("state", 0);
}

export function groupBy(items: Iterable<number>, groupOf: (item: number) => number): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const item of items) {
    appendTo(groups, groupOf(item), item);
  }
  return groups;
}
