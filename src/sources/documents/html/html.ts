import { Parser } from "htmlparser2";
import { limits, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";
import { checkMarkup } from "../../memory.js";
import { withPlainFormulas } from "../../tex.js";
import type { Extracted } from "../content.js";
import { splitTitle } from "../fields.js";
import { isMarkAfter, isMarkBefore, STRUCK, taskBox } from "../marks.js";
import { ArticleFinder } from "./article.js";
import { MetadataCollector } from "./metadata.js";
import { Outliner } from "./outline.js";
import { gapAround, tagSet, widerGap } from "./tags.js";

const UNREAD = tagSet("script style template noscript nav svg iframe select button rp annotation");
const UNREAD_ROLES = tagSet("navigation search menu menubar");
const STATEFUL = tagSet("title pre code sup rt");
const STRIKING = tagSet("s del strike");
/** Any white space but a single blank, which is nearly all of it and needs no replacing. */
const UNEVEN_SPACE = /\s{2,}|[^\S ]/g;

interface Visitor {
  /** Called at both ends of every element that is read; `attributes` at its start only. */
  edge: (tag: string, attributes?: Record<string, string>) => void;
  /** `offset` is where the text starts in the source. */
  text: (text: string, offset: number) => void;
  /** Whether to pass over a further element, with all that it holds. */
  leavesOut?: (tag: string, attributes: Record<string, string>) => boolean;
  metadata?: MetadataCollector;
}

/** Visits what a reader of the page would read: no scripts, styles or navigation. */
function visit(html: string, name: string, visitor: Visitor): void {
  checkMarkup(name, html, "html");
  let depth = 0;
  let unreadFrom = Infinity;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (++depth > limits.htmlDepth) {
          const limit = `${limits.htmlDepth} levels`;
          throw overLimit(`${name} nests elements past`, limit, "Save it as text.");
        }
        visitor.metadata?.open(tag, attributes);
        const isUnread =
          UNREAD.has(tag) || UNREAD_ROLES.has(attributes.role) || visitor.leavesOut?.(tag, attributes);
        if (isUnread) unreadFrom = Math.min(unreadFrom, depth);
        if (depth < unreadFrom) visitor.edge(tag, attributes);
      },
      onclosetag(tag) {
        visitor.metadata?.close(tag);
        if (depth === unreadFrom) {
          unreadFrom = Infinity;
          if (tag !== "rp") visitor.text(" ", parser.startIndex);
        } else if (depth < unreadFrom) visitor.edge(tag);
        depth--;
      },
      ontext(text) {
        visitor.metadata?.text(text);
        if (depth < unreadFrom) visitor.text(text, parser.startIndex);
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
}

/** Gathers a page's text as paragraphs, with its title and its headings. */
class PageText implements Visitor {
  readonly outliner: Outliner = new Outliner();
  readonly metadata: MetadataCollector = new MetadataCollector();
  readonly leavesOut: Visitor["leavesOut"];
  title: string = "";
  readonly #article: ArticleFinder | undefined;
  #text: string = "";
  /** The text since the last tag. The parser reports it in pieces, and a formula may span several. */
  #pending: string = "";
  /** What will part the next words from the text so far. */
  #gap: string = "";
  /** The end of the text so far, and whether that is raised. */
  #tail: string = "";
  #wasRaised: boolean = false;
  /** A ruby's reading would split the word that it stands over, so it follows its paragraph. */
  #readings: string = "";
  /** Whether the text is inside each of the elements that change how it is read. */
  readonly #inside: Record<string, boolean> = {
    title: false,
    pre: false,
    code: false,
    sup: false,
    rt: false,
  };
  /** How many elements that strike their text out are open, and whether the text so far ends struck out. */
  #strikes: number = 0;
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
    if (STATEFUL.has(tag)) this.#inside[tag] = attributes !== undefined;
    else if (STRIKING.has(tag)) this.#strikes += attributes ? 1 : -1;
    else if (tag === "ruby" && !attributes) this.#readings += " ";
  }

  text(typed: string): void {
    this.#pending += typed;
  }

  finish(): string {
    this.#flush();
    return `${this.#text}${this.#wasStruck ? STRUCK : ""}\n${this.#readings.trim()}`.trimEnd();
  }

  #flush(): void {
    const typed = this.#pending;
    if (typed === "") return;
    this.#pending = "";
    const { title, rt, pre, code } = this.#inside;
    if (title) this.title += typed;
    else if (rt) this.#readings += typed.replace(/\s+/g, " ");
    // Much of a page is only the white space between its tags.
    else if (!pre && typed.trim() === "") this.#gap = widerGap(this.#gap, " ");
    else if (!this.#article?.isMuted) this.#append(pre || code ? typed : withPlainFormulas(typed));
  }

  #append(typed: string): void {
    const { pre, sup } = this.#inside;
    const spaced = pre ? typed : typed.replace(UNEVEN_SPACE, " ");
    const words = pre ? spaced : spaced.trim();
    if (!pre && spaced.startsWith(" ")) this.#gap = widerGap(this.#gap, " ");
    if (words === "" || this.outliner.isPermalink(words)) return;
    const isRaised = sup || (this.outliner.isInLink && words.length <= 3 && /^\d+$/.test(words));
    const isMark = isRaised ? isMarkAfter : isMarkBefore;
    if (this.#gap === "" && isRaised !== this.#wasRaised && isMark(this.#tail.slice(-3), words))
      this.#gap = " ";
    const isStruck = this.#strikes > 0;
    if (this.#wasStruck && !isStruck) this.#text += STRUCK;
    if (this.#readings !== "" && this.#gap[0] === "\n") {
      this.#text = `${this.#text}\n${this.#readings.trim()}`.trimEnd();
      this.#readings = "";
    }
    const marked = isStruck && !this.#wasStruck ? STRUCK + words : words;
    const added = this.#text === "" ? marked.trimStart() : this.#gap + marked;
    this.#text += added;
    this.outliner.text(this.#text.length - Math.min(added.length, words.length), this.#text.length);
    this.#tail = this.#gap === "" && words.length < 3 ? this.#tail.slice(-3) + words : words;
    this.#wasRaised = isRaised;
    this.#wasStruck = isStruck;
    this.#gap = !pre && spaced.endsWith(" ") ? " " : "";
  }
}

interface PageOptions {
  /** Those of the page's front matter. */
  readonly fields?: Record<string, unknown>;
  /** Reads only the page's visible article, and also gives its links. */
  readonly asArticle?: boolean;
}

/** A page as paragraphs. Its title is `<title>`, or that of its front matter, or else the first heading. */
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

/** The text of HTML inside Markdown, each word on the line where it was typed. */
export function stripTags(html: string, name: string): string {
  let text = "";
  let reached = 0;
  let last = "";
  visit(html, name, {
    edge(tag, attributes) {
      const isMark = tag === "sup" && attributes && isMarkAfter(last, "1");
      if (STRIKING.has(tag)) text += STRUCK;
      if (isMark || tag === "rt" || gapAround(tag)) text += " ";
    },
    text(typed, offset) {
      const start = Math.max(offset, reached);
      text += "\n".repeat(countLineFeeds(html, reached, start));
      // An entity is reported decoded, so it alone differs from the source.
      const isEntity = !html.startsWith(typed, start);
      text += isEntity ? typed.replace("\n", " ") : typed;
      reached = isEntity ? start : start + typed.length;
      last = typed.slice(-3);
    },
  });
  return text + "\n".repeat(countLineFeeds(html, reached));
}
