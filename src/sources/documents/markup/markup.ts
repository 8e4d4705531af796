// Reads a document in any of the markup languages, with its front matter. Each language's reader is imported
// when it is first needed.
import type { MarkupFormat } from "../../formats.js";
import { limits, megabytes, overLimit } from "../../limits.js";
import { checkMarkup } from "../../memory.js";
import type { Extracted } from "../content.js";
import { FieldCollector, splitTitle } from "../fields.js";
import { splitFrontMatter } from "./front-matter.js";
import type { MarkupReader } from "./lines.js";

const READERS: Readonly<Record<MarkupFormat, () => Promise<MarkupReader>>> = {
  markdown: async () => (await import("./markdown.js")).readMarkdown,
  org: async () => (await import("./org.js")).readOrg,
  rst: async () => (await import("./rst.js")).readRst,
  asciidoc: async () => (await import("./asciidoc.js")).readAsciidoc,
  latex: async () => (await import("./latex.js")).readLatex,
};

/** Matches a base64 data URL, such as `data:image/png;base64,iVBORw0K`. */
const EMBEDDED_FILE = /data:[\w/+.-]{1,100};base64,[\w+/=]*/g;

export async function readMarkup(document: string, format: MarkupFormat, name: string): Promise<Extracted> {
  const source = document.replace(EMBEDDED_FILE, "data:");
  if (format === "markdown" && source.length > limits.markdownLength) {
    const limit = megabytes(limits.markdownLength);
    throw overLimit(`${name} holds more Markdown than`, limit, "Split it, or rename it to .txt.");
  }
  checkMarkup(name, source, "markdown");
  const { fields: stated, body, frontMatter } = splitFrontMatter(source, name);
  const fields = new FieldCollector();
  const { text, outline, heading } = (await READERS[format]())(body, fields, name);
  const { title, metadata } = splitTitle(fields.mergedWith(stated));
  return { title: title || heading, text, outline, metadata, frontMatter };
}
