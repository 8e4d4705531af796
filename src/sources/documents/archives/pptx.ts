// Reads a PowerPoint file (PresentationML). Each slide becomes a page: its title as a heading, then its other
// text, its diagrams and the speaker's notes.
import { posix } from "node:path";
import type { Heading } from "../../../text/outline.js";
import type { Extracted } from "../content.js";
import { tagSet } from "../html/tags.js";
import { isFootnoteMarkAfter, STRIKETHROUGH } from "../marks.js";
import { type Parts, readArchive } from "./archive.js";
import { attributesIn, partPath, visitXml } from "./xml.js";

const PRESENTATION = "ppt/presentation.xml";
/** `mc:Fallback` is skipped, because it repeats the `mc:Choice` beside it in a form for older programs. */
const SKIPPED_ELEMENTS = tagSet("Fallback");
/** The types of the placeholders that repeat on every slide: slide number, date, footer and header. */
const REPEATED_PLACEHOLDERS = tagSet("sldNum dt ftr hdr");

/**
 * Reads the relationships of the part `from` out of its .rels file. Each has an id, a kind such as
 * `notesSlide`, and the path of its target part.
 */
function relationships(
  parts: Parts,
  from: string,
  name: string,
): { id: string; kind: string; path: string }[] {
  const list = parts[`${posix.dirname(from)}/_rels/${posix.basename(from)}.rels`];
  return attributesIn(list, name, "Relationship", ["Id", "Type", "Target"]).map(([id, type, target]) => ({
    id,
    kind: posix.basename(type),
    path: partPath(from, target),
  }));
}

/** Returns the title of a slide, and the paragraphs of its other shapes and of its tables. */
function slideText(xml: Uint8Array | undefined, name: string): { title: string; paragraphs: string[] } {
  const titles: string[] = [];
  const paragraphs: string[] = [];
  let placeholder = "";
  let paragraph = "";
  let inTextElement = false;
  let strikeMarker = "";
  visitXml(xml ?? new Uint8Array(), name, {
    skipped: SKIPPED_ELEMENTS,
    open(element, value) {
      if (element === "ph") placeholder = value("type") ?? "";
      else if (element === "br") paragraph += " ";
      else if (element === "rPr") {
        strikeMarker = /^(?:sng|dbl)Strike$/.test(value("strike") ?? "") ? STRIKETHROUGH : "";
        if (Number(value("baseline")) > 0 && isFootnoteMarkAfter(paragraph.slice(-3), "1")) paragraph += " ";
      }
      inTextElement = element === "t";
    },
    text(text) {
      if (inTextElement) paragraph += strikeMarker + text + strikeMarker;
    },
    close(element) {
      inTextElement = false;
      if (element === "r") strikeMarker = "";
      else if (element === "sp" || element === "graphicFrame" || element === "pic") placeholder = "";
      if (element !== "p") return;
      const words = paragraph
        .replaceAll(STRIKETHROUGH + STRIKETHROUGH, "")
        .replace(/\s+/g, " ")
        .trim();
      if (words !== "" && !REPEATED_PLACEHOLDERS.has(placeholder))
        (/^(?:title|ctrTitle)$/.test(placeholder) ? titles : paragraphs).push(words);
      paragraph = "";
    },
  });
  return { title: titles.join(" "), paragraphs };
}

export function readPptx(bytes: Buffer, name: string): Extracted {
  return readArchive(bytes, name, "PPTX", (parts) => {
    if (!parts[PRESENTATION]) throw new Error("The archive has no presentation.");
    const paths = new Map(relationships(parts, PRESENTATION, name).map(({ id, path }) => [id, path]));
    // Each part is read once, however often it is referred to, so the text cannot outgrow the unzipped
    // archive.
    const read = new Set<string>();
    const textOf = (path: string): ReturnType<typeof slideText> => {
      const xml = read.has(path) ? undefined : parts[path];
      read.add(path);
      return slideText(xml, name);
    };
    const outline: Heading[] = [];
    let text = "";
    let firstTitle: string | undefined;
    for (const [id] of attributesIn(parts[PRESENTATION], name, "sldId", ["r:id"])) {
      const path = paths.get(id) ?? "";
      if (!parts[path] || read.has(path)) throw new Error("A slide is missing.");
      const { title, paragraphs } = textOf(path);
      const attached = ["diagramData", "notesSlide"].flatMap((wanted) =>
        relationships(parts, path, name).flatMap(({ kind, path: other }) =>
          kind === wanted ? textOf(other).paragraphs.join("\n") : [],
        ),
      );
      if (firstTitle !== undefined) text += "\f";
      firstTitle ??= title;
      const start = text.length;
      text += [title, paragraphs.join("\n"), ...attached].filter(Boolean).join("\n\n");
      // An untitled slide gets a bookmark (an empty heading), so that it does not fall under the previous
      // slide's title.
      outline.push({ start, end: start + title.length, until: text.length });
    }
    return { title: firstTitle, text, outline, locator: "page" };
  });
}
