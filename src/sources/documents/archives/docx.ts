// Reads a Word file. The text goes through HTML, whose reader knows headings, footnote marks and ruby.
import type { Extracted } from "../content.js";
import { readHtml } from "../html/html.js";
import { tagSet } from "../html/tags.js";
import { readArchive } from "./archive.js";
import { escapeHtml, visitXml } from "./xml.js";

/** Tracked deletions, earlier formatting, and the newer of two forms of one drawing. */
const UNREAD = tagSet("del moveFrom pPrChange rPrChange Choice");
/** What an element adds to its paragraph as it opens. An equation is its symbols, with a space between its parts. */
const SIGNS: ReadonlyMap<string, string> = new Map([
  ...["br", "cr"].map((name) => [name, "<br>"] as const),
  ...["tab", "ptab", "oMath", "e", "num", "den", "fName"].map((name) => [name, " "] as const),
  ["noBreakHyphen", "\u2011"],
  ["softHyphen", "\u00ad"],
]);

/** The ids of the styles of titles and headings, and of those that hide their text. */
type Styles = Readonly<Record<"headings" | "hidden", ReadonlySet<string | undefined>>>;

const isOn = (value: string | undefined): boolean => !/^(?:0|false|off)$/.test(value ?? "");

/** Word translates a style's id, and keeps its name in English. */
function readStyles(xml: Uint8Array | undefined, name: string): Styles {
  const headings = new Set<string | undefined>([1, 2, 3, 4, 5, 6].map((level) => `Heading${level}`));
  const hidden = new Set<string | undefined>();
  const heirs = new Map<string | undefined, Set<string>>();
  const shown = new Set<string>();
  let id = "";
  visitXml(xml ?? new Uint8Array(), name, {
    open(element, value) {
      if (element === "style") id = value("styleId") ?? "";
      else if (element === "name" && /^(?:title|heading(?: [1-6])?)$/i.test(value("val") ?? ""))
        headings.add(id);
      else if (element === "basedOn")
        heirs.set(value("val"), (heirs.get(value("val")) ?? new Set<string>()).add(id));
      else if (element === "vanish") (isOn(value("val")) ? hidden : shown).add(id);
    },
  });
  // The loop also visits the styles that it adds.
  for (const style of hidden)
    for (const heir of heirs.get(style) ?? []) if (!shown.has(heir)) hidden.add(heir);
  return { headings, hidden };
}

interface Paragraph {
  tag: "p" | "h1" | "li";
  html: string;
  isHidden?: boolean;
  /** The text boxes that are anchored in the paragraph, which follow it. */
  boxes: string;
}

/** The paragraphs of the body or of its notes, as HTML. */
function toHtml(xml: Uint8Array, name: string, { headings, hidden }: Styles): string {
  const finished: string[] = [];
  const open: Paragraph[] = [];
  let run = { isRaised: false, isStruck: false, isHidden: false };
  let isText = false;
  // A ruby's reading comes ahead of its base in Word, and after it in HTML.
  let isReading = false;
  let reading = "";
  let notes = 0;
  const append = (html: string): void => {
    const paragraph = open.at(-1);
    if (paragraph && !run.isHidden) paragraph.html += html;
  };
  visitXml(xml, name, {
    unread: UNREAD,
    open(element, value) {
      const paragraph = open.at(-1);
      if (element === "p") open.push({ tag: "p", html: "", boxes: "" });
      else if (element === "r")
        run = { isRaised: false, isStruck: false, isHidden: paragraph?.isHidden === true };
      else if (element === "rStyle") run.isHidden ||= hidden.has(value("val"));
      else if (element === "t") isText = true;
      else if (element === "rt") isReading = true;
      else if (element === "pStyle" && paragraph) {
        paragraph.isHidden = hidden.has(value("val"));
        if (headings.has(value("val"))) paragraph.tag = "h1";
      } else if (element === "numPr" && paragraph?.tag === "p") paragraph.tag = "li";
      else if (element === "vanish") run.isHidden = isOn(value("val"));
      else if (element === "strike" || element === "dstrike") run.isStruck ||= isOn(value("val"));
      else if (element === "vertAlign") run.isRaised = value("val") === "superscript";
      else if (element === "position") run.isRaised ||= Number.parseFloat(value("val") ?? "") > 0;
      else if (element === "footnoteReference" || element === "endnoteReference") append(`[${++notes}]`);
      else append(SIGNS.get(element) ?? "");
    },
    close(element) {
      if (element === "t") isText = false;
      else if (element === "oMath") append(" ");
      else if (element === "rt") isReading = false;
      else if (element === "ruby") {
        append(`<rt>${reading} </rt>`);
        reading = "";
      } else if (element === "p") {
        const { tag, html, boxes } = open.pop() as Paragraph;
        const whole = (html && `<${tag}>${html}</${tag}>`) + boxes;
        if (open.length > 0) open[open.length - 1].boxes += whole;
        else if (whole !== "") finished.push(whole);
      }
    },
    text(text) {
      if (!isText) return;
      const escaped = escapeHtml(text);
      if (isReading) reading += escaped;
      else append(run.isRaised ? `<sup>${escaped}</sup>` : run.isStruck ? `<s>${escaped}</s>` : escaped);
    },
  });
  return finished.join("");
}

export function readDocx(bytes: Buffer, name: string): Extracted {
  return readArchive(bytes, name, "DOCX", (parts) => {
    const [body, styles, ...notes] = ["document", "styles", "footnotes", "endnotes"].map(
      (kind) =>
        Object.entries(parts).find(([path]) => new RegExp(`^word/${kind}\\d*\\.xml$`, "i").test(path))?.[1],
    );
    if (!body) throw new Error("The archive has no document.");
    const known = readStyles(styles, name);
    return readHtml([body, ...notes].map((xml) => (xml ? toHtml(xml, name, known) : "")).join(""), name);
  });
}
