import { type LatentError, pastLimit } from "../errors.js";

const MEGABYTE = 2 ** 20;

/** What the readers accept. docs/sources.md states the same figures. */
export const limits = {
  /** Bytes of a file that is read whole: PDF, a zipped document, mail, or JSON that wraps its list in an object. */
  fileBytes: 500 * MEGABYTE,
  /** Bytes of one text, Markdown or HTML document, and characters of the text of a PDF. */
  textBytes: 100 * MEGABYTE,
  /** Characters of Markdown, embedded images aside: its tokens take far more memory than its text. */
  markdownLength: 10 * MEGABYTE,
  /** Bytes of the XML inside a DOCX, PPTX, ODT or EPUB file. */
  documentXmlBytes: 50 * MEGABYTE,
  /** Bytes of the XML inside an XLSX file. */
  xlsxXmlBytes: 500 * MEGABYTE,
  /** Cells of a workbook, from each sheet's first to its last filled row and column. */
  xlsxCells: 50_000_000,
  /** Gzip may unpack to this many bytes whatever its size, and past them to `gzipRatio` times its size. */
  gzipBytes: 256 * MEGABYTE,
  gzipRatio: 200,
  /** Characters of one line of JSON Lines or one row of a table. */
  recordLength: 64 * MEGABYTE,
  /** Characters of a Markdown file's front matter. */
  frontMatterLength: MEGABYTE / 4,
  /** Levels of lists and objects in a JSON record or in front matter. */
  dataDepth: 100,
  /** Levels of HTML elements. */
  htmlDepth: 5000,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`;
}

/** `what` names the place and the excess, as in "a.txt is larger than"; the limit follows it. */
export function overLimit(what: string, limit: string, remedy: string): LatentError {
  return pastLimit(`${what} the limit of ${limit}. ${remedy}`);
}
