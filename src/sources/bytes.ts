// Reads the bytes of files and of standard input, and turns failures into errors that say what to do.
import { closeSync, createReadStream, fstatSync, openSync, readFileSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { LatentError } from "../errors.js";
import { limits, megabytes, overLimit } from "./limits.js";
import { peek } from "./peek.js";

/** The path that stands for standard input. */
const STDIN = "-";

const CHUNK_BYTES = 2 ** 16;

/** The explanation and the advice that the user sees for each system error code. */
const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "it does not exist. Check the path",
  EACCES: "permission is denied. Check who may read it",
  EPERM: "permission is denied. Check who may read it",
  EISDIR: "it is a folder. Name a file",
};

/** Returns the name by which messages refer to a path: the path itself, or "standard input" for `-`. */
export function displayName(path: string): string {
  return path === STDIN ? "standard input" : path;
}

/** Converts the error of a file or gzip operation to a LatentError. A LatentError is returned unchanged. */
export function unreadable(path: string, error: unknown): LatentError {
  if (error instanceof LatentError) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  let cause: string;
  if (code.startsWith("Z_"))
    cause = `its gzip data is damaged or cut short (${message}). Fetch or pack it again`;
  else if (code === "ENOENT" && path.includes("\ufffd")) cause = "its name is not in UTF-8. Rename it";
  else cause = CAUSES[code] ?? message;
  return new LatentError(
    code.startsWith("Z_") ? "INVALID_INPUT" : "UNREADABLE",
    `Cannot read ${displayName(path)}: ${cause}.`,
    { cause: error },
  );
}

/**
 * Reads a whole file, and throws if it is larger than `limit` bytes. The calls are synchronous because that
 * is several times quicker on small files.
 */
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

/**
 * Streams the bytes of a file or of standard input, and decompresses them if they start with gzip's magic
 * number.
 */
export async function* byteChunks(path: string): AsyncGenerator<Buffer> {
  try {
    const stream: AsyncIterable<Buffer> =
      path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    const { head, all } = await peek(stream, 2);
    const [first, second] = Buffer.concat(head);
    yield* first === 0x1f && second === 0x8b ? gunzip(all, displayName(path)) : all;
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Decompresses a gzip stream, and throws if it expands past the limits that guard against gzip bombs. */
async function* gunzip(compressed: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const decompressor = createGunzip({ chunkSize: CHUNK_BYTES });
  // A failure anywhere in the pipeline destroys the gunzip stream, so the loop below throws the error and the
  // callback can ignore it.
  pipeline(Readable.from(compressed), decompressor, () => {});
  let decompressedBytes = 0;
  for await (const chunk of decompressor as AsyncIterable<Buffer>) {
    decompressedBytes += chunk.length;
    if (decompressedBytes > Math.max(limits.gzipBytes, limits.gzipRatio * decompressor.bytesWritten)) {
      const limit = `${limits.gzipRatio} times its size`;
      throw overLimit(`${name} unpacks to more than`, limit, "If you trust it, gunzip it first.");
    }
    yield chunk;
  }
}
