import type { Stats } from "node:fs";
import { formatOf, isDataFormat } from "../formats.js";

export interface SourceFile {
  /** The file's absolute path, with symbolic links resolved. */
  path: string;
  size: number;
  /** The file's size, modification time and change time, as a string that differs whenever the file changes. */
  stamp: string;
  kind: "document" | "records";
}

/** A file or a folder that was not indexed, with the reason. */
export interface Skipped {
  /** The absolute path of the file or folder. */
  source: string;
  /** A message for the user that says why it was skipped. */
  reason: string;
}

/** The files that one input (a file, a folder or a glob) names, and an account of those that were left out. */
export interface Listing {
  kind: "file" | "folder" | "glob";
  /** The input's real absolute path, or its glob made absolute. It is the same from any working directory. */
  key: string;
  /** The folder to which the `exclude` patterns are relative. */
  root: string;
  /** Returns true if an absolute path matches the `exclude` patterns. */
  excludes: (path: string) => boolean;
  /** The folders whose entries were read. */
  folders: string[];
  /** The files to index, sorted by path. */
  files: SourceFile[];
  /** The folders and files that could not be examined, so that their content is unknown. */
  unreadable: Skipped[];
  /** The files that were skipped with a reason, such as symbolic links and documents in an unsupported format. */
  skipped: Skipped[];
  /**
   * The number of data files, such as JSON and tables, that were left out. They are indexed only if the input
   * gives their name or extension.
   */
  dataFiles: number;
  /** The number of images, source code files and other files that are not documents. */
  otherFiles: number;
  /** The number of files and folders that the `exclude` patterns left out. */
  excluded: number;
  /** The number of files and folders that git's ignore rules left out. */
  ignored: number;
}

export function sourceFile(path: string, { size, mtimeMs, ctimeMs }: Stats): SourceFile {
  const kind = isDataFormat(formatOf(path)) ? "records" : "document";
  return { path, size, stamp: `${size}:${mtimeMs}:${ctimeMs}`, kind };
}

/** Returns the part of a `SourceFile.stamp` that survives a move: the size and the modification time. */
export function sizeAndMtimeOf(stamp: string): string {
  return stamp.split(":", 2).join(":");
}
