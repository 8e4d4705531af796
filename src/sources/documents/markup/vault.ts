// The syntax that Obsidian and Logseq add to Markdown, as rules for markdown-it: links between notes, tags, properties,
// comments and formulas. The rules never see code, since markdown-it has taken that first.
import type MarkdownIt from "markdown-it";
import type { StateBlock, StateInline } from "markdown-it";
import { FORMULA, formulaText, hasCommand } from "../../tex.js";
import { commaList, type FieldCollector } from "../fields.js";
import { onSameLines } from "./lines.js";

/** The `env` of a parse. */
export interface Note {
  readonly fields: FieldCollector;
}

const WIKILINK = /(!?)\[\[([^[\]|\n]{1,300}?)(?:\\?\|([^[\]\n]{0,300}))?\]\](?!\()/y;
/** A tag follows white space and is not only digits. Logseq writes one of several words as `#[[two words]]`. */
const TAG = /(?<!\S)#(?:\[\[([^[\]\n]{1,100})\]\]|((?=[\d/_-]{0,99}\p{L})[\p{L}\p{M}\p{N}/_-]{1,100}))/uy;
const COMMENT = /(?<![\p{L}\p{N}])%%(?:(?!%%)[^])*%%/uy;
const FORMULA_HERE = new RegExp(FORMULA.source, "y");

/** Adds a token whose content is shown as it is. `target` names the note that it links to. */
function show(state: StateInline, silent: boolean, markup: string, words: string, target?: string): true {
  if (!silent)
    Object.assign(state.push("shown", "", 0), { content: onSameLines(words, markup), info: target ?? "" });
  state.pos += markup.length;
  return true;
}

function matchAt({ src, pos, posMax }: StateInline, pattern: RegExp): RegExpExecArray | undefined {
  pattern.lastIndex = pos;
  const match = pattern.exec(src);
  return match && pattern.lastIndex <= posMax ? match : undefined;
}

function wikilink(state: StateInline, silent: boolean): boolean {
  const match = matchAt(state, WIKILINK);
  if (!match) return false;
  const [markup, embeds, path, label] = match;
  // A block's id and the name that Obsidian gives a pasted picture are no words. An embed's label may be its size.
  const name = path
    .replace(/#?\^[\w-]+$|\.(?:md|png|jpe?g|gif|svg|webp)(?=#|$)|^Pasted image \d+/gi, "")
    .replaceAll("#", " › ");
  if (!label || (embeds && /^\d+(?:x\d+)?$/.test(label)))
    return show(state, silent, markup, name.replace(/^ › /, ""));
  return show(state, silent, markup, label, name.replace(/^.*\/|^ › /, ""));
}

function inlineSyntax(state: StateInline, silent: boolean): boolean {
  const sign = state.src[state.pos];
  if (sign === "[" || sign === "!") return wikilink(state, silent);
  const pattern =
    sign === "#" ? TAG : sign === "%" ? COMMENT : sign === "$" || sign === "\\" ? FORMULA_HERE : undefined;
  const match = pattern && matchAt(state, pattern);
  if (!match) return false;
  const [markup] = match;
  if (pattern === COMMENT) return show(state, silent, markup, "");
  if (pattern === FORMULA_HERE)
    return hasCommand(markup) && !markup.includes("`") && show(state, silent, markup, formulaText(markup));
  const tag = match[1] ?? match[2];
  if (!silent) (state.env as Note).fields.addItem("tags", tag);
  return show(state, silent, markup, `#${tag}`);
}

/** The lines that open and close a comment, a formula and Logseq's log of a task. Such a block may hold empty lines. */
const BLOCKS: ReadonlyMap<string, string> = new Map([
  ["%%", "%%"],
  ["$$", "$$"],
  [":LOGBOOK:", ":END:"],
]);
const BLOCK_START = /%%|\$\$|:LOGBOOK:/y;
/** A block is text if it has not closed after this many lines, or before code or a log starts. */
const LONGEST_BLOCK = 2000;

function blockSyntax(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const lineAt = (line: number): string =>
    state.src.slice(state.bMarks[line] + state.tShift[line], state.eMarks[line]);
  BLOCK_START.lastIndex = state.bMarks[first] + state.tShift[first];
  const opening = BLOCK_START.exec(state.src)?.[0];
  if (opening === undefined) return false;
  const closing = BLOCKS.get(opening) as string;
  if (lineAt(first).includes(closing, opening.length)) return false;
  const lines = [lineAt(first)];
  do {
    const line = first + lines.length;
    if (line >= limit || lines.length > LONGEST_BLOCK || /^(?:```|~~~|:LOGBOOK:)/.test(lineAt(line)))
      return false;
    lines.push(lineAt(line));
  } while (!lines[lines.length - 1].includes(closing));
  if (!lines[lines.length - 1].trimEnd().endsWith(closing)) return false;
  if (silent) return true;
  state.line = first + lines.length;
  const content = opening === "$$" ? formulaText(lines.join("\n")) : "";
  Object.assign(state.push("shown", "", 0), { content, map: [first, state.line] });
  return true;
}

const PROPERTY = /^[ \t]*(?:\*\*)?([\p{L}_][\p{L}\p{N}_./-]{0,60})(?:\*\*)?::(?:[ \t]+(.*)|$)/gmu;
/** Dataview's field inside a line, in square or round brackets. Code, which is matched first, is kept as it is. */
const BRACKETED_PROPERTY =
  /`[^`]*`|[[(](\p{L}[\p{L}\p{N}_ -]{0,60}):: ((?:\[\[[^[\]]+\]\]|[^[\]()\n]){1,300})[\])]/gu;
/** Logseq writes these properties for itself, and hides them. */
const BOOKKEEPING =
  /^(?:id|collapsed|heading|background[-_]color|created-at|updated-at|filters|ls-type|exclude-from-graph-view|template-including-parent|(?:logseq\.|query-|card-|hl-).*)$/i;
/** These are searched as fields, or say how Logseq treats the page. */
const NO_TEXT = /^(?:title|tags?|alias(?:es)?|public|icon|template)$/i;

/** Turns each `name:: value` line into a field. The value of the user's own property also stays in the text. */
function withoutProperties(paragraph: string, fields: FieldCollector): string {
  const take = (whole: string, name: string | undefined, value: string = ""): string => {
    if (name === undefined) return whole;
    if (BOOKKEEPING.test(name)) return "";
    const isList = /^(?:#?\[\[[^[\]]+\]\]|#[^\s,#[]+)(?:[ ,]+(?:#?\[\[[^[\]]+\]\]|#[^\s,#[]+))*$/.test(
      value.trim(),
    );
    const plain = (item: string): string => item.replace(/#?\[\[|\]\]|^#/g, "");
    const linked = isList ? (value.match(/\[\[[^[\]]+\]\]|#[^\s,#[]+/g) ?? []) : [value];
    for (const item of linked)
      fields.add(name, plain(item), isList ? (whole) => [whole] : (list) => commaList(list).map(plain));
    return NO_TEXT.test(name) ? "" : value;
  };
  return paragraph.replace(PROPERTY, take).replace(BRACKETED_PROPERTY, take);
}

const EMBED = /\{\{embed ([^{}\n]{1,300})\}\}/g;

/** A plugin for markdown-it. */
export function vaultSyntax(parser: MarkdownIt): void {
  parser.block.ruler.before("blockquote", "vault", blockSyntax, { alt: ["paragraph", "blockquote", "list"] });
  parser.inline.ruler.before("escape", "vault", inlineSyntax);
  parser.core.ruler.before("inline", "properties", ({ src, tokens, env }) => {
    if (!src.includes("::") && !src.includes("{{embed")) return;
    for (const token of tokens)
      if (token.type === "inline")
        token.content = withoutProperties(token.content, (env as Note).fields).replace(EMBED, "$1");
  });
}
