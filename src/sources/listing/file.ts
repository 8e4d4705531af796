import { type Stats, existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { formatOf, isDataFormat } from "../formats.js";
import type { SourceFile } from "./types.js";

export function sourceFile(path: string, { size, mtimeMs, ctimeMs }: Stats): SourceFile {
  const kind = isDataFormat(formatOf(path)) ? "records" : "document";
  return { path, size, stamp: `${size}:${mtimeMs}:${ctimeMs}`, kind };
}

/** The real paths of an index, which need not exist yet, and of the files SQLite keeps beside it. */
export function indexFiles(index: string | undefined): Set<string> {
  if (index === undefined) return new Set();
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
  const path = real(join(real(dirname(index)), basename(index)));
  return new Set(["", "-wal", "-shm", "-journal"].map((suffix) => path + suffix));
}
