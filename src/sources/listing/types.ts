export interface SourceFile {
  /** Real and absolute. */
  path: string;
  size: number;
  /** Changes when the file does. */
  stamp: string;
  kind: "document" | "records";
}

export interface Skipped {
  /** An absolute path. */
  source: string;
  reason: string;
}

export interface Listing {
  kind: "file" | "folder" | "glob";
  /** The real absolute path, or the glob made absolute: the same from any working directory. */
  key: string;
  /** The folder that the patterns of `exclude` start at, and whether they match an absolute path. */
  root: string;
  excludes: (path: string) => boolean;
  /** The folders that were looked into. */
  folders: string[];
  /** Sorted by path. */
  files: SourceFile[];
  /** Folders and files that could not be looked at, so that what they hold is unknown. */
  unreadable: Skipped[];
  /** Symbolic links, and documents in a format that cannot be read. */
  skipped: Skipped[];
  /** JSON files and tables met on a walk, which are indexed only when named. */
  dataFiles: number;
  /** Images, code and other files that are not documents. */
  otherFiles: number;
  /** Files and folders that `exclude` left out, and that git's rules did. */
  excluded: number;
  ignored: number;
}

import type { Stats } from "node:fs";
import { formatOf, isDataFormat } from "../formats.js";

export function sourceFile(path: string, { size, mtimeMs, ctimeMs }: Stats): SourceFile {
  const kind = isDataFormat(formatOf(path)) ? "records" : "document";
  return { path, size, stamp: `${size}:${mtimeMs}:${ctimeMs}`, kind };
}

/** The part of a stamp that a file keeps when it is moved. */
export function traitsOf(stamp: string): string {
  return stamp.split(":", 2).join(":");
}
