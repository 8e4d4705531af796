// Tells the article of a built page from the template around it, by HTML's landmarks and the class names that themes share.
// Only a site's search reads pages so. An index keeps all of a page's text, since a guess must not lose any of it.
import { hasWords, type Heading, type Outline } from "../../../text/outline.js";
import type { PageLinks } from "../content.js";
import { isNamedSidebar, tagSet } from "./tags.js";

const HIDING_STYLE =
  /(?:^|[\s;])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|content-visibility\s*:\s*hidden)/i;

/** Whether an element's own markup hides it. */
function isHidden(tag: string, attributes: Record<string, string>): boolean {
  const { hidden, style = "", open, "aria-hidden": ariaHidden } = attributes;
  return (
    (hidden !== undefined && hidden.toLowerCase() !== "until-found") ||
    ariaHidden?.toLowerCase() === "true" ||
    HIDING_STYLE.test(style) ||
    (tag === "dialog" && open === undefined)
  );
}

const TEMPLATE_ROLES = tagSet("contentinfo complementary doc-toc");
const TEMPLATE_CLASS =
  /(?:^|\s)(?:breadcrumbs?|navbar|pagination|(?:site-|blog-)?footer|lnt?|linenos?|gutter|toc|table-of-contents|byline|nosearch|sr-only|visually-hidden|skip-link|(?:post|entry|article|archive|page)[-_]+(?:meta|metadata|info|date|tags|nav|share))(?:\s|$)/i;
/** In a header, only headings and these are the author's words. The rest is the date, the reading time and the like. */
const STANDFIRST_CLASS = /description|subtitle|summary|excerpt|\blead\b/i;

interface Region {
  readonly kind: "main" | "article";
  readonly start: number;
  end: number;
}

type Link = { readonly href: string; readonly start: number; end: number };

/** Is told of each element that is read, with the length of the text so far. */
export class ArticleFinder {
  readonly #regions: Region[] = [];
  readonly #links: Link[] = [];
  /** For each open element, the span that ends with it, and whether its text is a header's small print. */
  readonly #open: { readonly span: Region | Link | undefined; readonly isMuted: boolean }[] = [];

  /** Whether an element is hidden or belongs to the template, with all that it holds. */
  leavesOut(tag: string, attributes: Record<string, string>): boolean {
    // A whole page is hidden only until its script has run.
    if (tag === "html" || tag === "body") return false;
    const { role, class: classes = "" } = attributes;
    return (
      isHidden(tag, attributes) ||
      (tag === "footer" && !classes.includes("footnote")) ||
      TEMPLATE_ROLES.has(role) ||
      TEMPLATE_CLASS.test(classes) ||
      // Inside an article, a sidebar is a box of the author's own.
      (isNamedSidebar(tag, attributes) && !this.#open.some(({ span }) => span && "kind" in span)) ||
      "data-latent-ignore" in attributes ||
      "data-pagefind-ignore" in attributes
    );
  }

  /** Whether the text at this point is a header's small print. */
  get isMuted(): boolean {
    return this.#open.at(-1)?.isMuted ?? false;
  }

  open(tag: string, { role, href, class: classes = "" }: Record<string, string>, offset: number): void {
    const kind = tag === "main" || role === "main" ? "main" : tag === "article" ? "article" : undefined;
    let span: Region | Link | undefined;
    if (kind) this.#regions.push((span = { kind, start: offset, end: offset }));
    else if (tag === "a" && href) this.#links.push((span = { href, start: offset, end: offset }));
    const isMuted = this.isMuted
      ? !/^(?:h[1-6]|p)$/.test(tag) && !STANDFIRST_CLASS.test(classes) && !kind
      : tag === "header";
    this.#open.push({ span, isMuted });
  }

  close(offset: number): void {
    const span = this.#open.pop()?.span;
    if (span) span.end = offset;
  }

  /** Cuts a page down to the `<article>` that bears its title, or else to its `<main>`. A page with neither stays whole. */
  articleOf(
    title: string,
    text: string,
    outline: Outline,
  ): { text: string; outline: Outline; outgoing: PageLinks["outgoing"] } {
    const [articles, mains] = ["article", "main"].map((wanted) =>
      this.#regions.filter(({ kind, start, end }) => kind === wanted && end > start),
    );
    const bearsTitle = ({ start, end }: Region): boolean => {
      const heading = outline.find((one) => hasWords(one) && one.start >= start && one.end <= end);
      return heading !== undefined && title.includes(text.slice(heading.start, heading.end));
    };
    const regions = articles.length === 1 && bearsTitle(articles[0]) ? articles : mains;
    const to = regions.length > 0 ? regions.reduce((last, { end }) => Math.max(last, end), 0) : text.length;
    const opening = regions[0]?.start ?? 0;
    const from = opening + Math.max(0, text.slice(opening, to).search(/\S/));
    const moved = (offset: number): number => Math.max(0, Math.min(offset, to) - from);
    const movedHeading = ({ start, end, until, anchor }: Heading): Heading => ({
      start: moved(start),
      end: moved(end),
      // The heading that opens the article is the top of the page, which needs no fragment.
      ...(start > from && { anchor }),
      ...(until !== undefined && { until: moved(until) }),
    });
    return {
      text: text.slice(from, to),
      outline: outline.filter(({ start }) => start >= from && start < to).map(movedHeading),
      outgoing: this.#links
        .filter(({ start, end }) => start >= opening && end <= to)
        .map(({ href, start, end }) => ({ href, start: moved(start), end: moved(end) })),
    };
  }
}
