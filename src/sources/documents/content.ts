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
  /** Only for an HTML page that is read as an article. */
  links?: PageLinks;
}

export interface PageLinks {
  /** The address that the page gives as its own. */
  readonly canonical: string | undefined;
  /** The links in its article, each with the start and end of its words in the text. */
  readonly outgoing: readonly { readonly href: string; readonly start: number; readonly end: number }[];
}

/** What a format's reader finds. */
export type Extracted = Pick<FileContent, "text"> & Partial<FileContent>;
