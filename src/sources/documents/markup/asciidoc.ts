// Reads AsciiDoc, following Asciidoctor's language documentation, plus the underlined titles of the older
// syntax.
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { STRIKETHROUGH, taskBox } from "../marks.js";
import { closingFinder, LineWriter, type MarkupText, keepingLineCount } from "./lines.js";

/** Matches a section title, such as `== Install`. */
const HEADING = /^(={1,6}|#{1,6}) +(\S.*)/;
/** The characters that underline a title in the older syntax, from the highest level to the lowest. */
const UNDERLINES = "=-~^+";
/** Matches an attribute entry, such as `:author: Ann Lee`, and captures its name and value. */
const ATTRIBUTE = /^:(!?\w[\w-]*!?):(?: +(.*)|$)/;
/**
 * Matches the names of the attributes that are document metadata, such as `revdate` or `page-layout`. Other
 * attributes configure the converter or abbreviate text.
 */
const METADATA_ATTRIBUTE =
  /^(?:authors?|email|revnumber|revdate|date|description|keywords|tags|categories|status|draft|(?:page|jbake)-.*)$/;
/**
 * Matches the delimiter of a block that is not prose: a comment (`////`), a listing (`----` or three
 * backticks), a literal (`....`) or a passthrough (`++++`).
 */
const RAW_DELIMITER = /^(?:\/{4,}|-{4,}|\.{4,}|\+{4,}|```)/;
/**
 * Matches a line that prints no text: a comment (`// note`), a block's attribute list or anchor
 * (`[source,js]`), another delimiter (`====`), or a block macro (`include::a.adoc[]`).
 */
const SKIPPED_LINE =
  /^(?:\/\/|\[.*\]$|(?:[=*_]{4,}|--|[|,:!]={3,}|\+|'{3,}|<{3,})$|(?:include|if(?:n?def|eval)|endif|toc|video|audio)::\S*\[.*\]$)/;
const MAX_ATTRIBUTE_LENGTH = 200;
/** The number of leading lines that are searched in advance for attributes, to which the title may refer. */
const HEADER_LINES = 50;
/** Matches the attribute list of a quotation, such as `[quote, Ann Lee]`, and captures the attribution. */
const ATTRIBUTION = /^\[(?:quote|verse), *(.+)\]$/;
/** Matches a list item's marker and its checkbox, if any, such as `* [x] ` or `1. `. */
const ITEM = /^(?:\*{1,5}|-|\.{1,5}|\d{1,4}\.|<\d{1,3}>) +(?:\[([ x*])\] )?/;

/**
 * Matches inline markup. The alternatives, in order:
 *   - code between backticks;
 *   - a macro or URL, capturing its name, target and text: `link:a.html[Text]`;
 *   - a cross reference: `<<id,Text>>`;
 *   - an anchor, `[[id]]`, an index term, `(((term)))`, or an emphasis marker inside a word, `un**tie`;
 *   - emphasis, capturing its role, marker and text: `[.line-through]#old#`.
 */
const INLINE =
  /`\+?([^`]{1,500}?)\+?`|\b([a-z]{2,12})::?(?!:)([^\s[]{0,500})\[([^\]]{0,1000})\]|<<([\w:.#/-][^<>]{0,300})>>|\[\[[^[\]]{1,200}\]\]|\(\(\([^()]{1,200}\)\)\)|(?<=\p{L})(?:\*\*|##)(?=\p{L})|(?<![\p{L}\p{N}\\*_#+])(?:\[\.?([\w. -]{1,50})\])?(\*\*?|__?|##?|\+{1,3})(?=[^\s*_#+]|[_*]\w)([^]{1,300}?)(?<=\S)\7(?:(?<=\*\*|##)|(?![\p{L}\p{N}]))/gu;

/** Returns the text that an inline macro prints, such as `Text` for `link:a.html[Text]`. */
function macroText(name: string, target: string, text: string): string {
  if (/^(?:stem|latexmath|asciimath)$/.test(name)) return formulaText(text);
  if (/^(?:anchor|indexterm|icon)$/.test(name)) return "";
  if (name === "footnote") return ` (${text})`;
  // Removes named attributes, such as `, width=200`, and the `^` that opens a link in a new window.
  const label = text.replace(/(?:^|,) *[\w-]+=(?:"[^"]*"|[^,]*)|\^$/g, "");
  if (name === "image") return label.split(",")[0];
  if (/^(?:https?|ftp|irc|mailto|link|xref|pass)$/.test(name))
    return label || (name === "xref" ? target.replace(/\.adoc\b/, "") : "");
  return `${target} ${label}`.trim();
}

function inlineText(markup: string): string {
  return markup.replace(INLINE, (whole, ...groups: (string | undefined)[]) => {
    const [code, macro, target = "", text = "", reference, role, marker, inner] = groups;
    if (code !== undefined) return code;
    if (macro !== undefined) return keepingLineCount(inlineText(macroText(macro, target, text)), whole);
    if (reference !== undefined) return keepingLineCount(reference.replace(/^[^,]*, */, ""), whole);
    if (inner === undefined) return keepingLineCount("", whole);
    const words = marker?.startsWith("+") ? inner : inlineText(inner);
    return role?.includes("line-through") ? STRIKETHROUGH + words + STRIKETHROUGH : words;
  });
}

/**
 * Adds the metadata of a line in the document header. The first line under the title is the author line, as
 * in `Name <address>; Name`. The second is the revision line, which may have a date, as in `v1.0,
 * 2024-03-01`.
 */
function addHeaderLine(fields: FieldCollector, line: string, isAuthors: boolean): void {
  if (isAuthors) for (const author of line.split(";")) fields.add("author", author.replace(/<.*/, ""));
  else fields.add("date", /\d{4}-\d\d-\d\d|\p{L}+ \d\d?, \d{4}/u.exec(line)?.[0] ?? "");
}

export function readAsciidoc(source: string, fields: FieldCollector): MarkupText {
  const lines = source.split("\n").map((line) => line.trimEnd());
  const attributes = new Map(
    Object.entries({
      nbsp: " ",
      sp: " ",
      empty: "",
      plus: "+",
      pp: "++",
      cpp: "C++",
      vbar: "|",
      amp: "&",
      lt: "<",
      gt: ">",
    }),
  );
  // The title comes before the attributes that it may refer to, so the header's attributes are read in
  // advance.
  for (const line of lines.slice(0, HEADER_LINES).reverse()) {
    const [, name, value = ""] = ATTRIBUTE.exec(line) ?? [];
    if (name !== undefined) attributes.set(name, value.slice(0, MAX_ATTRIBUTE_LENGTH));
  }
  const substitute = (text: string): string =>
    text.replace(/\{([\w-]+)\}/g, (reference, name: string) => attributes.get(name) ?? reference);
  const writer = new LineWriter((markup) => inlineText(substitute(markup)));
  const findClosing = closingFinder(lines);
  /** The number of header lines read since the title. Undefined outside the document header. */
  let headerLines: number | undefined;
  let hasHeading = false;
  let isInTable = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    const nextLine = lines[at + 1] ?? "";
    const isUnderlined =
      /^([-=~^+])\1+$/.test(nextLine) &&
      /^[\p{L}\p{N}]/u.test(line) &&
      Math.abs(nextLine.length - line.length) <= 1;
    const heading = HEADING.exec(line);
    const attribute = ATTRIBUTE.exec(line);
    const delimiter = RAW_DELIMITER.exec(line)?.[0];
    const end = delimiter === line || delimiter === "```" ? findClosing(delimiter, at) : undefined;
    if (line === "") headerLines = undefined;
    if (/^\|={3,}$/.test(line)) isInTable = !isInTable;

    if (end !== undefined) {
      const isFormula = /^\[(?:stem|latexmath)/.test(lines[at - 1] ?? "");
      const isSkipped = line.startsWith("/") || (line.startsWith("+") && !isFormula);
      writer.skip();
      for (at++; at < end; at++) {
        if (isSkipped || /^include::/.test(lines[at])) writer.literal("");
        else writer.literal(isFormula ? formulaText(lines[at]) : lines[at]);
      }
      writer.skip();
    } else if (heading || isUnderlined) {
      const level = heading ? heading[1].length : 1 + UNDERLINES.indexOf(nextLine[0]);
      const words = heading?.[2].replace(/ =+$/, "") ?? line;
      if (level === 1 && !hasHeading) {
        fields.add("title", inlineText(substitute(words)));
        headerLines = 0;
      }
      hasHeading = true;
      writer.heading(words, level);
      if (!heading) {
        writer.skip();
        at++;
      }
    } else if (attribute) {
      const [, name, rawValue = ""] = attribute;
      // An attribute's value is truncated, so that attributes that refer to one another cannot grow
      // exponentially.
      attributes.set(name, substitute(rawValue).slice(0, MAX_ATTRIBUTE_LENGTH));
      if (METADATA_ATTRIBUTE.test(name))
        fields.add(name.replace(/^(?:page-|jbake-|rev(?=date))/, ""), substitute(rawValue));
      writer.skip();
    } else if (ATTRIBUTION.test(line)) writer.prose(line.replace(ATTRIBUTION, "$1:"));
    else if (SKIPPED_LINE.test(line) && !/^\[[^\]]*\][#*_]/.test(line)) writer.skip();
    else if (headerLines !== undefined && headerLines < 2 && !/[.!?]$/.test(line)) {
      addHeaderLine(fields, line, headerLines === 0);
      headerLines++;
      writer.literal(line);
    } else {
      const item = ITEM.exec(line.trimStart());
      const box = item?.[1] === undefined ? "" : `${taskBox(item[1] !== " ")} `;
      const text = line
        .trimStart()
        .slice(item?.[0].length)
        .replace(/^\.(?=[^\s.])| \+$|(?<=\S:):{1,3}(?= |$)/g, "");
      writer.prose(
        box + (isInTable ? text.replace(/(?:(?<!\S)[\d.+*<^>]{0,8}[adehlms]?)?\| ?/g, " ") : text),
      );
    }
  }
  return writer.finish();
}
