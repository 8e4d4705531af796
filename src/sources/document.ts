import { basename, extname } from "node:path";
import { invalidInput } from "../errors.js";
import { readBytes } from "./bytes.js";
import { type DecodeOptions, decodeText, readText } from "./decode.js";
import type { Extracted, FileContent } from "./documents/content.js";
import { readPlain } from "./documents/plain.js";
import { withoutEncodedBlocks } from "./encoded.js";
import { extensionOf, formatOf, unsupportedReason } from "./formats.js";
import { limits } from "./limits.js";
import { holdsReferences } from "./references.js";

export type { FileContent };

export interface DocumentOptions extends DecodeOptions {
  /** Leaves out the elements that an HTML page marks as hidden. */
  readonly visibleOnly?: boolean;
}

/** Reads a document. An unknown extension is taken for text. Undefined if that turns out to be an export of references. */
export async function readDocument(
  path: string,
  options: DocumentOptions = {},
): Promise<FileContent | undefined> {
  const extracted = await extract(path, options);
  if (!extracted) return undefined;
  const { title, text, metadata = {}, locator = "line", outline = [], frontMatter } = extracted;
  const ownTitle = title?.replace(/\s+/g, " ").trim();
  return { title: ownTitle || basename(path, extname(path)), text, metadata, locator, outline, frontMatter };
}

async function extract(path: string, options: DocumentOptions): Promise<Extracted | undefined> {
  const decoded = (): string =>
    withoutEncodedBlocks(decodeText(readBytes(path, limits.textBytes), path, options));
  switch (formatOf(path)) {
    case "markdown": {
      const { readMarkdown } = await import("./documents/markup/markdown.js");
      return readMarkdown(decoded(), path, extensionOf(path) === "mdx");
    }
    case "html": {
      const { readHtml } = await import("./documents/html/html.js");
      const source = decoded();
      const { visibleOnly } = options;
      if (!/^\s{0,99}(?:---|\+\+\+|\{)/.test(source)) return readHtml(source, path, { visibleOnly });
      // A page with front matter is one that a site's generator has yet to build.
      const { splitFrontMatter } = await import("./documents/markup/front-matter.js");
      const { fields, body, frontMatter } = splitFrontMatter(source, path);
      return { ...readHtml(body, path, { fields, visibleOnly }), frontMatter };
    }
    case "notebook":
      return (await import("./documents/notebook.js")).readNotebook(
        decodeText(readBytes(path), path, options),
        path,
      );
    case "pdf":
      return (await import("./documents/pdf/pdf.js")).readPdf(readBytes(path), path);
    case "docx":
      return (await import("./documents/archives/docx.js")).readDocx(readBytes(path), path);
    case "unsupported":
      throw invalidInput(`Cannot read ${path}. ${unsupportedReason(path)}`);
    default: {
      const text = /\.gz$/i.test(path) ? withoutEncodedBlocks(await readText(path, options)) : decoded();
      return extensionOf(path) !== "tex" && holdsReferences(text)
        ? undefined
        : readPlain(text, extensionOf(path));
    }
  }
}
