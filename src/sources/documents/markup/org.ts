// Org notes, after "Org Syntax" (orgmode.org/worg/org-syntax.html).
import { symbolOf, withPlainFormulas } from "../../tex.js";
import { commaList, type FieldCollector } from "../fields.js";
import { STRUCK, taskBox } from "../marks.js";
import {
  closingFinder,
  LineWriter,
  type MarkupText,
  noteName,
  onSameLines,
  withLinkTargets,
} from "./lines.js";

const HEADLINE = /^(\*+)\s+(.*)/;
const HEADLINE_TAGS = /(?<!\S):([\p{L}\p{N}_@#%:]+):$/u;
const KEYWORD = /^#\+([\w-]+)(?:\[[^\]]*\])?:(.*)/;
const PROPERTY = /^:([^\s:]+?)\+?:(.*)/;
/** These keywords tell Emacs or an exporter what to do, and say nothing about the note. */
const SETTING =
  /^(?:attr_|html|latex|beamer|odt_|texinfo|export_|infojs|hugo_(?:base_dir|section)|cite_)|^(?:options|startup|setupfile|include|name|label|results|tblfm|tblname|header|headers|header-args|property|macro|link|(?:seq_|typ_)?todo|priorities|columns|archive|bind|call|toc|index|[cfkptv]index|plot|begin|end|select_tags|exclude_tags|bibliography|print_bibliography)$/i;
/** Comments, the times of a task, and the rules of a table. */
const UNREAD_LINE = /^(?:#(?:\s|$)|#\+end[_:]|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK): *[<[]|\|-|-{5,}$)/i;

const LINK = /\[\[((?:[^[\]\\]|\\.){1,2000})\](?:\[([^[\]]{1,2000})\])?\]/;
/** Emphasis starts after white space or an opening sign, and runs over two lines at most. */
const EMPHASIS =
  /(?<![^\s('"{-])(?<sign>[*/_+=~])(?=\S)([^\n]{0,300}?(?:\n[^\n]{0,300}?)?)(?<=\S)\k<sign>(?![^\s.,;:!?'")}[\]\\-])/;
const LINK_OR_EMPHASIS = new RegExp(`${LINK.source}|${EMPHASIS.source}`, "g");
const INLINE_FOOTNOTE = /\[fn:[\w-]*:([^[\]]{0,2000})\]/g;
const ENTITY = /(?<![\w\\:])\\([a-zA-Z]{2,12})(?:\{\})?(?![a-zA-Z\\])/g;
/** Footnote marks, citations, macros, targets, text for one exporter, priorities and line breaks. */
const UNREAD_INLINE =
  /\[fn:[\w-]+\]|\[cite[:/][^\]\n]{1,300}\]|\{\{\{[^{}\n]{1,300}\}\}\}|(?<!<)<<[^<>\s][^<>\n]{0,99}>>(?!>)|@@[\w-]+:[^@\n]{0,500}@@|\[#[A-Z]\] ?|\\\\$/gm;

/** What a link with no description shows. An id, a web address and a picture show no words. */
function bareLink(target: string): string {
  if (/^(?:id|https?):|\.(?:png|jpe?g|gif|svg|webp)$/i.test(target)) return "";
  const path = target.replace(/^(?:file|roam):|^[*#]/, "");
  return noteName(path) ?? path;
}

function inline(markup: string): string {
  const targets: string[] = [];
  const unwrap = (text: string): string =>
    text.replace(
      LINK_OR_EMPHASIS,
      (whole, target?: string, label?: string, sign?: string, inner: string = "") => {
        if (target === undefined)
          return sign === "=" || sign === "~"
            ? inner
            : sign === "+"
              ? STRUCK + unwrap(inner) + STRUCK
              : unwrap(inner);
        // Org-roam and Denote put a time before a note's name.
        const name = noteName(target.replace(/^file:/, ""))?.replace(/^\d{8}T?\d*-*/, "");
        if (name) targets.push(name);
        return onSameLines(label === undefined ? bareLink(target) : unwrap(label), whole);
      },
    );
  return withLinkTargets(
    unwrap(withPlainFormulas(markup))
      .replace(INLINE_FOOTNOTE, " ($1)")
      .replace(ENTITY, (whole, name: string) => symbolOf(name) ?? whole)
      .replace(UNREAD_INLINE, ""),
    targets,
  );
}

/** Org parts a list by commas, as in `a, b c`, or else by colons or spaces, with quotes around an item of several words. */
function itemsOf(typed: string): string[] {
  if (typed.includes(",") && !typed.includes('"')) return commaList(typed);
  return Array.from(typed.matchAll(/"([^"]+)"|[^\s:",]+/g), ([bare, quoted]) => quoted ?? bare);
}

function addField(fields: FieldCollector, name: string, value: string): void {
  if (SETTING.test(name)) return;
  const timestamp = /^\s*[<[](\d{4}-\d\d-\d\d)(?: [^\s\d\]>]+)?( \d\d:\d\d)?[^\]>]*[\]>]\s*$/.exec(value);
  if (timestamp) fields.add(name, timestamp[1] + (timestamp[2] ?? ""));
  else fields.add(name, /^(?:sub)?title$/i.test(name) ? inline(value) : value, itemsOf);
}

function writeProse(writer: LineWriter, line: string): void {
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
  /** The level of the headline whose whole subtree is a comment. */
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
    if (commentLevel < Infinity || UNREAD_LINE.test(line)) {
      writer.skip();
      continue;
    }
    // A block or a drawer counts only if it closes before the next headline.
    const block = /^#\+begin_(\S+)/i.exec(line)?.[1].toLowerCase();
    const closing = block
      ? `#+end_${block}`
      : /^:[\w-]+:$/.test(line) && !/^:end:$/i.test(line)
        ? ":end:"
        : "";
    const end = findClosing(closing, at) ?? Infinity;
    const keyword = KEYWORD.exec(line);
    if (
      end < (headlines[passedHeadlines] ?? lines.length) &&
      /^(?:src|example|comment|export|)$/.test(block ?? "")
    ) {
      const holdsProperties = /^:properties:$/i.test(line);
      writer.skip();
      for (at++; at < end; at++) {
        const property = holdsProperties && PROPERTY.exec(lines[at].trim());
        // A headline's properties are its own, but a note is also found by the names of its headlines.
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
