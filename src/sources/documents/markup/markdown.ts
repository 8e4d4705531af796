/** Markdown as the words that it shows, each on the line where it was typed. */
import { unescape } from "node:querystring";
import MarkdownIt, { type Token } from "markdown-it";
import { extensionOf } from "../../formats.js";
import { countLineFeeds } from "../../lines.js";
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { stripTags } from "../html/html.js";
import { isMarkAfter, STRUCK, taskBox } from "../marks.js";
import { type MarkupText, namesDocument, noteName, withLinkTargets } from "./lines.js";
import { type Note, vaultSyntax } from "./vault.js";

/** markdown-it's default `maxNesting`, at which it drops what a block holds. */
const DEEPEST = 100;

/** The shapes that Excalidraw and tldraw keep in a note, as JSON. */
const DRAWING = /^\s*(?:\{\s*"type": ?"excalidraw"|!!!_START_OF_TLDRAW_DATA)/;

/** Tables are read as paragraphs: the table rule drops the cells that the header does not cover. */
const parser = new MarkdownIt({ html: true }).disable("table").use(vaultSyntax);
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

/**
 * Syntax that CommonMark leaves as text: a sign without which it cannot occur, its pattern, and what it prints.
 * Looking for the sign is far quicker than trying the pattern. Every repeat is bounded, so the time is linear.
 */
const EXTENSIONS: readonly (readonly [sign: string, syntax: RegExp, printed: string])[] = [
  ["[", /\[\^[\w-]{1,50}\]:?|\[![\w-]{1,50}\][+:-]?/g, ""], // footnote marks and callouts
  ["#+", /^#\+(?:BEGIN|END)_\w+$/, ""], // Logseq's blocks
  [": <", /^(?:SCHEDULED|DEADLINE): <.*/, ""], // the times of Logseq's tasks
  ["((", /\(\([\da-f-]{36}\)\)/g, ""], // Logseq's references to blocks
  ["{{", /\{\{(?:query|video|renderer|tweet) [^{}]{0,500}\}\}/g, ""], // Logseq's macros
  ["^^", /\^\^(?=\p{L})|(?<=[\p{L}.])\^\^/gu, ""], // Logseq's highlights
  ["==", /(?<![^\s(])==(?=[\p{L}\p{N}])|(?<=[^\s=])==(?![^\s.,;:!?)])/gu, ""], // Obsidian's highlights
  ["{", /\{%[^{}]{0,300}%\}|\{\{[<%][^{}]{0,300}[>%]\}\}|\{[#:][^{}]{1,100}\}/g, ""], // Liquid, Hugo, attributes
  [" ^", / \^[a-z\d-]{6,40}$/i, ""], // the id of a block
  ["-", /^[-|: ]{3,2000}$/, " "], // the rule under a table's header
  ["|", / ?\| ?/g, " "],
];
function withoutExtensions(typed: string): string {
  return EXTENSIONS.reduce(
    (text, [sign, syntax, printed]) => (text.includes(sign) ? text.replace(syntax, printed) : text),
    typed,
  );
}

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
        return withoutExtensions(token.content.replace(/^\v/, "").replaceAll("\n", " "));
      case "shown":
        return token.content;
      case "s_open":
      case "s_close":
        return STRUCK;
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
        if (/^<\/?(?:del|s|strike)>/i.test(token.content)) return STRUCK;
        return "\n".repeat(countLineFeeds(token.content)) || (partsWords(token, tokens[at - 1]) ? " " : "");
      default:
        return "";
    }
  });
  return pieces.join("");
}

/** The names of the notes that a paragraph's links lead to. */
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
  if (tokens.some(({ level }) => level >= DEEPEST - 1)) return { text: source, outline: [] };
  const headings: { first: number; end: number; level: number; text: string; id?: string }[] = [];
  tokens.forEach((token, at) => {
    const text = blockText(token, name, isMdx);
    if (text === undefined || !token.map) return;
    const [start, end] = token.map;
    text.split("\n", end - start).forEach((line, offset) => (lines[start + offset] = line.trim()));
    if (tokens[at - 1]?.type !== "heading_open" || text.trim() === "") return;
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
  const isTitle = levels[0] === 1 || namesDocument(levels, tokens[0]?.type === "heading_open");
  return { text: lines.join("\n"), outline, heading: isTitle ? headings[0]?.text : undefined };
}
