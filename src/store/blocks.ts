import { crc32 } from "node:zlib";
import { moving } from "../moving.js";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";
import { Recent } from "./recent.js";

/** In the order of their keys. */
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

const PER_KIND = 2 ** 26;
const RECENT_BYTES = 2 ** 23;

function keyOf(kind: BlockKind, number: number): number {
  return KINDS.indexOf(kind) * PER_KIND + number;
}

/** The checksum covers a block's key too, so a block found under the wrong key counts as damage. */
function checksum(key: number, data: Uint8Array): number {
  return (crc32(data) ^ key) >>> 0;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Numbered blobs of each kind. */
export abstract class BlockStore {
  abstract get(kind: BlockKind, number: number): Buffer;
  protected abstract write(key: number, checksum: number, bytes: Uint8Array): void;

  put(kind: BlockKind, number: number, data: ArrayBufferView): void {
    const bytes = bytesOf(data);
    this.write(keyOf(kind, number), checksum(keyOf(kind, number), bytes), bytes);
  }

  /** The blocks of one kind, of which those that have been read are kept, up to a total size. */
  recent(kind: BlockKind): Recent<Buffer> {
    return new Recent(
      (number) => this.get(kind, number),
      ({ length }) => length / RECENT_BYTES,
    );
  }

  getJson<Value>(kind: BlockKind, number: number): Value {
    return JSON.parse(this.get(kind, number).toString()) as Value;
  }

  putJson(kind: BlockKind, number: number, value: unknown): void {
    this.put(kind, number, Buffer.from(JSON.stringify(value)));
  }
}

/** Blocks that are ready to be written: their bytes one after another, and the key, the checksum and the end of each. */
export interface BlockBatch {
  readonly bytes: Uint8Array;
  readonly blocks: readonly (readonly [key: number, checksum: number, end: number])[];
}

const BATCH_BYTES = 2 ** 20;

/** Collects the blocks of a new index on a thread that has no database. What is put must not change until it is taken. */
export class BlockCollector extends BlockStore {
  readonly #pending: [key: number, checksum: number, bytes: Uint8Array][] = [];
  readonly #latest: Map<number, Buffer> = new Map();

  /** Only the latest block of a kind that has been taken can be read, which is all that appending needs. */
  get(kind: BlockKind): Buffer {
    return this.#latest.get(KINDS.indexOf(kind)) as Buffer;
  }

  protected write(key: number, checksum: number, bytes: Uint8Array): void {
    this.#pending.push([key, checksum, bytes]);
  }

  *take(): Generator<BlockBatch> {
    const pending = this.#pending;
    for (const [kind, data] of new Map(pending.map(([key, , data]) => [Math.floor(key / PER_KIND), data])))
      this.#latest.set(kind, Buffer.from(data));
    while (pending.length > 0) {
      let count = 0;
      let size = 0;
      while (count < pending.length && size < BATCH_BYTES) size += pending[count++][2].length;
      const bytes = Buffer.allocUnsafeSlow(size);
      let end = 0;
      const blocks = pending.splice(0, count).map(([key, checksum, data]) => {
        bytes.set(data, end);
        return [key, checksum, (end += data.length)] as const;
      });
      yield moving({ bytes, blocks }, [bytes]);
    }
  }
}

/** The blocks in a database. One that is missing or fails its checksum is never handed out. */
export class Blocks extends BlockStore {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    super();
    this.#sql = sql;
  }

  /** The block's bytes, in a buffer of their own, so that any typed array can view them. */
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

  /** Removes all that was worked out from the documents. The user's word vectors, synonyms and topics stay, and so does the journal. */
  clear(): void {
    this.#sql.prepared("DELETE FROM blocks WHERE key < ?").run(keyOf("word-vectors", 0));
  }

  removeAll(kind: BlockKind): void {
    this.#sql
      .prepared("DELETE FROM blocks WHERE key >= ? AND key < ?")
      .run(keyOf(kind, 0), keyOf(kind, PER_KIND));
  }

  /** Takes the blocks that `clear` removes from another index. */
  replaceWith(other: Blocks): void {
    this.clear();
    const select = other.#sql.prepared("SELECT * FROM blocks WHERE key < ?").raw();
    for (const row of select.iterate(keyOf("word-vectors", 0)))
      this.write(...(row as [number, number, Buffer]));
  }

  /** Reads every block, which throws at the first damaged one. */
  verify(): void {
    const keys = this.#sql.prepared("SELECT key FROM blocks").pluck().all() as number[];
    for (const key of keys) this.get(KINDS[Math.floor(key / PER_KIND)], key % PER_KIND);
  }
}

/** What tells one version of an index from any other. */
export function versionOf(sql: Sql): Buffer {
  return new Blocks(sql).get("state", 0);
}

export function groupBy(items: Iterable<number>, groupOf: (item: number) => number): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const item of items) {
    const members = groups.get(groupOf(item));
    if (members) members.push(item);
    else groups.set(groupOf(item), [item]);
  }
  return groups;
}
