import { crc32 } from "node:zlib";
import type { Sql } from "./connection.js";
import { damaged } from "./failures.js";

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
  "word-vectors",
  "synonyms",
] as const;
export type BlockKind = (typeof KINDS)[number];

const PER_KIND = 2 ** 26;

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

/** Numbered blobs of each kind. One that is missing or fails its checksum is never handed out. */
export class Blocks {
  readonly #sql: Sql;

  constructor(sql: Sql) {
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

  put(kind: BlockKind, number: number, data: ArrayBufferView): void {
    const bytes = bytesOf(data);
    this.#sql
      .prepared("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)")
      .run(keyOf(kind, number), checksum(keyOf(kind, number), bytes), bytes);
  }

  getJson<Value>(kind: BlockKind, number: number): Value {
    return JSON.parse(this.get(kind, number).toString()) as Value;
  }

  putJson(kind: BlockKind, number: number, value: unknown): void {
    this.put(kind, number, Buffer.from(JSON.stringify(value)));
  }

  /** Removes all that was worked out from the documents. The user's word vectors and synonyms stay. */
  clear(): void {
    this.#sql.prepared("DELETE FROM blocks WHERE key < ?").run(keyOf("word-vectors", 0));
  }

  /** Reads every block, which throws at the first damaged one. */
  verify(): void {
    const keys = this.#sql.prepared("SELECT key FROM blocks").pluck().all() as number[];
    for (const key of keys) this.get(KINDS[Math.floor(key / PER_KIND)], key % PER_KIND);
  }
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
