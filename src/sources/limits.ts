import { type LatentError, limitExceeded } from "../errors.js";

const MEGABYTE = 2 ** 20;

/** The size limits of the readers. docs/sources.md states the same figures. */
export const limits = {
  /**
   * The maximum bytes of a file that is read whole: a PDF, a zipped document, a notebook, BibTeX, or JSON
   * that wraps its list in an object.
   */
  fileBytes: 500 * MEGABYTE,
  /**
   * The maximum bytes of a text, markup, HTML, transcript or .eml file, and the maximum characters of a PDF's
   * text.
   */
  textBytes: 100 * MEGABYTE,
  /**
   * The maximum characters of Markdown, apart from embedded images. Its tokens take far more memory than its
   * text.
   */
  markdownLength: 10 * MEGABYTE,
  /** The maximum bytes of unzipped XML in a DOCX, PPTX, ODT or EPUB file. */
  documentXmlBytes: 50 * MEGABYTE,
  /** The maximum bytes of unzipped XML in an XLSX file. */
  xlsxXmlBytes: 500 * MEGABYTE,
  /** The maximum number of cells in a workbook, counted up to each sheet's last non-empty row and column. */
  xlsxCells: 50_000_000,
  /** The number of bytes to which a gzip file may expand before `gzipRatio` applies. */
  gzipBytes: 256 * MEGABYTE,
  /** The maximum ratio of decompressed to compressed size, once gzip output exceeds `gzipBytes`. */
  gzipRatio: 200,
  /**
   * The maximum characters of one record, such as a line of JSON Lines, a table row or a message in a
   * mailbox.
   */
  recordLength: 64 * MEGABYTE,
  /** The maximum characters of a document's front matter. */
  frontMatterLength: MEGABYTE / 4,
  /** The maximum nesting depth of arrays and objects in a JSON record or in front matter. */
  dataDepth: 100,
  /** The maximum nesting depth of HTML or XML elements. */
  htmlDepth: 5000,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`;
}

/**
 * Makes a `LIMIT_EXCEEDED` error. `what` starts the message, as in "a.txt is larger than", and the limit and
 * the remedy follow it.
 */
export function overLimit(what: string, limit: string, remedy: string): LatentError {
  return limitExceeded(`${what} the limit of ${limit}. ${remedy}`);
}
