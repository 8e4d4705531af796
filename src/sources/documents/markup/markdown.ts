/** Reads Markdown as the words that it displays, with each word on the same line as in the source. */
import { unescape } from "node:querystring";
import MarkdownIt, { type Token } from "markdown-it";
import { extensionOf } from "../../formats.js";
import { countLineFeeds } from "../../lines.js";
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { stripTags } from "../html/html.js";
import { isFootnoteMarkAfter, STRIKETHROUGH, taskBox } from "../marks.js";
import { type MarkupText, isFirstHeadingTitle, noteName, withLinkTargets } from "./lines.js";
import { type Note, vaultSyntax } from "./vault.js";

/** A file nested this deep is read as plain text, because markdown-it's `maxNesting` would drop content. */
const MAX_NESTING = 100;

/**
 * Matches the start of the drawing data that Excalidraw or tldraw stores in a note, such as `{"type":
 * "excalidraw"`.
 */
const DRAWING = /^\s*(?:\{\s*"type": ?"excalidraw"|!!!_START_OF_TLDRAW_DATA)/;

/**
 * The Markdown parser. It reads tables as paragraphs, because markdown-it's table rule drops the cells that
 * lie beyond the header's columns.
 */
const parser = new MarkdownIt({ html: true }).disable("table").use(vaultSyntax);
parser.validateLink = () => true;
parser.normalizeLink = (link) => link;

// A code span turns its line feeds into spaces, which would shift line numbers. So each line feed is marked
// with a vertical tab, which survives in a code span and is mere white space elsewhere.
parser.core.ruler.before("inline", "mark_line_feeds", ({ tokens }) => {
  for (const token of tokens) {
    if (token.type === "inline" && token.content.includes("`")) {
      token.content = token.content.replaceAll("\n", "\n\v");
    }
  }
});

/**
 * Markdown extensions that CommonMark leaves as text. Each entry has a substring that every match contains,
 * the pattern, and its replacement. Testing for the substring is far quicker than running the pattern. Every
 * repetition is bounded, so the time is linear.
 */
const EXTENSIONS: readonly (readonly [substring: string, syntax: RegExp, replacement: string])[] = [
  // Footnote labels and callout types: `[^1]`, `[!note]`.
  ["[", /\[\^[\w-]{1,50}\]:?|\[![\w-]{1,50}\][+:-]?/g, ""],
  // Logseq's block delimiters: `#+BEGIN_QUOTE`.
  ["#+", /^#\+(?:BEGIN|END)_\w+$/, ""],
  // The dates of Logseq's tasks: `DEADLINE: <2024-03-01 Fri>`.
  [": <", /^(?:SCHEDULED|DEADLINE): <.*/, ""],
  // Logseq's block references, which are UUIDs in double parentheses: `((64f1c2aa-…))`.
  ["((", /\(\([\da-f-]{36}\)\)/g, ""],
  // Logseq's macros: `{{query (todo now)}}`.
  ["{{", /\{\{(?:query|video|renderer|tweet) [^{}]{0,500}\}\}/g, ""],
  // The markers around Logseq's highlights: `^^text^^`.
  ["^^", /\^\^(?=\p{L})|(?<=[\p{L}.])\^\^/gu, ""],
  // The markers around Obsidian's highlights: `==text==`.
  ["==", /(?<![^\s(])==(?=[\p{L}\p{N}])|(?<=[^\s=])==(?![^\s.,;:!?)])/gu, ""],
  // Liquid tags, Hugo shortcodes and attribute lists: `{% raw %}`, `{{< figure >}}`, `{#install}`.
  ["{", /\{%[^{}]{0,300}%\}|\{\{[<%][^{}]{0,300}[>%]\}\}|\{[#:][^{}]{1,100}\}/g, ""],
  // Obsidian's block id at the end of a line: ` ^a1b2c3`.
  [" ^", / \^[a-z\d-]{6,40}$/i, ""],
  // The delimiter row under a table's header: `|---|:-:|`.
  ["-", /^[-|: ]{3,2000}$/, " "],
  // The pipes between a table's cells: `a | b`.
  ["|", / ?\| ?/g, " "],
];
function withoutExtensions(raw: string): string {
  return EXTENSIONS.reduce(
    (text, [substring, syntax, replacement]) =>
      text.includes(substring) ? text.replace(syntax, replacement) : text,
    raw,
  );
}

/** Matches an HTML tag that separates the words on either side of it, such as `<br>` or `</td>`. */
const BREAKS = /^<\/?(br|p|div|li|t[dhr]|img|rt)\b/i;

/**
 * Returns true if an inline HTML tag separates words: it matches `BREAKS`, or is a `<sup>` for a footnote
 * mark.
 */
function separatesWords(tag: Token, before: Token | undefined): boolean {
  return (
    BREAKS.test(tag.content) ||
    (/^<sup\b/i.test(tag.content) && isFootnoteMarkAfter(before?.content.slice(-3) ?? "", "1"))
  );
}

function inlineText(tokens: readonly Token[]): string {
  const pieces = tokens.map((token, at) => {
    switch (token.type) {
      case "text":
      case "text_special":
        if (tokens[at - 1]?.type === "link_open" && tokens[at - 1].markup === "autolink") return "";
        return withoutExtensions(token.content.replace(/^\v/, "").replaceAll("\n", " "));
      case "shown":
        return token.content;
      case "s_open":
      case "s_close":
        return STRIKETHROUGH;
      case "code_inline":
        return token.content.replace(/ ?\v/g, "\n");
      case "strong_open":
      case "strong_close": {
        // One word between double underscores is as often an identifier, such as __init__, as bold text, so
        // its underscores are kept.
        const step = token.nesting;
        const isName = token.markup === "__" && /^[a-z]\w*$/.test(tokens[at + step].content);
        return isName && tokens[at + 2 * step].nesting === -step ? "__" : "";
      }
      case "softbreak":
      case "hardbreak":
        return "\n";
      case "image":
        return inlineText(token.children ?? []);
      case "html_inline":
        if (/^<\/?(?:del|s|strike)>/i.test(token.content)) return STRIKETHROUGH;
        return (
          "\n".repeat(countLineFeeds(token.content)) || (separatesWords(token, tokens[at - 1]) ? " " : "")
        );
      default:
        return "";
    }
  });
  return pieces.join("");
}

/** Returns the names of the notes that a paragraph's wikilinks and Markdown links lead to. */
function linkTargets(tokens: readonly Token[]): string[] {
  const targets: string[] = [];
  for (const token of tokens) {
    const path = token.type === "link_open" ? token.attrGet("href") : null;
    const target = token.type === "shown" ? token.info : path?.includes(".md") && noteName(unescape(path));
    if (target) targets.push(target);
  }
  return targets;
}

function paragraphText(tokens: readonly Token[]): string {
  const text = inlineText(tokens).replace(/^\[([ xX])\] /, (_, mark) => `${taskBox(mark !== " ")} `);
  return withLinkTargets(text, linkTargets(tokens));
}

function blockText(token: Token, name: string, isMdx: boolean): string | undefined {
  switch (token.type) {
    case "inline":
      if (isMdx && /^(import|export) /.test(token.content)) return "";
      return paragraphText(token.children ?? []);
    case "fence":
      if (token.info.trim() === "math") return `\n${formulaText(token.content)}`;
      return DRAWING.test(token.content) ? "" : `\n${token.content}`;
    case "shown":
    case "code_block":
      return token.content;
    case "html_block":
      return stripTags(token.content, name);
    default:
      return undefined;
  }
}

export function readMarkdown(source: string, fields: FieldCollector, name: string): MarkupText {
  const isMdx = extensionOf(name) === "mdx";
  const lines = new Array<string>(countLineFeeds(source) + 1).fill("");
  const tokens = parser.parse(source, { fields } satisfies Note);
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) return { text: source, outline: [] };
  const headings: { first: number; end: number; level: number; text: string; id?: string }[] = [];
  tokens.forEach((token, at) => {
    const text = blockText(token, name, isMdx);
    if (text === undefined || !token.map) return;
    const [start, end] = token.map;
    text.split("\n", end - start).forEach((line, offset) => {
      lines[start + offset] = line.trim();
    });
    if (tokens[at - 1]?.type !== "heading_open" || text.trim() === "") return;
    // Finds a heading's custom id, as in `## Set-up {#install}`.
    const id = /\{:? ?#([^\s{}]{1,100})[^{}]{0,100}\}$/.exec(token.content.slice(-210))?.[1];
    headings.push({ first: start, end, level: Number(tokens[at - 1].tag[1]), text: text.trim(), id });
  });
  const starts = [0];
  for (const line of lines) starts.push(starts[starts.length - 1] + line.length + 1);
  const outline = headings.map(({ first, end, id }) => ({
    start: starts[first],
    end: starts[end] - 1,
    ...(id && { id }),
  }));
  const levels = headings.map(({ level }) => level);
  const isTitle = levels[0] === 1 || isFirstHeadingTitle(levels, tokens[0]?.type === "heading_open");
  return { text: lines.join("\n"), outline, heading: isTitle ? headings[0]?.text : undefined };
}
