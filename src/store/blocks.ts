import { crc32 } from "node:zlib";
import type { Statement } from "better-sqlite3";
import type { Connection } from "./connection.js";
import { damaged } from "./failures.js";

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
  "term-vectors",
  "row-vectors",
  "code-heads",
  "code-tails",
] as const;
export type BlockKind = (typeof KINDS)[number];

/** The checksum covers a block's name too, so a block found under the wrong name counts as damage. */
function checksum(kind: BlockKind, number: number, data: Uint8Array): number {
  return (crc32(data) ^ (16 * number + KINDS.indexOf(kind))) >>> 0;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Numbered blobs of each kind. One that is missing or fails its checksum is never handed out. */
export class Blocks {
  readonly #db: Connection;
  readonly #path: string;
  readonly #get: Statement<[string, number], [number, Buffer]>;
  #put: Statement<[string, number, number, Buffer]> | undefined;

  constructor(db: Connection, path: string) {
    this.#db = db;
    this.#path = path;
    this.#get = db
      .prepare<[string, number], [number, Buffer]>(
        "SELECT checksum, data FROM blocks WHERE kind = ? AND number = ?",
      )
      .raw();
  }

  /** The block's bytes, in a buffer of their own, so that any typed array can view them. */
  get(kind: BlockKind, number: number): Buffer {
    const found = this.#get.get(kind, number);
    if (found && Buffer.isBuffer(found[1]) && found[0] === checksum(kind, number, found[1])) return found[1];
    throw damaged(
      this.#path,
      `block ${number} of its ${kind} ${found ? "fails its checksum" : "is missing"}`,
    );
  }

  put(kind: BlockKind, number: number, data: ArrayBufferView): void {
    const bytes = bytesOf(data);
    this.#put ??= this.#db.prepare("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)");
    this.#put.run(kind, number, checksum(kind, number, bytes), bytes);
  }

  getJson<Value>(kind: BlockKind, number: number): Value {
    return JSON.parse(this.get(kind, number).toString()) as Value;
  }

  putJson(kind: BlockKind, number: number, value: unknown): void {
    this.put(kind, number, Buffer.from(JSON.stringify(value)));
  }

  clear(): void {
    this.#db.exec("DELETE FROM blocks");
  }

  /** Reads every block, which throws at the first damaged one. */
  verify(): void {
    const names = this.#db.prepare<[], [BlockKind, number]>("SELECT kind, number FROM blocks").raw().all();
    for (const [kind, number] of names) this.get(kind, number);
  }
}
