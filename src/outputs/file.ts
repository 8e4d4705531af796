import { randomUUID } from "node:crypto";
import { constants, createWriteStream, type Stats } from "node:fs";
import { access, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { getSystemErrorMap } from "node:util";
import { LatentError } from "../errors.js";
import { realPath } from "../paths.js";

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const SQLITE_MAGIC = "SQLite format 3\0";

/**
 * Writes a file atomically, by writing a temporary file and renaming it, so `path` is either complete or
 * unchanged. Missing folders are created, a symbolic link is followed, and a replaced file keeps its mode.
 */
export async function writeChunks(path: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  const target = realPath(path);
  const temporary = join(dirname(target), `.latent-${randomUUID()}.tmp`);
  try {
    await mkdir(dirname(target), { recursive: true });
    const file = createWriteStream(temporary, { flags: "wx", mode: (await statIfExists(target))?.mode });
    await pipeline(Readable.from(chunks), file, { signal });
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    signal?.throwIfAborted();
    throw explainSystemError(path, error);
  }
}

/**
 * Checks output paths before any work starts. Throws UNWRITABLE if an output cannot be written, or is the
 * same file as an input (even through a link) or another output, or belongs to an SQLite database such as an
 * index.
 */
export async function guardOutputs(
  outputs: readonly (string | undefined)[],
  inputs: readonly (string | undefined)[] = [],
): Promise<void> {
  const read = new Set<string>();
  for (const path of inputs) if (path !== undefined) read.add(await identify(path));
  const written = new Set<string>();
  for (const path of outputs) {
    if (path === undefined) continue;
    const identity = await identify(path);
    if (read.has(identity)) throw unwritable(path, "it is an input of this command");
    if (written.has(identity)) throw unwritable(path, "two outputs would share it");
    written.add(identity);
    await checkReplaceable(path).catch((error: unknown) => {
      throw explainSystemError(path, error);
    });
  }
}

async function checkReplaceable(path: string): Promise<void> {
  const existing = await statIfExists(path);
  if (path === "" || /[\\/]$/.test(path) || (existing && !existing.isFile())) {
    throw unwritable(path, "it is not a regular file");
  }
  if (existing) await access(path, constants.W_OK);
  for (const database of new Set([path, path.replace(/-(wal|shm|journal)$/, "")])) {
    if (await isSqlite(database)) throw unwritable(path, "it belongs to an index or another SQLite database");
  }
  let folder = dirname(realPath(path));
  while (!(await statIfExists(folder)) && folder !== dirname(folder)) folder = dirname(folder);
  if (!(await stat(folder)).isDirectory()) throw unwritable(path, `${folder} is not a folder`);
  await access(folder, constants.W_OK);
}

async function isSqlite(path: string): Promise<boolean> {
  if (!(await statIfExists(path))?.isFile()) return false;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(SQLITE_MAGIC.length)).finally(() => file.close());
  return buffer.toString("latin1") === SQLITE_MAGIC;
}

function statIfExists(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/**
 * Returns a key that is equal for any two paths to one file: its device and inode, or its real path if it is
 * missing.
 */
function identify(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => realPath(path),
  );
}

function unwritable(path: string, reason: string, cause?: unknown): LatentError {
  return new LatentError("UNWRITABLE", `Cannot write ${path}: ${reason}. Choose another path.`, { cause });
}

/** Converts a system error to an UNWRITABLE LatentError, and returns any other error unchanged. */
function explainSystemError(path: string, error: unknown): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason === undefined ? error : unwritable(path, reason, error);
}
