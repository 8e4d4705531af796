// Reads one document file, with the reader that its extension selects.
import { basename, extname } from "node:path";
import { invalidInput } from "../errors.js";
import { readBytes } from "./bytes.js";
import { type DecodeOptions, decodeText, readText } from "./decode.js";
import type { Extracted, FileContent } from "./documents/content.js";
import { readPlain } from "./documents/plain.js";
import { withoutEncodedBlocks } from "./encoded.js";
import { formatOf, isMarkupFormat, unsupportedReason } from "./formats.js";
import { limits } from "./limits.js";
import { isMailbox, startsAsMailbox } from "./records/mbox.js";
import { isReferenceExport } from "./references.js";

export type { FileContent };

export interface DocumentOptions extends DecodeOptions {
  /**
   * True to read an HTML page for a site's search: only its visible article is kept, and its links are
   * returned.
   */
  readonly asArticle?: boolean;
}

/**
 * Reads a document file. A file with an unknown extension is read as plain text, and a document without a
 * title takes its file's name. Returns undefined if a plain text turns out to be a mailbox or a bibliographic
 * export.
 */
export async function readDocument(
  path: string,
  options: DocumentOptions = {},
): Promise<FileContent | undefined> {
  const extracted = await extract(path, options);
  if (!extracted) return undefined;
  const { title, text, metadata = {}, locator = "line", outline = [], frontMatter, links } = extracted;
  const ownTitle = title?.replace(/\s+/g, " ").trim();
  return {
    title: ownTitle || basename(path, extname(path)),
    text,
    metadata,
    locator,
    outline,
    frontMatter,
    links,
  };
}

async function extract(path: string, options: DocumentOptions): Promise<Extracted | undefined> {
  const decoded = (): string =>
    withoutEncodedBlocks(decodeText(readBytes(path, limits.textBytes), path, options));
  const format = formatOf(path);
  if (isMarkupFormat(format))
    return (await import("./documents/markup/markup.js")).readMarkup(decoded(), format, path);
  switch (format) {
    case "html": {
      const { readHtml } = await import("./documents/html/html.js");
      const source = decoded();
      const { asArticle } = options;
      if (!/^\s{0,99}(?:---|\+\+\+|\{)/.test(source)) return readHtml(source, path, { asArticle });
      // A page that starts with `---`, `+++` or `{` may have front matter, as the source page of a static
      // site generator does.
      const { splitFrontMatter } = await import("./documents/markup/front-matter.js");
      const { fields, body, frontMatter } = splitFrontMatter(source, path);
      return { ...readHtml(body, path, { fields, asArticle }), frontMatter };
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
    case "pptx":
      return (await import("./documents/archives/pptx.js")).readPptx(readBytes(path), path);
    case "odt":
      return (await import("./documents/archives/odt.js")).readOdt(readBytes(path), path);
    case "epub":
      return (await import("./documents/archives/epub.js")).readEpub(readBytes(path), path);
    case "transcript":
      return (await import("./documents/transcript.js")).readTranscript(decoded(), path);
    case "mail":
      return (await import("./documents/mail.js")).readMail(readBytes(path, limits.textBytes), path);
    case "unsupported":
      throw invalidInput(`Cannot read ${path}. ${unsupportedReason(path)}`);
    default: {
      // A mailbox is recognised before decoding, because it may exceed the size limit of a text and mix
      // charsets.
      if (format === undefined && (await isMailbox(path))) return undefined;
      const text = /\.gz$/i.test(path) ? withoutEncodedBlocks(await readText(path, options)) : decoded();
      return isReferenceExport(text) || startsAsMailbox(text) ? undefined : readPlain(text);
    }
  }
}
