import { basename, extname } from "node:path";
import { invalidInput } from "../errors.js";
import { readBytes } from "./bytes.js";
import { type DecodeOptions, decodeText, readText } from "./decode.js";
import type { Extracted, FileContent } from "./documents/content.js";
import { readPlain } from "./documents/plain.js";
import { extensionOf, formatOf, unsupportedReason } from "./formats.js";
import { limits } from "./limits.js";

export type { FileContent };

/** Reads a text, Markdown, HTML, PDF or DOCX file. An unknown extension is taken for text. */
export async function readDocument(path: string, options: DecodeOptions = {}): Promise<FileContent> {
  const { title, text, metadata = {}, locator = "line", outline = [] } = await extract(path, options);
  const ownTitle = title?.replace(/\s+/g, " ").trim();
  return { title: ownTitle || basename(path, extname(path)), text, metadata, locator, outline };
}

async function extract(path: string, options: DecodeOptions): Promise<Extracted> {
  const decoded = (): string => decodeText(readBytes(path, limits.textBytes), path, options);
  switch (formatOf(path)) {
    case "markdown": {
      const { readMarkdown } = await import("./documents/markdown.js");
      return readMarkdown(decoded(), path, extensionOf(path) === "mdx");
    }
    case "html": {
      const { readHtml } = await import("./documents/html.js");
      return readHtml(decoded(), path);
    }
    case "pdf":
      return (await import("./documents/pdf.js")).readPdf(readBytes(path), path);
    case "docx":
      return (await import("./documents/docx.js")).readDocx(readBytes(path), path);
    case "unsupported":
      throw invalidInput(`Cannot read ${path}. ${unsupportedReason(path)}`);
    default:
      return readPlain(/\.gz$/i.test(path) ? await readText(path, options) : decoded(), extensionOf(path));
  }
}
