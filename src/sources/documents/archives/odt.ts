// Reads an OpenDocument text file (.odt) by converting it to HTML for the HTML reader.
import { invalidInput } from "../../../errors.js";
import type { Extracted } from "../content.js";
import { readHtml } from "../html/html.js";
import { tagSet } from "../html/tags.js";
import { readArchive } from "./archive.js";
import { attributesIn, readDublinCore, escapeHtml, visitXml } from "./xml.js";

/**
 * The elements that are skipped: comments, tracked deletions, hidden fields, tables of contents and indexes
 * (which repeat the text), embedded data, forms, scripts and footnote numbers.
 */
const SKIPPED_ELEMENTS = tagSet(
  "annotation tracked-changes hidden-text hidden-paragraph table-of-content alphabetical-index binary-data forms scripts note-citation",
);
/** The HTML tag for each OpenDocument element that has one. The element's style may add a second tag. */
const TAGS: ReadonlyMap<string, string> = new Map(
  Object.entries({ p: "p", h: "h1", "ruby-text": "rt", ruby: "ruby" }),
);
/** The HTML for each of OpenDocument's white-space elements, such as `<text:s/>`. */
const SPACES: ReadonlyMap<string, string> = new Map(
  Object.entries({ s: " ", tab: " ", "line-break": "<br>" }),
);

/**
 * Maps a style's name to the HTML tag that has its effect, and to the name of its parent style. The tag for
 * hidden text is `template`, which the HTML reader skips.
 */
type Styles = Map<string, { tag?: string; readonly parent?: string }>;

function readStyles(parts: readonly (Uint8Array | undefined)[], name: string): Styles {
  const styles: Styles = new Map([["Title", { tag: "h1" }]]);
  for (const xml of parts) {
    let style: { tag?: string; parent?: string } = {};
    visitXml(xml ?? new Uint8Array(), name, {
      skipped: tagSet("body"),
      open(element, value) {
        if (element.endsWith("style")) style = { parent: value("parent-style-name") };
        if (element === "style" && value("name") !== "Title") styles.set(value("name") ?? "", style);
        if (element !== "text-properties") return;
        if (value("display") === "none") style.tag = "template";
        else if ((value("text-line-through-style") ?? "none") !== "none") style.tag = "s";
        else if (/^(?:super|[1-9])/.test(value("text-position") ?? "")) style.tag = "sup";
      },
    });
  }
  return styles;
}

/** The maximum number of parent styles to follow. Real styles have only a few, so this stops a cycle. */
const MAX_STYLE_DEPTH = 20;

/** Returns the HTML tag of a style, or else that of its nearest ancestor that has one. */
function tagOfStyle(styles: Styles, name: string | undefined): string | undefined {
  let style = styles.get(name ?? "");
  for (let depth = 0; style && !style.tag && depth < MAX_STYLE_DEPTH; depth++)
    style = styles.get(style.parent ?? "");
  return style?.tag;
}

/** Converts the document body to HTML. Footnotes are moved to the end, so that none interrupts a sentence. */
function toHtml(xml: Uint8Array, name: string, styles: Styles): string {
  const html = { body: "", notes: "" };
  const endTags: string[] = [];
  let openNotes = 0;
  const append = (more: string): void => {
    html[openNotes > 0 ? "notes" : "body"] += more;
  };
  visitXml(xml, name, {
    skipped: SKIPPED_ELEMENTS,
    open(element, value) {
      if (element === "note-body") openNotes++;
      const styled = value("display") === "none" ? "template" : tagOfStyle(styles, value("style-name"));
      const tags = [TAGS.get(element), styled].filter((tag) => tag !== undefined);
      append(SPACES.get(element) ?? tags.map((tag) => `<${tag}>`).join(""));
      endTags.push(tags.reduce((inner, tag) => `</${tag}>${inner}`, ""));
    },
    text: (text) => append(escapeHtml(text)),
    close(element) {
      append(endTags.pop() ?? "");
      if (element === "note-body") openNotes--;
    },
  });
  return html.body + html.notes;
}

export function readOdt(bytes: Buffer, name: string): Extracted {
  return readArchive(bytes, name, "ODT", (parts) => {
    if (attributesIn(parts["META-INF/manifest.xml"], name, "encryption-data", []).length > 0)
      throw invalidInput(`${name} is encrypted. Save it with no password.`);
    const content = parts["content.xml"];
    if (!content) throw new Error("The archive has no content.");
    const page = readHtml(toHtml(content, name, readStyles([parts["styles.xml"], content], name)), name);
    const { title, metadata } = readDublinCore(parts["meta.xml"], name);
    return { ...page, title: title || page.title, metadata };
  });
}
