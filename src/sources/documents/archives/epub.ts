// Reads an EPUB book as one document, by joining the pages of its spine, which lists them in reading order.
import { invalidInput } from "../../../errors.js";
import type { Heading } from "../../../text/outline.js";
import { decodeText } from "../../decode.js";
import type { Extracted } from "../content.js";
import { readHtml } from "../html/html.js";
import { readArchive } from "./archive.js";
import { attributesIn, readDublinCore, partPath } from "./xml.js";

export function readEpub(bytes: Buffer, name: string): Extracted {
  return readArchive(bytes, name, "EPUB", (parts) => {
    const [[packagePath]] = attributesIn(parts["META-INF/container.xml"], name, "rootfile", ["full-path"]);
    const packageXml = parts[packagePath];
    const items = attributesIn(packageXml, name, "item", ["id", "href", "media-type"]);
    const pages = new Map(
      items
        .filter(([, , type]) => type.includes("html"))
        .map(([id, href]) => [id, partPath(packagePath, href)]),
    );
    const spine = new Set(
      attributesIn(packageXml, name, "itemref", ["idref"]).flatMap(([id]) => pages.get(id) ?? []),
    );
    if (spine.size === 0) throw new Error("The book has no pages.");
    // Many books encrypt only their fonts, so a book is refused only if a page of its spine is encrypted.
    const encrypted = attributesIn(parts["META-INF/encryption.xml"], name, "CipherReference", ["URI"]);
    if (encrypted.some(([uri]) => spine.has(partPath("", uri))))
      throw invalidInput(`${name} is encrypted by its seller (DRM), so its text cannot be read.`);

    const outline: Heading[] = [];
    let text = "";
    for (const path of spine) {
      const part = parts[path];
      if (!part) throw new Error(`The page ${path} is missing.`);
      const page = readHtml(decodeText(Buffer.from(part), `${name}/${path}`), name);
      if (page.text === "") continue;
      if (text !== "") text += "\n\n";
      // A page's anchors cannot be linked to from outside the book, so only the spans of its headings are
      // kept.
      for (const { start, end } of page.outline ?? [])
        if (end > start) outline.push({ start: text.length + start, end: text.length + end });
      text += page.text;
    }
    return { ...readDublinCore(packageXml, name), text, outline };
  });
}
