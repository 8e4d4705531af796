// Computes each document's public id, URL and metadata. None of them may reveal where the document is on this
// machine.
import { outlineOf } from "../../corpus/hits/places.js";
import { invalidInput, LatentError } from "../../errors.js";
import { abbreviatedList, mention } from "../../mentions.js";
import type { DocumentBody, IndexReader, Metadata } from "../../model/reader.js";
import type { Outline } from "../../text/outline.js";
import type { Page } from "../format.js";
import { canonicalPath } from "./addresses.js";
import { fieldText } from "./publish-rules.js";
import type { SelectedDocument } from "./selection.js";

export const MARKDOWN_URLS = ["folder", "html"] as const;

export interface PageRules {
  readonly fields: readonly string[];
  readonly markdownUrls: (typeof MARKDOWN_URLS)[number];
}

export type PublishedPage = Omit<DocumentBody, "key"> & Pick<Page, "url">;

/** Matches the source files that a site generator turns into pages. Any other file is served unchanged. */
const MARKDOWN = /\.(?:md|mdx|markdown|mdown|mkd|rmd|qmd|rst|adoc|asciidoc|org|ipynb)$/i;
/**
 * Matches a permalink template, such as /:year/:title/ or {{ page.fileSlug }}, which only the site generator
 * can fill in.
 */
const PERMALINK_TEMPLATE = /\/:\w|\{[{%]/;

/** Throws UNKNOWN_FIELD if one of the fields to publish is in none of the documents. */
export function checkFields(selected: readonly SelectedDocument[], fields: readonly string[]): void {
  const names = selected.flatMap(({ metadata }) => Object.keys(JSON.parse(metadata) as Metadata));
  const found = new Set(["id", "title", ...names.map((name) => name.toLowerCase())]);
  const unknown = fields.filter((name) => !found.has(name.toLowerCase()));
  if (unknown.length > 0)
    throw new LatentError(
      "UNKNOWN_FIELD",
      `No document has the field ${abbreviatedList(unknown)}. Correct ${mention("fields")}.`,
    );
}

/**
 * Returns the selected documents in their published form, with public ids, URLs and only the chosen fields.
 * Appends to `warnings` about missing or doubtful URLs.
 */
export function publishedPages(
  selected: readonly SelectedDocument[],
  rules: PageRules,
  warnings: string[],
): PublishedPage[] {
  const unlinked: string[] = [];
  const patterned: string[] = [];
  const wanted = new Set(rules.fields.map((name) => name.toLowerCase()));
  const pages = selected.map((page): PublishedPage => {
    const { id, path, title, text, outline, locator, metadata: json } = page;
    const metadata = JSON.parse(json) as Metadata;
    if (PERMALINK_TEMPLATE.test(fieldText(metadata, "permalink") ?? "")) patterned.push(id);
    const url = urlOf(page, metadata, rules);
    if (url === null) unlinked.push(id);
    const shown = Object.entries(metadata).filter(([name]) => wanted.has(name.toLowerCase()));
    // A generated id, which a record gets if it has none, starts with its file's path. Hide the folders.
    const publicId = path ?? id.replace(/^.*\/(?=[^/]*#[\da-f]{12}\S*$)/s, "");
    return {
      id: publicId,
      url,
      title,
      text,
      outline,
      locator,
      metadata: JSON.stringify(Object.fromEntries(shown)),
    };
  });
  if (unlinked.length > 0)
    warnings.push(
      `These records have no url, permalink or slug, so their hits link nowhere: ${abbreviatedList(unlinked)}.`,
    );
  if (patterned.length > 0)
    warnings.push(
      `These have a pattern as their permalink, so they are linked by their path. Index the built pages if that is wrong: ${abbreviatedList(patterned)}.`,
    );
  return pages;
}

function urlOf(page: SelectedDocument, metadata: Metadata, { markdownUrls }: PageRules): string | null {
  const { id, path } = page;
  const given = fieldText(metadata, "url") ?? fieldText(metadata, "permalink");
  if (given !== undefined && !PERMALINK_TEMPLATE.test(given)) return checkedUrl(id, given);
  const slug = fieldText(metadata, "slug");
  const segments = (path ?? "").split("/").map(encodeURIComponent);
  if (path !== undefined && !MARKDOWN.test(path)) return canonicalPath(page);
  const name = (segments.pop() as string).replace(MARKDOWN, "");
  const isIndexPage = /^(?:_?index|readme)$/i.test(name);
  const ending = markdownUrls === "html" ? ".html" : "/";
  if (slug === undefined)
    return path === undefined ? null : [...segments, isIndexPage ? "" : name + ending].join("/") || "./";
  // A slug replaces the page's name, which for an index page is its folder's name. A slug that starts with a
  // slash is the whole path.
  const folders = slug.startsWith("/") ? [] : isIndexPage ? segments.slice(0, -1) : segments;
  const parts = [...folders, ...slug.replace(/\s+/g, "-").split("/").filter(Boolean).map(encodeURIComponent)];
  return parts.length > 0 ? parts.join("/") + ending : "./";
}

/**
 * Normalises a URL from metadata to an absolute http(s) URL, or to a path relative to the site's root. Throws
 * INVALID_INPUT for any other scheme, such as javascript:.
 */
function checkedUrl(id: string, url: string): string {
  const base = "https://site.invalid/";
  const parsed = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    throw invalidInput(`${id} has the address ${JSON.stringify(url)}, which is no web address. Correct it.`);
  if (!parsed.href.startsWith(base)) return parsed.href;
  // Without "./", a relative path such as a:b would be parsed as a URL scheme.
  const path = parsed.href.slice(base.length);
  return /^[\w%-]+(?:[/.#?]|$)/.test(path) && !/^[^/]*:/.test(path) ? path : `./${path}`;
}

/**
 * Returns a document's headings. Markdown headings get the anchors that GitHub and most site generators give
 * them.
 */
export function linkedOutline(reader: IndexReader, document: DocumentBody, { id }: Page): Outline {
  const outline = outlineOf(reader, document);
  if (!MARKDOWN.test(id)) return outline;
  const uses = new Map<string, number>();
  return outline.map(({ start, end, id: explicitId }, place) => {
    const words = document.text.slice(start, end).trim();
    const slug = words
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}\p{Pc}\s-]/gu, "")
      .replace(/\s/g, "-");
    const earlier = uses.get(slug) ?? 0;
    uses.set(slug, earlier + 1);
    // The title heading gets no anchor, because it is the top of the page and many generators give it none.
    const isTitle = place === 0 && words === document.title;
    return isTitle
      ? { start, end }
      : { start, end, anchor: explicitId ?? (earlier > 0 ? `${slug}-${earlier}` : slug) };
  });
}
