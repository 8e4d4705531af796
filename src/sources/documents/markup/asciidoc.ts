// AsciiDoc, after the language documentation of Asciidoctor, with the underlined titles of its older syntax.
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { STRUCK, taskBox } from "../marks.js";
import { closingFinder, LineWriter, type MarkupText, onSameLines } from "./lines.js";

const HEADING = /^(={1,6}|#{1,6}) +(\S.*)/;
const UNDERLINES = "=-~^+";
const ATTRIBUTE = /^:(!?\w[\w-]*!?):(?: +(.*)|$)/;
/** The attributes that describe a document. The others set up its converter, or are abbreviations for its text. */
const DESCRIBING =
  /^(?:authors?|email|revnumber|revdate|date|description|keywords|tags|categories|status|draft|(?:page|jbake)-.*)$/;
/** The delimiter of a block whose lines are not prose: a comment, a listing, a literal or a passthrough. */
const RAW_DELIMITER = /^(?:\/{4,}|-{4,}|\.{4,}|\+{4,}|```)/;
/** Comments, the attributes and anchors of a block, other delimiters, and macros that take a whole line. */
const UNREAD_LINE =
  /^(?:\/\/|\[.*\]$|(?:[=*_]{4,}|--|[|,:!]={3,}|\+|'{3,}|<{3,})$|(?:include|if(?:n?def|eval)|endif|toc|video|audio)::\S*\[.*\]$)/;
const LONGEST_ATTRIBUTE = 200;
const HEADER_LINES = 50;
const ATTRIBUTION = /^\[(?:quote|verse), *(.+)\]$/;
const ITEM = /^(?:\*{1,5}|-|\.{1,5}|\d{1,4}\.|<\d{1,3}>) +(?:\[([ x*])\] )?/;

/**
 * In order: code; a macro or a web address, with its name, target and text; a cross reference; an anchor, an index term or a sign of emphasis inside a word;
 * and emphasis, with its role, its sign and its text.
 */
const INLINE =
  /`\+?([^`]{1,500}?)\+?`|\b([a-z]{2,12})::?(?!:)([^\s[]{0,500})\[([^\]]{0,1000})\]|<<([\w:.#/-][^<>]{0,300})>>|\[\[[^[\]]{1,200}\]\]|\(\(\([^()]{1,200}\)\)\)|(?<=\p{L})(?:\*\*|##)(?=\p{L})|(?<![\p{L}\p{N}\\*_#+])(?:\[\.?([\w. -]{1,50})\])?(\*\*?|__?|##?|\+{1,3})(?=[^\s*_#+]|[_*]\w)([^]{1,300}?)(?<=\S)\7(?:(?<=\*\*|##)|(?![\p{L}\p{N}]))/gu;

function macroText(name: string, target: string, text: string): string {
  if (/^(?:stem|latexmath|asciimath)$/.test(name)) return formulaText(text);
  if (/^(?:anchor|indexterm|icon)$/.test(name)) return "";
  if (name === "footnote") return ` (${text})`;
  const label = text.replace(/(?:^|,) *[\w-]+=(?:"[^"]*"|[^,]*)|\^$/g, "");
  if (name === "image") return label.split(",")[0];
  if (/^(?:https?|ftp|irc|mailto|link|xref|pass)$/.test(name))
    return label || (name === "xref" ? target.replace(/\.adoc\b/, "") : "");
  return `${target} ${label}`.trim();
}

function unwrap(markup: string): string {
  return markup.replace(INLINE, (whole, ...groups: (string | undefined)[]) => {
    const [code, macro, target = "", text = "", reference, role, sign, inner] = groups;
    if (code !== undefined) return code;
    if (macro !== undefined) return onSameLines(unwrap(macroText(macro, target, text)), whole);
    if (reference !== undefined) return onSameLines(reference.replace(/^[^,]*, */, ""), whole);
    if (inner === undefined) return onSameLines("", whole);
    const words = sign?.startsWith("+") ? inner : unwrap(inner);
    return role?.includes("line-through") ? STRUCK + words + STRUCK : words;
  });
}

/** The line under the title names the authors, as in `Name <address>; Name`. The next may have the version and the date. */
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
  // The title comes before the attributes that it may refer to.
  for (const line of lines.slice(0, HEADER_LINES).reverse()) {
    const [, name, value = ""] = ATTRIBUTE.exec(line) ?? [];
    if (name !== undefined) attributes.set(name, value.slice(0, LONGEST_ATTRIBUTE));
  }
  const substitute = (text: string): string =>
    text.replace(/\{([\w-]+)\}/g, (reference, name: string) => attributes.get(name) ?? reference);
  const writer = new LineWriter((markup) => unwrap(substitute(markup)));
  const findClosing = closingFinder(lines);
  /** How many lines of the header have followed the title. Undefined outside the header. */
  let headerLines: number | undefined;
  let hasHeading = false;
  let isInTable = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    const under = lines[at + 1] ?? "";
    const isUnderlined =
      /^([-=~^+])\1+$/.test(under) &&
      /^[\p{L}\p{N}]/u.test(line) &&
      Math.abs(under.length - line.length) <= 1;
    const heading = HEADING.exec(line);
    const attribute = ATTRIBUTE.exec(line);
    const delimiter = RAW_DELIMITER.exec(line)?.[0];
    const end = delimiter === line || delimiter === "```" ? findClosing(delimiter, at) : undefined;
    if (line === "") headerLines = undefined;
    if (/^\|={3,}$/.test(line)) isInTable = !isInTable;

    if (end !== undefined) {
      const isFormula = /^\[(?:stem|latexmath)/.test(lines[at - 1] ?? "");
      const isUnread = line.startsWith("/") || (line.startsWith("+") && !isFormula);
      writer.skip();
      for (at++; at < end; at++)
        writer.literal(
          isUnread || /^include::/.test(lines[at]) ? "" : isFormula ? formulaText(lines[at]) : lines[at],
        );
      writer.skip();
    } else if (heading || isUnderlined) {
      const level = heading ? heading[1].length : 1 + UNDERLINES.indexOf(under[0]);
      const words = heading?.[2].replace(/ =+$/, "") ?? line;
      if (level === 1 && !hasHeading) {
        fields.add("title", unwrap(substitute(words)));
        headerLines = 0;
      }
      hasHeading = true;
      writer.heading(words, level);
      if (!heading) writer.skip();
      if (!heading) at++;
    } else if (attribute) {
      const [, name, typed = ""] = attribute;
      // A value is cut short, so that attributes which refer to one another cannot multiply the text.
      attributes.set(name, substitute(typed).slice(0, LONGEST_ATTRIBUTE));
      if (DESCRIBING.test(name))
        fields.add(name.replace(/^(?:page-|jbake-|rev(?=date))/, ""), substitute(typed));
      writer.skip();
    } else if (ATTRIBUTION.test(line)) writer.prose(line.replace(ATTRIBUTION, "$1:"));
    else if (UNREAD_LINE.test(line) && !/^\[[^\]]*\][#*_]/.test(line)) writer.skip();
    else if (headerLines !== undefined && headerLines < 2 && !/[.!?]$/.test(line)) {
      addHeaderLine(fields, line, headerLines++ === 0);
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
