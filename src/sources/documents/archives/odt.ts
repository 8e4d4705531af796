// Reads an OpenDocument text. The text goes through HTML, as a Word file's does.
import { invalidInput } from "../../../errors.js";
import type { Extracted } from "../content.js";
import { readHtml } from "../html/html.js";
import { tagSet } from "../html/tags.js";
import { readArchive } from "./archive.js";
import { attributesIn, describedBy, escapeHtml, visitXml } from "./xml.js";

/** Comments, deleted text, hidden fields, the tables of contents and indexes that repeat the text, and embedded data. */
const UNREAD = tagSet(
  "annotation tracked-changes hidden-text hidden-paragraph table-of-content alphabetical-index binary-data forms scripts note-citation",
);
/** The HTML that stands for an element, if its style does not decide. */
const TAGS: ReadonlyMap<string, string> = new Map(
  Object.entries({ p: "p", h: "h1", "ruby-text": "rt", ruby: "ruby" }),
);
const SPACES: ReadonlyMap<string, string> = new Map(
  Object.entries({ s: " ", tab: " ", "line-break": "<br>" }),
);

/** A style's own effect, as an HTML tag, and the style that it inherits from. `template` hides text. */
type Styles = Map<string, { tag?: string; readonly parent?: string }>;

function readStyles(parts: readonly (Uint8Array | undefined)[], name: string): Styles {
  const styles: Styles = new Map([["Title", { tag: "h1" }]]);
  for (const xml of parts) {
    let style: { tag?: string; parent?: string } = {};
    visitXml(xml ?? new Uint8Array(), name, {
      unread: tagSet("body"),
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

/** Styles inherit through a few levels. A longer chain is a loop. */
const DEEPEST_STYLE = 20;

function tagOfStyle(styles: Styles, name: string | undefined): string | undefined {
  let style = styles.get(name ?? "");
  for (let depth = 0; style && !style.tag && depth < DEEPEST_STYLE; depth++)
    style = styles.get(style.parent ?? "");
  return style?.tag;
}

/** The body as HTML. Footnotes follow it, so that none breaks a sentence. */
function toHtml(xml: Uint8Array, name: string, styles: Styles): string {
  const html = { body: "", notes: "" };
  const closings: string[] = [];
  let openNotes = 0;
  const append = (more: string): void => void (html[openNotes > 0 ? "notes" : "body"] += more);
  visitXml(xml, name, {
    unread: UNREAD,
    open(element, value) {
      if (element === "note-body") openNotes++;
      const styled = value("display") === "none" ? "template" : tagOfStyle(styles, value("style-name"));
      const tags = [TAGS.get(element), styled].filter((tag) => tag !== undefined);
      append(SPACES.get(element) ?? tags.map((tag) => `<${tag}>`).join(""));
      closings.push(tags.reduce((inner, tag) => `</${tag}>${inner}`, ""));
    },
    text: (text) => append(escapeHtml(text)),
    close(element) {
      append(closings.pop() ?? "");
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
    const { title, metadata } = describedBy(parts["meta.xml"], name);
    return { ...page, title: title || page.title, metadata };
  });
}
