// Reads Org files, following "Org Syntax" (orgmode.org/worg/org-syntax.html).
import { symbolOf, withPlainFormulas } from "../../tex.js";
import { commaList, type FieldCollector } from "../fields.js";
import { STRIKETHROUGH, taskBox } from "../marks.js";
import {
  closingFinder,
  LineWriter,
  type MarkupText,
  noteName,
  keepingLineCount,
  withLinkTargets,
} from "./lines.js";

const HEADLINE = /^(\*+)\s+(.*)/;
/** Matches the tags at the end of a headline, such as `:work:urgent:`. */
const HEADLINE_TAGS = /(?<!\S):([\p{L}\p{N}_@#%:]+):$/u;
/** Matches a keyword line, such as `#+title: Notes`, and captures its key and value. */
const KEYWORD = /^#\+([\w-]+)(?:\[[^\]]*\])?:(.*)/;
/** Matches a line of a property drawer, such as `:ROAM_ALIASES: plan`, and captures its name and value. */
const PROPERTY = /^:([^\s:]+?)\+?:(.*)/;
/**
 * Matches the keywords that configure Emacs or an exporter and are not metadata, such as `startup` or
 * `latex_header`.
 */
const SETTING =
  /^(?:attr_|html|latex|beamer|odt_|texinfo|export_|infojs|hugo_(?:base_dir|section)|cite_)|^(?:options|startup|setupfile|include|name|label|results|tblfm|tblname|header|headers|header-args|property|macro|link|(?:seq_|typ_)?todo|priorities|columns|archive|bind|call|toc|index|[cfkptv]index|plot|begin|end|select_tags|exclude_tags|bibliography|print_bibliography)$/i;
/**
 * Matches a line that prints no text: a comment (`# note`), a block's end (`#+end_quote`), a planning or
 * clock line (`DEADLINE: <2024-03-01>`), a table rule (`|---`) or a horizontal rule (`-----`).
 */
const SKIPPED_LINE = /^(?:#(?:\s|$)|#\+end[_:]|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK): *[<[]|\|-|-{5,}$)/i;

/** Matches a link, such as `[[file:plan.org][the plan]]`, and captures its target and description. */
const LINK = /\[\[((?:[^[\]\\]|\\.){1,2000})\](?:\[([^[\]]{1,2000})\])?\]/;
/**
 * Matches text markup such as `*bold*` or `~code~`, and captures its marker and contents. The markup starts
 * after white space or opening punctuation, and spans at most two lines.
 */
const EMPHASIS =
  /(?<![^\s('"{-])(?<sign>[*/_+=~])(?=\S)([^\n]{0,300}?(?:\n[^\n]{0,300}?)?)(?<=\S)\k<sign>(?![^\s.,;:!?'")}[\]\\-])/;
const LINK_OR_EMPHASIS = new RegExp(`${LINK.source}|${EMPHASIS.source}`, "g");
/** Matches an inline footnote, such as `[fn::See below]`, and captures its definition. */
const INLINE_FOOTNOTE = /\[fn:[\w-]*:([^[\]]{0,2000})\]/g;
/** Matches an entity, such as `\alpha` or `\alpha{}`, and captures its name. */
const ENTITY = /(?<![\w\\:])\\([a-zA-Z]{2,12})(?:\{\})?(?![a-zA-Z\\])/g;
/**
 * Matches inline objects that print no words: a footnote reference (`[fn:1]`), a citation (`[cite:@key]`), a
 * macro (`{{{date}}}`), a target (`<<here>>`), an export snippet (`@@html:<b>@@`), a priority (`[#A]`) or a
 * line break (`\\`).
 */
const SKIPPED_INLINE =
  /\[fn:[\w-]+\]|\[cite[:/][^\]\n]{1,300}\]|\{\{\{[^{}\n]{1,300}\}\}\}|(?<!<)<<[^<>\s][^<>\n]{0,99}>>(?!>)|@@[\w-]+:[^@\n]{0,500}@@|\[#[A-Z]\] ?|\\\\$/gm;

/** Returns the text of a link that has no description. An id link, a web URL and an image have no text. */
function bareLinkText(target: string): string {
  if (/^(?:id|https?):|\.(?:png|jpe?g|gif|svg|webp)$/i.test(target)) return "";
  const path = target.replace(/^(?:file|roam):|^[*#]/, "");
  return noteName(path) ?? path;
}

function inline(markup: string): string {
  const targets: string[] = [];
  const unwrap = (text: string): string =>
    text.replace(
      LINK_OR_EMPHASIS,
      (whole, target?: string, label?: string, marker?: string, inner: string = "") => {
        if (target === undefined) {
          if (marker === "=" || marker === "~") return inner;
          return marker === "+" ? STRIKETHROUGH + unwrap(inner) + STRIKETHROUGH : unwrap(inner);
        }
        // Org-roam and Denote start a note's file name with a timestamp, as in `20240301T101500--plan.org`.
        const name = noteName(target.replace(/^file:/, ""))?.replace(/^\d{8}T?\d*-*/, "");
        if (name) targets.push(name);
        return keepingLineCount(label === undefined ? bareLinkText(target) : unwrap(label), whole);
      },
    );
  return withLinkTargets(
    unwrap(withPlainFormulas(markup))
      .replace(INLINE_FOOTNOTE, " ($1)")
      .replace(ENTITY, (whole, name: string) => symbolOf(name) ?? whole)
      .replace(SKIPPED_INLINE, ""),
    targets,
  );
}

/**
 * Splits a list of tags or aliases at commas, as in `a, b c`, or else at colons and spaces, as in `:a:b:` and
 * `a "b c"`, where quotes enclose an item of several words.
 */
function itemsOf(raw: string): string[] {
  if (raw.includes(",") && !raw.includes('"')) return commaList(raw);
  return Array.from(raw.matchAll(/"([^"]+)"|[^\s:",]+/g), ([bare, quoted]) => quoted ?? bare);
}

function addField(fields: FieldCollector, name: string, value: string): void {
  if (SETTING.test(name)) return;
  // A timestamp such as `<2024-03-01 Fri 10:15>` is stored as `2024-03-01 10:15`.
  const timestamp = /^\s*[<[](\d{4}-\d\d-\d\d)(?: [^\s\d\]>]+)?( \d\d:\d\d)?[^\]>]*[\]>]\s*$/.exec(value);
  if (timestamp) fields.add(name, timestamp[1] + (timestamp[2] ?? ""));
  else fields.add(name, /^(?:sub)?title$/i.test(name) ? inline(value) : value, itemsOf);
}

function writeProse(writer: LineWriter, line: string): void {
  // Matches a list item's bullet and its checkbox, if any, such as `- [X] `.
  const item = /^(?:[-+*]|\d{1,4}[.)]) +(?:\[([ xX-])\] )?/.exec(line);
  const box = item?.[1] === undefined ? "" : `${taskBox(/x/i.test(item[1]))} `;
  const text = box + line.slice(item?.[0].length);
  writer.prose(line.startsWith("|") ? text.replace(/ *\| */g, " ") : text.replace(" :: ", ": "));
}

export function readOrg(source: string, fields: FieldCollector): MarkupText {
  const lines = source.split("\n");
  const writer = new LineWriter(inline);
  const findClosing = closingFinder(lines);
  const headlines = lines.flatMap((line, at) => (HEADLINE.test(line) ? at : []));
  let passedHeadlines = 0;
  /** The level of the COMMENT headline whose subtree is being skipped, or Infinity outside such a subtree. */
  let commentLevel = Infinity;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at].trim();
    const headline = HEADLINE.exec(lines[at]);
    if (headline) {
      const [, { length: level }, words] = headline;
      passedHeadlines++;
      if (level <= commentLevel) commentLevel = /^(?:[A-Z]+ )?COMMENT\b/.test(words) ? level : Infinity;
      if (level < commentLevel) {
        fields.add("tags", HEADLINE_TAGS.exec(words.trimEnd())?.[1] ?? "", itemsOf);
        writer.heading(words.trimEnd().replace(HEADLINE_TAGS, ""), level);
        continue;
      }
    }
    if (commentLevel < Infinity || SKIPPED_LINE.test(line)) {
      writer.skip();
      continue;
    }
    // A `#+begin_` block or a drawer, such as `:PROPERTIES:`, is recognised only if it closes before the next
    // headline.
    const block = /^#\+begin_(\S+)/i.exec(line)?.[1].toLowerCase();
    let closing = "";
    if (block) closing = `#+end_${block}`;
    else if (/^:[\w-]+:$/.test(line) && !/^:end:$/i.test(line)) closing = ":end:";
    const end = findClosing(closing, at) ?? Infinity;
    const keyword = KEYWORD.exec(line);
    if (
      end < (headlines[passedHeadlines] ?? lines.length) &&
      /^(?:src|example|comment|export|)$/.test(block ?? "")
    ) {
      const isPropertyDrawer = /^:properties:$/i.test(line);
      writer.skip();
      for (at++; at < end; at++) {
        const property = isPropertyDrawer && PROPERTY.exec(lines[at].trim());
        // Only the properties before the first headline describe the file. A headline's aliases are kept too,
        // so that the note is found by them.
        if (property && (passedHeadlines === 0 || /alias/i.test(property[1])))
          addField(fields, property[1], property[2]);
        writer.literal(
          block === "src" || block === "example" ? lines[at].replace(/^\s*,(?=\*|#\+)/, "") : "",
        );
      }
      writer.skip();
    } else if (keyword && /^caption$/i.test(keyword[1])) writer.prose(keyword[2]);
    else if (keyword || block) {
      if (keyword) addField(fields, keyword[1], keyword[2]);
      writer.skip();
    } else if (/^:(?: |$)/.test(line)) writer.literal(line.slice(1));
    else writeProse(writer, line);
  }
  return writer.finish();
}
