// Scrubbing erases the last traces of deleted text from the database file. With secure_delete, SQLite zeroes
// a row that it deletes. But when it moves rows between b-tree pages, it leaves copies in the unallocated
// space in the middle of those pages, and the copies outlive the rows. Scrubbing zeroes that space after
// every write, at a cost proportional to the size of the write. The page and log layouts are from
// https://www.sqlite.org/fileformat.html.
import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import type { Connection } from "./connection.js";

/** The size in bytes of a b-tree page's header, indexed by the page type, which is the page's first byte. */
const HEADER_BYTES: Readonly<Record<number, number | undefined>> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/**
 * The maximum number of pages in an index. Overflow pages and freelist trunk pages start with a big-endian
 * page number. Up to this limit its first byte is 0 or 1, which is no b-tree page type, so `scrub` skips
 * them.
 */
export const MAX_PAGES = 2 ** 25 - 1;
/** The file offset of SQLite's lock-byte page, which is reserved for locking and contains no data. */
const LOCK_OFFSET = 2 ** 30;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

function pragma({ db }: Connection, name: string): number {
  return db.pragma(name, { simple: true }) as number;
}

/** Returns the numbers of the database pages that have a frame in the write-ahead log. */
export function loggedPages(connection: Connection): number[] {
  const frame = FRAME_HEADER_BYTES + pragma(connection, "page_size");
  const log = openSync(`${connection.file}-wal`, "r");
  const number = Buffer.alloc(4);
  const pages = new Set<number>();
  try {
    for (let at = LOG_HEADER_BYTES; readSync(log, number, 0, 4, at) === 4; at += frame)
      pages.add(number.readUInt32BE(0));
  } finally {
    closeSync(log);
  }
  return [...pages];
}

/**
 * Zeroes the unallocated space in the middle of these b-tree pages, by writing to the file directly. The
 * connection must hold an exclusive lock, and its write-ahead log must be fully checkpointed.
 */
export function scrub(connection: Connection, descriptor: number, pages: readonly number[] | "all"): void {
  // Give up if auto_vacuum is on, which Latent never sets: its pointer-map pages can look like b-tree pages.
  if (pragma(connection, "auto_vacuum") !== 0) return;
  const size = pragma(connection, "page_size");
  const count = Math.floor(fstatSync(descriptor).size / size);
  const header = Buffer.alloc(8);
  const unallocated = Buffer.alloc(size);
  const zeros = Buffer.alloc(size);
  let written = false;
  for (const page of pages === "all" ? Array.from({ length: count }, (_, i) => i + 1) : pages) {
    const offset = (page - 1) * size;
    // Page 1 is skipped because it contains only the schema, and the lock-byte page because it has no data.
    if (page < 2 || page > count || offset === LOCK_OFFSET) continue;
    readSync(descriptor, header, 0, header.length, offset);
    // The unallocated space lies between the cell pointer array, which follows the page header, and the
    // b-tree cells, which fill the page from its end.
    const start = (HEADER_BYTES[header[0]] ?? size) + 2 * header.readUInt16BE(3);
    const length = Math.min(header.readUInt16BE(5), size) - start;
    if (length <= 0) continue;
    readSync(descriptor, unallocated, 0, length, offset + start);
    if (unallocated.compare(zeros, 0, length, 0, length) === 0) continue;
    writeSync(descriptor, zeros, 0, length, offset + start);
    written = true;
  }
  if (written) fdatasyncSync(descriptor);
}
