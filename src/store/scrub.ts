// With secure_delete, SQLite zeroes a row that it deletes. But when it moves rows between pages, it leaves copies of
// them in the unused middle of those pages, which outlive the rows. Scrubbing zeroes that middle after every write,
// at a cost that follows the size of the write. The layouts are from https://www.sqlite.org/fileformat.html.
import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import type { Connection } from "./connection.js";

/** The size of a b-tree page's header, by the page's first byte. */
const HEADER_BYTES: Readonly<Record<number, number | undefined>> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** Any other page starts with a page number. Up to this one, its first byte is never that of a b-tree page. */
export const MOST_PAGES = 2 ** 25 - 1;
/** SQLite keeps its locks on the page at this offset, and no data. */
const LOCK_OFFSET = 2 ** 30;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

function pragma({ db }: Connection, name: string): number {
  return db.pragma(name, { simple: true }) as number;
}

/** The numbers of the pages that the write-ahead log holds. */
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

/** Zeroes the unused middle of these pages. The connection must have the file to itself, and its log must be empty. */
export function scrub(connection: Connection, descriptor: number, pages: readonly number[] | "all"): void {
  // Latent never turns this on. It adds a kind of page that could be taken for a b-tree's.
  if (pragma(connection, "auto_vacuum") !== 0) return;
  const size = pragma(connection, "page_size");
  const count = Math.floor(fstatSync(descriptor).size / size);
  const header = Buffer.alloc(8);
  const middle = Buffer.alloc(size);
  const zeros = Buffer.alloc(size);
  let written = false;
  for (const page of pages === "all" ? Array.from({ length: count }, (_, i) => i + 1) : pages) {
    const offset = (page - 1) * size;
    // The first page holds only the schema.
    if (page < 2 || page > count || offset === LOCK_OFFSET) continue;
    readSync(descriptor, header, 0, header.length, offset);
    // The pointers to the cells follow the header, and the cells fill the page from its end.
    const start = (HEADER_BYTES[header[0]] ?? size) + 2 * header.readUInt16BE(3);
    const length = Math.min(header.readUInt16BE(5), size) - start;
    if (length <= 0) continue;
    readSync(descriptor, middle, 0, length, offset + start);
    if (middle.compare(zeros, 0, length, 0, length) === 0) continue;
    writeSync(descriptor, zeros, 0, length, offset + start);
    written = true;
  }
  if (written) fdatasyncSync(descriptor);
}
