import { mention } from "../mentions.js";

export type DocumentFormat = "text" | "markdown" | "html" | "pdf" | "docx" | "notebook";
export type DataFormat = "jsonl" | "json" | "csv" | "tsv" | "xlsx" | "references";

/** `unsupported` files hold writing or tables that no reader here can open. */
export type FileFormat = DocumentFormat | DataFormat | "unsupported";

const EXTENSIONS: Record<FileFormat, string> = {
  text: "txt text rst org adoc asciidoc tex",
  markdown: "md markdown mdown mkd mdx rmd qmd",
  html: "html htm xhtml",
  pdf: "pdf",
  docx: "docx docm",
  notebook: "ipynb",
  jsonl: "jsonl ndjson",
  json: "json",
  csv: "csv",
  tsv: "tsv tab",
  xlsx: "xlsx xlsm",
  references: "ris bib bibtex nbib medline ciw isi enw",
  unsupported: "doc odt rtf pages wpd ppt pptx odp epub mobi djvu xps msg xls xlsb ods numbers mtx",
};

const FORMATS = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, extensions]) =>
    extensions.split(" ").map((extension) => [extension, format as FileFormat] as const),
  ),
);

const DATA_FORMATS = new Set<FileFormat | undefined>(["jsonl", "json", "csv", "tsv", "xlsx", "references"]);
const GZIPPABLE = new Set<FileFormat | undefined>(["jsonl", "json", "csv", "tsv", "references"]);

/** In lower case, with no dot, and looking through `.gz`; "" if there is none. */
export function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(path.replace(/\.gz$/i, ""))?.[1].toLowerCase() ?? "";
}

export function formatOf(path: string): FileFormat | undefined {
  const format = FORMATS.get(extensionOf(path));
  return /\.gz$/i.test(path) && !GZIPPABLE.has(format) ? undefined : format;
}

export function isDataFormat(format: FileFormat | undefined): format is DataFormat {
  return DATA_FORMATS.has(format);
}

export function adviceOnNumbers(): string {
  return `To decompose a matrix or a table of numbers, use ${mention("truncatedSvd()")} or ${mention("pca()")}.`;
}

/** Why an `unsupported` file is not read, and what to do. */
export function unsupportedReason(path: string): string {
  if (extensionOf(path) === "mtx") return `It is a matrix, and not text. ${adviceOnNumbers()}`;
  return `The .${extensionOf(path)} format is not supported. Save the file as DOCX, PDF or text, or a table as XLSX or CSV.`;
}
