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
}
