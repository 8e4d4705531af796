/** Markdown as the words that it shows, each on the line where it was typed. */
import MarkdownIt, { type Token } from "markdown-it";
import { limits, megabytes, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";
import { checkMarkup } from "../../memory.js";
import type { Extracted } from "../content.js";
import { splitFrontMatter } from "./front-matter.js";
import { stripTags } from "../html/html.js";
import { isMarkAfter } from "../marks.js";

/** markdown-it's default `maxNesting`, at which it drops what a block holds. */
const DEEPEST = 100;

const EMBEDDED_FILE = /data:[\w/+.-]{1,100};base64,[\w+/=]*/g;

/** The shapes that Excalidraw and tldraw keep in a note, as JSON. */
const DRAWING = /^\s*(?:\{\s*"type": ?"excalidraw"|!!!_START_OF_TLDRAW_DATA)/;

/** Tables are read as paragraphs: the table rule drops the cells that the header does not cover. */
const parser = new MarkdownIt({ html: true }).disable("table");
parser.validateLink = () => true;
parser.normalizeLink = (link) => link;

// A code span turns its line feeds into spaces. A vertical tab, mere white space elsewhere, marks them.
parser.core.ruler.before("inline", "mark_line_feeds", ({ tokens }) => {
  for (const token of tokens) {
    if (token.type === "inline" && token.content.includes("`")) {
      token.content = token.content.replaceAll("\n", "\n\v");
    }
  }
});

/** Syntax that CommonMark leaves as text. Every repeat is bounded, so the time is linear. */
const EXTENSIONS: [RegExp, string][] = [
  [/!?\[\[(?:[^[\]|]{1,200}\|)?([^[\]]{1,200})\]\]/g, "$1"], // [[page|label]]
  [/\[[\^!][\w-]{1,50}\]:?|^\[[ xX]\] /g, ""], // footnote marks, callouts, task boxes
  [/\{%[^{}]{0,300}%\}|\{\{[<%][^{}]{0,300}[>%]\}\}|\{[#:][^{}]{1,100}\}/g, ""], // Liquid, Hugo, attributes
  [/ \^[a-z\d-]{6,40}$/i, ""], // the id of a block
  [/^[-|: ]{3,2000}$/, " "], // the rule under a table's header
  [/ ?\| ?/g, " "],
];

/** Tags that part the words on either side. */
const BREAKS = /^<\/?(br|p|div|li|t[dhr]|img|rt)\b/i;

function partsWords(tag: Token, before: Token | undefined): boolean {
  return (
    BREAKS.test(tag.content) ||
    (/^<sup\b/i.test(tag.content) && isMarkAfter(before?.content.slice(-3) ?? "", "1"))
  );
}

function inlineText(tokens: readonly Token[]): string {
  const pieces = tokens.map((token, at) => {
    switch (token.type) {
      case "text":
      case "text_special":
        if (tokens[at - 1]?.type === "link_open" && tokens[at - 1].markup === "autolink") return "";
        return EXTENSIONS.reduce(
          (text, [syntax, kept]) => text.replace(syntax, kept),
          token.content.replace(/^\v/, "").replaceAll("\n", " "),
        );
      case "code_inline":
        return token.content.replace(/ ?\v/g, "\n");
      case "strong_open":
      case "strong_close": {
        // One word between double underscores is as often a name in code, such as __init__, as bold type.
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
        return "\n".repeat(countLineFeeds(token.content)) || (partsWords(token, tokens[at - 1]) ? " " : "");
      default:
        return "";
    }
  });
  return pieces.join("");
}

function blockText(token: Token, name: string, isMdx: boolean): string | undefined {
  switch (token.type) {
    case "inline":
      if (isMdx && /^(import|export) /.test(token.content)) return "";
      return inlineText(token.children ?? []);
    case "fence":
      return DRAWING.test(token.content) ? "" : `\n${token.content}`;
    case "code_block":
      return token.content;
    case "html_block":
      return stripTags(token.content, name);
    default:
      return undefined;
  }
}

export function readMarkdown(document: string, name: string, isMdx: boolean): Extracted {
  const source = document.replace(EMBEDDED_FILE, "data:");
  if (source.length > limits.markdownLength) {
    const limit = megabytes(limits.markdownLength);
    throw overLimit(`${name} holds more Markdown than`, limit, "Split it, or rename it to .txt.");
  }
  checkMarkup(name, source, "markdown");
  const { fields, body, frontMatter } = splitFrontMatter(source, name);
  const lines = new Array<string>(countLineFeeds(body) + 1).fill("");
  const tokens = parser.parse(body, {});
  const headings: { first: number; end: number; tag: string; text: string; id?: string }[] = [];
  tokens.forEach((token, at) => {
    const text = blockText(token, name, isMdx);
    if (text === undefined || !token.map) return;
    const [start, end] = token.map;
    text.split("\n", end - start).forEach((line, offset) => (lines[start + offset] = line.trim()));
    if (tokens[at - 1]?.type !== "heading_open" || text.trim() === "") return;
    const id = /\{:? ?#([^\s{}]{1,100})[^{}]{0,100}\}$/.exec(token.content.slice(-210))?.[1];
    headings.push({ first: start, end, tag: tokens[at - 1].tag, text: text.trim(), id });
  });
  const isTooDeep = tokens.some(({ level }) => level >= DEEPEST - 1);
  const starts = [0];
  for (const line of lines) starts.push(starts[starts.length - 1] + line.length + 1);
  const outline = headings.map(({ first, end, id }) => ({
    start: starts[first],
    end: starts[end] - 1,
    ...(id && { id }),
  }));
  // A first heading of a lower level names the note only if it opens it, and is not one section among several.
  const [opening, ...later] = headings;
  const isSection =
    opening?.tag !== "h1" &&
    (tokens[0]?.type !== "heading_open" || later.some(({ tag }) => tag <= opening.tag));
  const heading = isSection ? "" : (opening?.text ?? "");
  const titleKey = Object.keys(fields).find((key) => key.toLowerCase() === "title") ?? "title";
  const { [titleKey]: title, ...others } = fields;
  const hasTitle = typeof title === "string" || typeof title === "number";
  return {
    title: (hasTitle && String(title).trim()) || heading,
    text: isTooDeep ? body : lines.join("\n"),
    outline: isTooDeep ? [] : outline,
    metadata: hasTitle ? others : fields,
    frontMatter,
  };
}
