import { closeSync, createReadStream, fstatSync, openSync, readFileSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { LatentError } from "../errors.js";
import { limits, megabytes, overLimit } from "./limits.js";
import { peek } from "./peek.js";

/** The path that stands for standard input. */
const STDIN = "-";

const CHUNK_BYTES = 2 ** 16;

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "it does not exist. Check the path",
  EACCES: "permission is denied. Check who may read it",
  EPERM: "permission is denied. Check who may read it",
  EISDIR: "it is a folder. Name a file",
};

/** How messages refer to a path. */
export function nameOf(path: string): string {
  return path === STDIN ? "standard input" : path;
}

/** The error for a failed file operation. A LatentError passes through. */
export function unreadable(path: string, error: unknown): LatentError {
  if (error instanceof LatentError) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  const cause = code.startsWith("Z_")
    ? `its gzip data is damaged or cut short (${message}). Fetch or pack it again`
    : code === "ENOENT" && path.includes("\ufffd")
      ? "its name is not in UTF-8. Rename it"
      : (CAUSES[code] ?? message);
  return new LatentError(
    code.startsWith("Z_") ? "INVALID_INPUT" : "UNREADABLE",
    `Cannot read ${nameOf(path)}: ${cause}.`,
    { cause: error },
  );
}

/** A whole file of at most `limit` bytes. Synchronous calls are several times quicker on small files. */
export function readBytes(path: string, limit: number = limits.fileBytes): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    if (fstatSync(file).size > limit) {
      throw overLimit(`${path} is larger than`, megabytes(limit), "Split it into smaller files.");
    }
    return readFileSync(file);
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The bytes of a file or of standard input as they arrive, unpacked if they are gzip. */
export async function* byteChunks(path: string): AsyncGenerator<Buffer> {
  try {
    const stream: AsyncIterable<Buffer> =
      path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    const { head, all } = await peek(stream, 2);
    const [first, second] = Buffer.concat(head);
    yield* first === 0x1f && second === 0x8b ? gunzip(all, nameOf(path)) : all;
  } catch (error) {
    throw unreadable(path, error);
  }
}

async function* gunzip(packed: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const unpacker = createGunzip({ chunkSize: CHUNK_BYTES });
  // A failure anywhere in the pipeline destroys the unpacker, so the loop below throws it.
  pipeline(Readable.from(packed), unpacker, () => {});
  let unpacked = 0;
  for await (const chunk of unpacker as AsyncIterable<Buffer>) {
    unpacked += chunk.length;
    if (unpacked > Math.max(limits.gzipBytes, limits.gzipRatio * unpacker.bytesWritten)) {
      const limit = `${limits.gzipRatio} times its size`;
      throw overLimit(`${name} unpacks to more than`, limit, "If you trust it, gunzip it first.");
    }
    yield chunk;
  }
}
