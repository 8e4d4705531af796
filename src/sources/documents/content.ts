import type { Outline } from "../../text/outline.js";

/** The title, text and metadata that are extracted from a document file. */
export interface FileContent {
  title: string;
  /**
   * The document's text. A line feed separates lines, and a form feed separates a PDF's pages or a
   * presentation's slides. Plain text and the markup formats keep the file's line numbers.
   */
  text: string;
  /** The document's metadata, as plain JSON data. */
  metadata: Record<string, unknown>;
  /** Whether a position in the text is reported by its line number or by its page number. */
  locator: "line" | "page";
  outline: Outline;
  /** Whether the file's front matter could be parsed. Absent if the file has no front matter. */
  frontMatter?: "valid" | "malformed";
  /** The page's links. Present only for an HTML page that is read with `asArticle`. */
  links?: PageLinks;
}

export interface PageLinks {
  /** The page's canonical URL, from `<link rel="canonical">` or `og:url`. */
  readonly canonical: string | undefined;
  /** The links in the page's article, each with the start and end offsets of its label in the text. */
  readonly outgoing: readonly { readonly href: string; readonly start: number; readonly end: number }[];
}

/**
 * The result of a format's reader. Only the text is required, and `readDocument` supplies defaults for the
 * rest.
 */
export type Extracted = Pick<FileContent, "text"> & Partial<FileContent>;
