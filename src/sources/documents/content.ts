import type { Outline } from "../../text/outline.js";

export interface FileContent {
  title: string;
  /** `\n` separates lines and `\f` a PDF's pages. Text and Markdown keep the file's line numbers. */
  text: string;
  /** Plain JSON data. */
  metadata: Record<string, unknown>;
  /** Whether a place in the text is named by its line or by its page. */
  locator: "line" | "page";
  outline: Outline;
  /** Absent if the file has none. */
  frontMatter?: "valid" | "malformed";
}

/** What a format's reader finds. */
export type Extracted = Pick<FileContent, "text"> & Partial<FileContent>;
