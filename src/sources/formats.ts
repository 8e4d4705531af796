// Maps file extensions to formats.
import { mention } from "../mentions.js";

/** The plain-text markup formats. Their readers keep each word on the same line as in the file. */
const MARKUP_FORMATS = ["markdown", "org", "rst", "asciidoc", "latex"] as const;

export type MarkupFormat = (typeof MARKUP_FORMATS)[number];
/** A format in which one file is one document. */
export type DocumentFormat =
  | MarkupFormat
  | "text"
  | "html"
  | "pdf"
  | "docx"
  | "pptx"
  | "odt"
  | "epub"
  | "notebook"
  | "transcript"
  | "mail";
/** A format in which one file contains many records. */
export type DataFormat = "jsonl" | "json" | "csv" | "tsv" | "xlsx" | "references" | "mbox";

/**
 * A file's format. `unsupported` is for a known kind of document or table that no reader here can open, such
 * as .doc.
 */
export type FileFormat = DocumentFormat | DataFormat | "unsupported";

const EXTENSIONS: Record<FileFormat, string> = {
  text: "txt text",
  markdown: "md markdown mdown mkd mdx rmd qmd",
  org: "org",
  rst: "rst",
  asciidoc: "adoc asciidoc",
  latex: "tex",
  html: "html htm xhtml",
  pdf: "pdf",
  docx: "docx docm",
  pptx: "pptx pptm ppsx",
  odt: "odt",
  epub: "epub",
  notebook: "ipynb",
  transcript: "srt vtt",
  mail: "eml",
  jsonl: "jsonl ndjson",
  json: "json",
  csv: "csv",
  tsv: "tsv tab",
  xlsx: "xlsx xlsm",
  references: "ris bib bibtex nbib medline ciw isi enw",
  mbox: "mbox",
  unsupported: "doc rtf pages wpd ppt odp mobi djvu xps msg xls xlsb ods numbers mtx",
};

const FORMATS = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, extensions]) =>
    extensions.split(" ").map((extension) => [extension, format as FileFormat] as const),
  ),
);

const DATA_FORMATS = new Set<FileFormat | undefined>([
  "jsonl",
  "json",
  "csv",
  "tsv",
  "xlsx",
  "references",
  "mbox",
]);
const GZIPPABLE = new Set<FileFormat | undefined>(["jsonl", "json", "csv", "tsv", "references", "mbox"]);

/**
 * Returns a path's extension in lower case and without the dot, ignoring a final `.gz`. Returns "" if it has
 * none.
 */
export function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(path.replace(/\.gz$/i, ""))?.[1].toLowerCase() ?? "";
}

/**
 * Returns a file's format from its extension. Returns undefined if the extension is unknown, or if the file
 * is gzipped and its format is not read from gzip.
 */
export function formatOf(path: string): FileFormat | undefined {
  const format = FORMATS.get(extensionOf(path));
  return /\.gz$/i.test(path) && !GZIPPABLE.has(format) ? undefined : format;
}

export function isDataFormat(format: FileFormat | undefined): format is DataFormat {
  return DATA_FORMATS.has(format);
}

export function isMarkupFormat(format: FileFormat | undefined): format is MarkupFormat {
  return MARKUP_FORMATS.some((markup) => markup === format);
}

/** Returns true if the text that is extracted from a document has the same line numbers as its file. */
export function keepsLines(path: string): boolean {
  const format = formatOf(path) ?? "text";
  return format === "text" || isMarkupFormat(format);
}

export function adviceOnNumbers(): string {
  return `To decompose a matrix or a table of numbers, use ${mention("truncatedSvd()")} or ${mention("pca()")}.`;
}

/** Returns a message that says why a file in an `unsupported` format is not read, and what to do instead. */
export function unsupportedReason(path: string): string {
  if (extensionOf(path) === "mtx") return `It is a matrix, and not text. ${adviceOnNumbers()}`;
  return `The .${extensionOf(path)} format is not supported. Save the file as DOCX, PPTX, PDF or text, or a table as XLSX or CSV.`;
}
