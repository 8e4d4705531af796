// Reads a Word file (WordprocessingML) by converting it to HTML, because the HTML reader already handles
// headings, footnote marks and ruby.
import type { Extracted } from "../content.js";
import { readHtml } from "../html/html.js";
import { tagSet } from "../html/tags.js";
import { readArchive } from "./archive.js";
import { escapeHtml, visitXml } from "./xml.js";

/**
 * The elements that are skipped: tracked deletions and moves, the earlier formatting in a tracked change, and
 * `mc:Choice`, whose content is repeated in the `mc:Fallback` beside it.
 */
const SKIPPED_ELEMENTS = tagSet("del moveFrom pPrChange rPrChange Choice");
/**
 * The HTML that the start tag of each of these elements adds to its paragraph. An equation is read as its
 * symbols, with a space between its parts, such as a numerator (`num`) and a denominator (`den`).
 */
const HTML_AT_START_TAG: ReadonlyMap<string, string> = new Map([
  ...["br", "cr"].map((name) => [name, "<br>"] as const),
  ...["tab", "ptab", "oMath", "e", "num", "den", "fName"].map((name) => [name, " "] as const),
  ["noBreakHyphen", "\u2011"],
  ["softHyphen", "\u00ad"],
]);

/** The ids of the title and heading styles, and the ids of the styles that hide their text. */
type Styles = Readonly<Record<"headings" | "hidden", ReadonlySet<string | undefined>>>;

/** Reads an on/off property such as `<w:vanish/>`, which is on unless its value is `0`, `false` or `off`. */
const isOn = (value: string | undefined): boolean => !/^(?:0|false|off)$/.test(value ?? "");

/**
 * Finds the heading styles and the hidden styles in styles.xml. A heading style is recognised by its name,
 * such as "heading 1", because Word translates a style's id but keeps its name in English.
 */
function readStyles(xml: Uint8Array | undefined, name: string): Styles {
  const headings = new Set<string | undefined>([1, 2, 3, 4, 5, 6].map((level) => `Heading${level}`));
  const hidden = new Set<string | undefined>();
  const derivedStyles = new Map<string | undefined, Set<string>>();
  const shown = new Set<string>();
  let id = "";
  visitXml(xml ?? new Uint8Array(), name, {
    open(element, value) {
      if (element === "style") id = value("styleId") ?? "";
      else if (element === "name" && /^(?:title|heading(?: [1-6])?)$/i.test(value("val") ?? ""))
        headings.add(id);
      else if (element === "basedOn") {
        const parent = value("val");
        const children = derivedStyles.get(parent) ?? new Set<string>();
        children.add(id);
        derivedStyles.set(parent, children);
      } else if (element === "vanish") (isOn(value("val")) ? hidden : shown).add(id);
    },
  });
  // A style that is `basedOn` a hidden style is hidden too, unless it turns `vanish` off. The loop also
  // visits the styles that it adds to the set, so it reaches every descendant.
  for (const style of hidden)
    for (const derived of derivedStyles.get(style) ?? []) if (!shown.has(derived)) hidden.add(derived);
  return { headings, hidden };
}

interface Paragraph {
  tag: "p" | "h1" | "li";
  html: string;
  isHidden?: boolean;
  /** The HTML of the text boxes that are anchored in the paragraph. It is written after the paragraph. */
  boxes: string;
}

/** Converts the paragraphs of the document body, the footnotes or the endnotes to HTML. */
function toHtml(xml: Uint8Array, name: string, { headings, hidden }: Styles): string {
  const finished: string[] = [];
  const open: Paragraph[] = [];
  let run = { isRaised: false, isStruck: false, isHidden: false };
  let inTextElement = false;
  // Ruby text (`rt`) precedes its base text in Word and follows it in HTML, so it is buffered.
  let inRubyText = false;
  let rubyText = "";
  let notes = 0;
  const append = (html: string): void => {
    const paragraph = open.at(-1);
    if (paragraph && !run.isHidden) paragraph.html += html;
  };
  visitXml(xml, name, {
    skipped: SKIPPED_ELEMENTS,
    open(element, value) {
      const paragraph = open.at(-1);
      if (element === "p") open.push({ tag: "p", html: "", boxes: "" });
      else if (element === "r")
        run = { isRaised: false, isStruck: false, isHidden: paragraph?.isHidden === true };
      else if (element === "rStyle") run.isHidden ||= hidden.has(value("val"));
      else if (element === "t") inTextElement = true;
      else if (element === "rt") inRubyText = true;
      else if (element === "pStyle" && paragraph) {
        paragraph.isHidden = hidden.has(value("val"));
        if (headings.has(value("val"))) paragraph.tag = "h1";
      } else if (element === "numPr" && paragraph?.tag === "p") paragraph.tag = "li";
      else if (element === "vanish") run.isHidden = isOn(value("val"));
      else if (element === "strike" || element === "dstrike") run.isStruck ||= isOn(value("val"));
      else if (element === "vertAlign") run.isRaised = value("val") === "superscript";
      else if (element === "position") run.isRaised ||= Number.parseFloat(value("val") ?? "") > 0;
      else if (element === "footnoteReference" || element === "endnoteReference") {
        notes++;
        append(`[${notes}]`);
      } else append(HTML_AT_START_TAG.get(element) ?? "");
    },
    close(element) {
      if (element === "t") inTextElement = false;
      else if (element === "oMath") append(" ");
      else if (element === "rt") inRubyText = false;
      else if (element === "ruby") {
        append(`<rt>${rubyText} </rt>`);
        rubyText = "";
      } else if (element === "p") {
        const { tag, html, boxes } = open.pop() as Paragraph;
        const whole = (html && `<${tag}>${html}</${tag}>`) + boxes;
        if (open.length > 0) open[open.length - 1].boxes += whole;
        else if (whole !== "") finished.push(whole);
      }
    },
    text(text) {
      if (!inTextElement) return;
      const escaped = escapeHtml(text);
      if (inRubyText) rubyText += escaped;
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
    const styleIds = readStyles(styles, name);
    return readHtml([body, ...notes].map((xml) => (xml ? toHtml(xml, name, styleIds) : "")).join(""), name);
  });
}
