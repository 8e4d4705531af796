// Extracts the visible text, the title, the headings and the metadata of an HTML page.
import { Parser } from "htmlparser2";
import { limits, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";
import { checkMarkup } from "../../memory.js";
import { withPlainFormulas } from "../../tex.js";
import type { Extracted } from "../content.js";
import { splitTitle } from "../fields.js";
import { isFootnoteMarkAfter, isFootnoteMarkBefore, STRIKETHROUGH, taskBox } from "../marks.js";
import { ArticleFinder } from "./article.js";
import { MetadataCollector } from "./metadata.js";
import { Outliner } from "./outline.js";
import { gapAround, tagSet, widerGap } from "./tags.js";

const SKIPPED_TAGS = tagSet("script style template noscript nav svg iframe select button rp annotation");
const SKIPPED_ROLES = tagSet("navigation search menu menubar");
/** The elements that change how the text inside them is read. */
const CONTEXT_TAGS = tagSet("title pre code sup rt");
const STRIKETHROUGH_TAGS = tagSet("s del strike");
/**
 * Matches white space that must be collapsed: a run of it, or a single tab or line feed. A single space is by
 * far the commonest case and needs no replacing, so it is not matched.
 */
const COLLAPSIBLE_SPACE = /\s{2,}|[^\S ]/g;

interface Visitor {
  /** Called at the start tag and the end tag of each element that is read. Only a start tag has `attributes`. */
  edge: (tag: string, attributes?: Record<string, string>) => void;
  /** Called for each piece of text that is read. `offset` is where the piece starts in the HTML source. */
  text: (text: string, offset: number) => void;
  /** Returns true to skip an element and its descendants, in addition to the elements that are always skipped. */
  leavesOut?: (tag: string, attributes: Record<string, string>) => boolean;
  metadata?: MetadataCollector;
}

/** Parses HTML and reports its visible content to `visitor`, skipping scripts, styles and navigation. */
function visit(html: string, name: string, visitor: Visitor): void {
  checkMarkup(name, html, "html");
  let depth = 0;
  // The depth of the outermost skipped element that is open, or Infinity if there is none.
  let skippedDepth = Infinity;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        depth++;
        if (depth > limits.htmlDepth) {
          const limit = `${limits.htmlDepth} levels`;
          throw overLimit(`${name} nests elements past`, limit, "Save it as text.");
        }
        visitor.metadata?.open(tag, attributes);
        const isSkipped =
          SKIPPED_TAGS.has(tag) || SKIPPED_ROLES.has(attributes.role) || visitor.leavesOut?.(tag, attributes);
        if (isSkipped) skippedDepth = Math.min(skippedDepth, depth);
        if (depth < skippedDepth) visitor.edge(tag, attributes);
      },
      onclosetag(tag) {
        visitor.metadata?.close(tag);
        if (depth === skippedDepth) {
          skippedDepth = Infinity;
          if (tag !== "rp") visitor.text(" ", parser.startIndex);
        } else if (depth < skippedDepth) visitor.edge(tag);
        depth--;
      },
      ontext(text) {
        visitor.metadata?.text(text);
        if (depth < skippedDepth) visitor.text(text, parser.startIndex);
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
}

/** Collects a page's text as paragraphs, together with its title and its headings. */
class PageText implements Visitor {
  readonly outliner: Outliner = new Outliner();
  readonly metadata: MetadataCollector = new MetadataCollector();
  readonly leavesOut: Visitor["leavesOut"];
  title: string = "";
  readonly #article: ArticleFinder | undefined;
  #text: string = "";
  /**
   * The text since the last tag. It is buffered because the parser reports it in pieces, and a TeX formula
   * may span several.
   */
  #pending: string = "";
  /** The white space to write between the text so far and the next words. */
  #gap: string = "";
  /** The last characters of the text so far, used to tell a footnote mark from an exponent. */
  #tail: string = "";
  /** True if the text so far ends in a superscript or in a footnote link. */
  #wasSuperscript: boolean = false;
  /**
   * The ruby text (`<rt>`) of the current paragraph. It is written after the paragraph, because in place it
   * would split the word that it annotates.
   */
  #rubyText: string = "";
  /** For each of `CONTEXT_TAGS`, true while the parser is inside such an element. */
  readonly #inside: Record<string, boolean> = {
    title: false,
    pre: false,
    code: false,
    sup: false,
    rt: false,
  };
  /** The number of open strikethrough elements: `<s>`, `<del>` and `<strike>`. */
  #strikeDepth: number = 0;
  /** True if the text so far ends in struck text whose closing `~~` has yet to be written. */
  #wasStruck: boolean = false;

  constructor(article: ArticleFinder | undefined) {
    this.#article = article;
    this.leavesOut = article?.leavesOut.bind(article);
  }

  edge(tag: string, attributes?: Record<string, string>): void {
    this.#flush();
    if (tag === "input" && attributes?.type === "checkbox" && "disabled" in attributes)
      this.#append(`${taskBox("checked" in attributes)} `);
    this.#gap = widerGap(this.#gap, gapAround(tag));
    if (attributes) {
      this.outliner.open(tag, attributes);
      this.#article?.open(tag, attributes, this.#text.length);
    } else {
      this.outliner.close();
      this.#article?.close(this.#text.length);
    }
    if (CONTEXT_TAGS.has(tag)) this.#inside[tag] = attributes !== undefined;
    else if (STRIKETHROUGH_TAGS.has(tag)) this.#strikeDepth += attributes ? 1 : -1;
    else if (tag === "ruby" && !attributes) this.#rubyText += " ";
  }

  text(raw: string): void {
    this.#pending += raw;
  }

  finish(): string {
    this.#flush();
    return `${this.#text}${this.#wasStruck ? STRIKETHROUGH : ""}\n${this.#rubyText.trim()}`.trimEnd();
  }

  #flush(): void {
    const raw = this.#pending;
    if (raw === "") return;
    this.#pending = "";
    const { title, rt, pre, code } = this.#inside;
    if (title) this.title += raw;
    else if (rt) this.#rubyText += raw.replace(/\s+/g, " ");
    // Much of a page is only the white space between its tags, so that case takes a short cut.
    else if (!pre && raw.trim() === "") this.#gap = widerGap(this.#gap, " ");
    else if (!this.#article?.isMuted) this.#append(pre || code ? raw : withPlainFormulas(raw));
  }

  #append(raw: string): void {
    const { pre, sup } = this.#inside;
    const spaced = pre ? raw : raw.replace(COLLAPSIBLE_SPACE, " ");
    const words = pre ? spaced : spaced.trim();
    if (!pre && spaced.startsWith(" ")) this.#gap = widerGap(this.#gap, " ");
    if (words === "" || this.outliner.isPermalink(words)) return;
    // A short number that links to a place in the page, such as `<a href="#fn1">1</a>`, counts as a
    // superscript.
    const isSuperscript = sup || (this.outliner.isInLink && words.length <= 3 && /^\d+$/.test(words));
    const isMark = isSuperscript ? isFootnoteMarkAfter : isFootnoteMarkBefore;
    if (this.#gap === "" && isSuperscript !== this.#wasSuperscript && isMark(this.#tail.slice(-3), words))
      this.#gap = " ";
    const isStruck = this.#strikeDepth > 0;
    if (this.#wasStruck && !isStruck) this.#text += STRIKETHROUGH;
    if (this.#rubyText !== "" && this.#gap[0] === "\n") {
      this.#text = `${this.#text}\n${this.#rubyText.trim()}`.trimEnd();
      this.#rubyText = "";
    }
    const marked = isStruck && !this.#wasStruck ? STRIKETHROUGH + words : words;
    const added = this.#text === "" ? marked.trimStart() : this.#gap + marked;
    this.#text += added;
    this.outliner.text(this.#text.length - Math.min(added.length, words.length), this.#text.length);
    this.#tail = this.#gap === "" && words.length < 3 ? this.#tail.slice(-3) + words : words;
    this.#wasSuperscript = isSuperscript;
    this.#wasStruck = isStruck;
    this.#gap = !pre && spaced.endsWith(" ") ? " " : "";
  }
}

interface PageOptions {
  readonly fields?: Record<string, unknown>;
  /** True to read only the page's visible article, and to return its links too. */
  readonly asArticle?: boolean;
}

/**
 * Reads an HTML page as paragraphs of text. The title is that of `<title>`, or else of the front matter, or
 * else the first heading.
 */
export function readHtml(
  html: string,
  name: string,
  { fields = {}, asArticle }: PageOptions = {},
): Extracted {
  const article = asArticle ? new ArticleFinder() : undefined;
  const page = new PageText(article);
  visit(html, name, page);
  const text = page.finish();
  const { headings: outline, first } = page.outliner;
  const { title: statedTitle, metadata } = splitTitle(page.metadata.fields(fields));
  const title =
    page.title.replace(/\s+/g, " ").trim() || statedTitle || (first && text.slice(first.start, first.end));
  if (!article) return { title, text, metadata, outline };
  const { outgoing, ...own } = article.articleOf(title ?? "", text, outline);
  return { title, metadata, ...own, links: { canonical: page.metadata.canonical, outgoing } };
}

/** Returns the text of an HTML block inside Markdown, with each word on the same line as in the source. */
export function stripTags(html: string, name: string): string {
  let text = "";
  let reached = 0;
  let last = "";
  visit(html, name, {
    edge(tag, attributes) {
      const isMark = tag === "sup" && attributes && isFootnoteMarkAfter(last, "1");
      if (STRIKETHROUGH_TAGS.has(tag)) text += STRIKETHROUGH;
      if (isMark || tag === "rt" || gapAround(tag)) text += " ";
    },
    text(raw, offset) {
      const start = Math.max(offset, reached);
      text += "\n".repeat(countLineFeeds(html, reached, start));
      // The parser decodes character references such as `&amp;`, so a piece that differs from the source is
      // one.
      const isEntity = !html.startsWith(raw, start);
      text += isEntity ? raw.replace("\n", " ") : raw;
      reached = isEntity ? start : start + raw.length;
      last = raw.slice(-3);
    },
  });
  return text + "\n".repeat(countLineFeeds(html, reached));
}
