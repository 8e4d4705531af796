// Separates a web page's article from the site template around it, using HTML landmarks and the class names
// that themes share. Only a site's search reads pages this way. An ordinary index keeps all of a page's text,
// because a wrong guess would lose some.
import { hasWords, type Heading, type Outline } from "../../../text/outline.js";
import type { PageLinks } from "../content.js";
import { isNamedSidebar, tagSet } from "./tags.js";

/** Matches an inline style that hides its element, such as `display: none`. */
const HIDING_STYLE =
  /(?:^|[\s;])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|content-visibility\s*:\s*hidden)/i;

/** Returns true if an element's own attributes hide it. Style sheets are not consulted. */
function isHidden(tag: string, attributes: Record<string, string>): boolean {
  const { hidden, style = "", open, "aria-hidden": ariaHidden } = attributes;
  return (
    (hidden !== undefined && hidden.toLowerCase() !== "until-found") ||
    ariaHidden?.toLowerCase() === "true" ||
    HIDING_STYLE.test(style) ||
    (tag === "dialog" && open === undefined)
  );
}

/** The ARIA roles of a site template's footer, sidebar and table of contents. */
const TEMPLATE_ROLES = tagSet("contentinfo complementary doc-toc");
/** Matches a class that themes give to parts of the template, such as `breadcrumbs`, `toc` or `post-meta`. */
const TEMPLATE_CLASS =
  /(?:^|\s)(?:breadcrumbs?|navbar|pagination|(?:site-|blog-)?footer|lnt?|linenos?|gutter|toc|table-of-contents|byline|nosearch|sr-only|visually-hidden|skip-link|(?:post|entry|article|archive|page)[-_]+(?:meta|metadata|info|date|tags|nav|share))(?:\s|$)/i;
/**
 * Matches the class of an article's summary, such as `post-subtitle` or `lead`. Inside a `<header>`, only
 * summaries, headings and paragraphs are read. The rest is the date, the reading time and the like.
 */
const SUMMARY_CLASS = /description|subtitle|summary|excerpt|\blead\b/i;

/** The span of the extracted text that a `<main>` or an `<article>` element covers. */
interface Region {
  readonly kind: "main" | "article";
  readonly start: number;
  end: number;
}

type Link = { readonly href: string; readonly start: number; end: number };

/**
 * Locates a page's article and its links. The HTML reader calls `open` and `close` for every element that it
 * reads, with the length of the text extracted so far.
 */
export class ArticleFinder {
  readonly #regions: Region[] = [];
  readonly #links: Link[] = [];
  /**
   * The stack of open elements. `span` is the `<main>`, `<article>` or link that ends when the element
   * closes. `isMuted` is true if its text is dropped as the small print of a `<header>`, such as the date.
   */
  readonly #open: { readonly span: Region | Link | undefined; readonly isMuted: boolean }[] = [];

  /**
   * Returns true if an element and its descendants should be skipped, as hidden or as part of the site
   * template.
   */
  leavesOut(tag: string, attributes: Record<string, string>): boolean {
    // A page that hides its `<html>` or `<body>` does so only until its script has run.
    if (tag === "html" || tag === "body") return false;
    const { role, class: classes = "" } = attributes;
    return (
      isHidden(tag, attributes) ||
      (tag === "footer" && !classes.includes("footnote")) ||
      TEMPLATE_ROLES.has(role) ||
      TEMPLATE_CLASS.test(classes) ||
      // A sidebar inside `<main>` or `<article>` is a box that the author wrote, so it is kept.
      (isNamedSidebar(tag, attributes) && !this.#open.some(({ span }) => span && "kind" in span)) ||
      "data-latent-ignore" in attributes ||
      "data-pagefind-ignore" in attributes
    );
  }

  /** True if the current text is the small print of a `<header>`, such as the date, and should be dropped. */
  get isMuted(): boolean {
    return this.#open.at(-1)?.isMuted ?? false;
  }

  open(tag: string, { role, href, class: classes = "" }: Record<string, string>, offset: number): void {
    const kind = tag === "main" || role === "main" ? "main" : tag === "article" ? "article" : undefined;
    let span: Region | Link | undefined;
    if (kind) {
      span = { kind, start: offset, end: offset };
      this.#regions.push(span);
    } else if (tag === "a" && href) {
      span = { href, start: offset, end: offset };
      this.#links.push(span);
    }
    const isMuted = this.isMuted
      ? !/^(?:h[1-6]|p)$/.test(tag) && !SUMMARY_CLASS.test(classes) && !kind
      : tag === "header";
    this.#open.push({ span, isMuted });
  }

  close(offset: number): void {
    const span = this.#open.pop()?.span;
    if (span) span.end = offset;
  }

  /**
   * Trims a page's text, outline and links to its `<article>`, if it has only one and that article's first
   * heading is part of the page's title, or else to its `<main>`. A page with neither stays whole.
   */
  articleOf(
    title: string,
    text: string,
    outline: Outline,
  ): { text: string; outline: Outline; outgoing: PageLinks["outgoing"] } {
    const [articles, mains] = ["article", "main"].map((wanted) =>
      this.#regions.filter(({ kind, start, end }) => kind === wanted && end > start),
    );
    const containsTitle = ({ start, end }: Region): boolean => {
      const heading = outline.find((one) => hasWords(one) && one.start >= start && one.end <= end);
      return heading !== undefined && title.includes(text.slice(heading.start, heading.end));
    };
    const regions = articles.length === 1 && containsTitle(articles[0]) ? articles : mains;
    const to = regions.length > 0 ? regions.reduce((last, { end }) => Math.max(last, end), 0) : text.length;
    const opening = regions[0]?.start ?? 0;
    const from = opening + Math.max(0, text.slice(opening, to).search(/\S/));
    const shifted = (offset: number): number => Math.max(0, Math.min(offset, to) - from);
    const shiftedHeading = ({ start, end, until, anchor }: Heading): Heading => ({
      start: shifted(start),
      end: shifted(end),
      // A heading that opens the article is the top of the page, so a link to it needs no URL fragment.
      ...(start > from && { anchor }),
      ...(until !== undefined && { until: shifted(until) }),
    });
    return {
      text: text.slice(from, to),
      outline: outline.filter(({ start }) => start >= from && start < to).map(shiftedHeading),
      outgoing: this.#links
        .filter(({ start, end }) => start >= opening && end <= to)
        .map(({ href, start, end }) => ({ href, start: shifted(start), end: shifted(end) })),
    };
  }
}
