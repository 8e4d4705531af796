import type { Stats } from "node:fs";
import { formatOf, isDataFormat } from "../formats.js";
import type { SourceFile } from "./types.js";

export function sourceFile(path: string, { size, mtimeMs, ctimeMs }: Stats): SourceFile {
  const kind = isDataFormat(formatOf(path)) ? "records" : "document";
  return { path, size, stamp: `${size}:${mtimeMs}:${ctimeMs}`, kind };
}

/** The part of a stamp that a file keeps when it is moved. */
export function traitsOf(stamp: string): string {
  return stamp.split(":", 2).join(":");
}
