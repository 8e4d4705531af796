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
 * Writes a temporary file and renames it, so that `path` is either whole or as it was.
 * Missing folders are created, a symbolic link is written through, and a replaced file keeps its mode.
 */
export async function writeChunks(path: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  const target = realPath(path);
  const temporary = join(dirname(target), `.latent-${randomUUID()}.tmp`);
  try {
    await mkdir(dirname(target), { recursive: true });
    const file = createWriteStream(temporary, { flags: "wx", mode: (await found(target))?.mode });
    await pipeline(Readable.from(chunks), file, { signal });
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    signal?.throwIfAborted();
    throw explained(path, error);
  }
}

/**
 * Run before the work starts. Refuses an output file that cannot be written, or that is an input
 * (also through a link), another output or an SQLite database such as an index.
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
      throw explained(path, error);
    });
  }
}

async function checkReplaceable(path: string): Promise<void> {
  const existing = await found(path);
  if (path === "" || /[\\/]$/.test(path) || (existing && !existing.isFile())) {
    throw unwritable(path, "it is not a regular file");
  }
  if (existing) await access(path, constants.W_OK);
  for (const database of new Set([path, path.replace(/-(wal|shm|journal)$/, "")])) {
    if (await isSqlite(database)) throw unwritable(path, "it belongs to an index or another SQLite database");
  }
  let folder = dirname(realPath(path));
  while (!(await found(folder)) && folder !== dirname(folder)) folder = dirname(folder);
  if (!(await stat(folder)).isDirectory()) throw unwritable(path, `${folder} is not a folder`);
  await access(folder, constants.W_OK);
}

async function isSqlite(path: string): Promise<boolean> {
  if (!(await found(path))?.isFile()) return false;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(SQLITE_MAGIC.length)).finally(() => file.close());
  return buffer.toString("latin1") === SQLITE_MAGIC;
}

function found(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/** Equal for two names of one file. */
function identify(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => realPath(path),
  );
}

function unwritable(path: string, reason: string, cause?: unknown): LatentError {
  return new LatentError("UNWRITABLE", `Cannot write ${path}: ${reason}. Choose another path.`, { cause });
}

/** A system error as a LatentError; any other error as it is. */
function explained(path: string, error: unknown): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason === undefined ? error : unwritable(path, reason, error);
}
