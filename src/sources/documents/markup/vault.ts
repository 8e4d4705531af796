// markdown-it rules for the syntax that Obsidian and Logseq add to Markdown: wikilinks, tags, properties,
// comments and formulas. The rules never see code, because markdown-it consumes that first.
import type MarkdownIt from "markdown-it";
import type { StateBlock, StateInline } from "markdown-it";
import { FORMULA, formulaText, hasCommand } from "../../tex.js";
import { commaList, type FieldCollector } from "../fields.js";
import { keepingLineCount } from "./lines.js";

/** The `env` object for markdown-it's `parse`, through which this file's rules record a note's metadata. */
export interface Note {
  readonly fields: FieldCollector;
}

/**
 * Matches a wikilink or an embed, such as `[[Note|label]]` or `![[map.png]]`, and captures the `!`, path and
 * label.
 */
const WIKILINK = /(!?)\[\[([^[\]|\n]{1,300}?)(?:\\?\|([^[\]\n]{0,300}))?\]\](?!\()/y;
/**
 * Matches a tag, such as `#travel` or Logseq's `#[[two words]]`. A tag starts the text or follows white
 * space, and without brackets it must contain a letter.
 */
const TAG = /(?<!\S)#(?:\[\[([^[\]\n]{1,100})\]\]|((?=[\d/_-]{0,99}\p{L})[\p{L}\p{M}\p{N}/_-]{1,100}))/uy;
/** Matches an Obsidian comment, such as `%%check this%%`. */
const COMMENT = /(?<![\p{L}\p{N}])%%(?:(?!%%)[^])*%%/uy;
const STICKY_FORMULA = new RegExp(FORMULA.source, "y");

/**
 * Consumes `markup`, and adds a token of the type "shown", whose `words` are printed with no further parsing.
 * `target` is the name of the note that the markup links to.
 */
function pushShown(
  state: StateInline,
  silent: boolean,
  markup: string,
  words: string,
  target?: string,
): true {
  if (!silent)
    Object.assign(state.push("shown", "", 0), {
      content: keepingLineCount(words, markup),
      info: target ?? "",
    });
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
  // A block id (`#^a1b2c3`), a file extension and Obsidian's name for a pasted image are not words. An
  // embed's label may be only its size, as in `![[map.png|300x200]]`.
  const name = path
    .replace(/#?\^[\w-]+$|\.(?:md|png|jpe?g|gif|svg|webp)(?=#|$)|^Pasted image \d+/gi, "")
    .replaceAll("#", " › ");
  if (!label || (embeds && /^\d+(?:x\d+)?$/.test(label)))
    return pushShown(state, silent, markup, name.replace(/^ › /, ""));
  return pushShown(state, silent, markup, label, name.replace(/^.*\/|^ › /, ""));
}

function inlineSyntax(state: StateInline, silent: boolean): boolean {
  const character = state.src[state.pos];
  if (character === "[" || character === "!") return wikilink(state, silent);
  let pattern: RegExp | undefined;
  if (character === "#") pattern = TAG;
  else if (character === "%") pattern = COMMENT;
  else if (character === "$" || character === "\\") pattern = STICKY_FORMULA;
  const match = pattern && matchAt(state, pattern);
  if (!match) return false;
  const [markup] = match;
  if (pattern === COMMENT) return pushShown(state, silent, markup, "");
  if (pattern === STICKY_FORMULA)
    return (
      hasCommand(markup) && !markup.includes("`") && pushShown(state, silent, markup, formulaText(markup))
    );
  const tag = match[1] ?? match[2];
  if (!silent) (state.env as Note).fields.addItem("tags", tag);
  return pushShown(state, silent, markup, `#${tag}`);
}

/**
 * Maps the opening delimiter of a multi-line comment, a display formula or a Logseq logbook to its closing
 * delimiter. These blocks may contain empty lines.
 */
const BLOCKS: ReadonlyMap<string, string> = new Map([
  ["%%", "%%"],
  ["$$", "$$"],
  [":LOGBOOK:", ":END:"],
]);
const BLOCK_START = /%%|\$\$|:LOGBOOK:/y;
/**
 * The maximum number of lines in a comment, formula or logbook block. A block that is not closed by then, or
 * before a code fence or another logbook starts, is read as ordinary text.
 */
const MAX_BLOCK_LINES = 2000;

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
    if (line >= limit || lines.length > MAX_BLOCK_LINES || /^(?:```|~~~|:LOGBOOK:)/.test(lineAt(line)))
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

/**
 * Matches a Logseq or Dataview property on its own line, such as `status:: waiting`, and captures its name
 * and value.
 */
const PROPERTY = /^[ \t]*(?:\*\*)?([\p{L}_][\p{L}\p{N}_./-]{0,60})(?:\*\*)?::(?:[ \t]+(.*)|$)/gmu;
/**
 * Matches a Dataview inline field, such as `[due:: Friday]` or `(due:: Friday)`. The first alternative
 * matches a code span, so that code is left unchanged.
 */
const BRACKETED_PROPERTY =
  /`[^`]*`|[[(](\p{L}[\p{L}\p{N}_ -]{0,60}):: ((?:\[\[[^[\]]+\]\]|[^[\]()\n]){1,300})[\])]/gu;
/** Matches the names of the properties that Logseq writes for itself and hides, such as `id` and `collapsed`. */
const BOOKKEEPING =
  /^(?:id|collapsed|heading|background[-_]color|created-at|updated-at|filters|ls-type|exclude-from-graph-view|template-including-parent|(?:logseq\.|query-|card-|hl-).*)$/i;
/**
 * Matches the names of the properties whose value is removed from the text, because it is searched as a field
 * (`tags`) or only configures the page in Logseq (`icon`).
 */
const METADATA_ONLY = /^(?:title|tags?|alias(?:es)?|public|icon|template)$/i;

/**
 * Records each `name:: value` property of a paragraph as metadata, and returns the paragraph without that
 * syntax. The value of a user-defined property also stays in the text.
 */
function withoutProperties(paragraph: string, fields: FieldCollector): string {
  const take = (whole: string, name: string | undefined, value: string = ""): string => {
    if (name === undefined) return whole;
    if (BOOKKEEPING.test(name)) return "";
    // A value made only of wikilinks and tags, such as `[[Ann]], #travel`, is a list of them.
    const isList = /^(?:#?\[\[[^[\]]+\]\]|#[^\s,#[]+)(?:[ ,]+(?:#?\[\[[^[\]]+\]\]|#[^\s,#[]+))*$/.test(
      value.trim(),
    );
    const plain = (item: string): string => item.replace(/#?\[\[|\]\]|^#/g, "");
    const linked = isList ? (value.match(/\[\[[^[\]]+\]\]|#[^\s,#[]+/g) ?? []) : [value];
    for (const item of linked)
      fields.add(name, plain(item), isList ? (whole) => [whole] : (list) => commaList(list).map(plain));
    return METADATA_ONLY.test(name) ? "" : value;
  };
  return paragraph.replace(PROPERTY, take).replace(BRACKETED_PROPERTY, take);
}

/** Matches a Logseq embed, such as `{{embed [[Note]]}}`, and captures what it embeds. */
const EMBED = /\{\{embed ([^{}\n]{1,300})\}\}/g;

/** The markdown-it plugin that adds the syntax of Obsidian and Logseq. */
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
