// What is published of each document: its id, its URL and the chosen fields. Nothing says where it lies on this machine.
import { outlineOf } from "../../corpus/hits/places.js";
import { invalidInput, LatentError } from "../../errors.js";
import { firstNames, mention } from "../../mentions.js";
import type { DocumentBody, IndexReader, Metadata } from "../../model/reader.js";
import type { Outline } from "../../text/outline.js";
import type { Page } from "../format.js";
import { canonicalPath } from "./addresses.js";
import { textOf } from "./marks.js";
import type { Selected } from "./selection.js";

export const MARKDOWN_URLS = ["folder", "html"] as const;

export interface PageRules {
  readonly fields: readonly string[];
  readonly markdownUrls: (typeof MARKDOWN_URLS)[number];
}

export type PublishedPage = Omit<DocumentBody, "key"> & Pick<Page, "url">;

/** Files that a generator turns into pages. Any other is served as it is. */
const MARKDOWN = /\.(?:md|mdx|markdown|mdown|mkd|rmd|qmd|rst|adoc|asciidoc|org|ipynb)$/i;
/** A permalink such as /:year/:title/ or {{ page.fileSlug }} is for the site's generator to fill in. */
const PATTERN = /\/:\w|\{[{%]/;

/** Throws if no document has one of the fields that are to be published. */
export function checkFields(selected: readonly Selected[], fields: readonly string[]): void {
  const names = selected.flatMap(({ metadata }) => Object.keys(JSON.parse(metadata) as Metadata));
  const found = new Set(["id", "title", ...names.map((name) => name.toLowerCase())]);
  const unknown = fields.filter((name) => !found.has(name.toLowerCase()));
  if (unknown.length > 0)
    throw new LatentError(
      "UNKNOWN_FIELD",
      `No document has the field ${firstNames(unknown)}. Correct ${mention("fields")}.`,
    );
}

/** The selected documents as the public will see them. */
export function publishedPages(
  selected: readonly Selected[],
  rules: PageRules,
  warnings: string[],
): PublishedPage[] {
  const unlinked: string[] = [];
  const patterned: string[] = [];
  const wanted = new Set(rules.fields.map((name) => name.toLowerCase()));
  const pages = selected.map((page): PublishedPage => {
    const { id, path, title, text, outline, locator, metadata: json } = page;
    const metadata = JSON.parse(json) as Metadata;
    if (PATTERN.test(textOf(metadata, "permalink") ?? "")) patterned.push(id);
    const url = urlOf(page, metadata, rules);
    if (url === null) unlinked.push(id);
    const shown = Object.entries(metadata).filter(([name]) => wanted.has(name.toLowerCase()));
    // The id that is made for a record starts with the path of its file.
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
      `These records have no url, permalink or slug, so their hits link nowhere: ${firstNames(unlinked)}.`,
    );
  if (patterned.length > 0)
    warnings.push(
      `These have a pattern as their permalink, so they are linked by their path. Index the built pages if that is wrong: ${firstNames(patterned)}.`,
    );
  return pages;
}

function urlOf(page: Selected, metadata: Metadata, { markdownUrls }: PageRules): string | null {
  const { id, path } = page;
  const given = textOf(metadata, "url") ?? textOf(metadata, "permalink");
  if (given !== undefined && !PATTERN.test(given)) return checked(id, given);
  const slug = textOf(metadata, "slug");
  const steps = (path ?? "").split("/").map(encodeURIComponent);
  if (path !== undefined && !MARKDOWN.test(path)) return canonicalPath(page);
  const name = (steps.pop() as string).replace(MARKDOWN, "");
  const isFront = /^(?:_?index|readme)$/i.test(name);
  const ending = markdownUrls === "html" ? ".html" : "/";
  if (slug === undefined)
    return path === undefined ? null : [...steps, isFront ? "" : name + ending].join("/") || "./";
  // A slug takes the place of the page's name, which for a front page is its folder's. One with a slash ahead is the whole path.
  const folders = slug.startsWith("/") ? [] : isFront ? steps.slice(0, -1) : steps;
  const parts = [...folders, ...slug.replace(/\s+/g, "-").split("/").filter(Boolean).map(encodeURIComponent)];
  return parts.length > 0 ? parts.join("/") + ending : "./";
}

/** An address on the web, or one that starts at the site's root. No other scheme may become a link. */
function checked(id: string, url: string): string {
  const base = "https://site.invalid/";
  const parsed = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    throw invalidInput(`${id} has the address ${JSON.stringify(url)}, which is no web address. Correct it.`);
  if (!parsed.href.startsWith(base)) return parsed.href;
  // Without "./", a path such as a:b would be read as a scheme.
  const path = parsed.href.slice(base.length);
  return /^[\w%-]+(?:[/.#?]|$)/.test(path) && !/^[^/]*:/.test(path) ? path : `./${path}`;
}

/** A document's headings. Those of Markdown get the anchors that GitHub and most site generators give them. */
export function linkedOutline(reader: IndexReader, document: DocumentBody, { id }: Page): Outline {
  const outline = outlineOf(reader, document);
  if (!MARKDOWN.test(id)) return outline;
  const uses = new Map<string, number>();
  return outline.map(({ start, end, id: own }, place) => {
    const words = document.text.slice(start, end).trim();
    const slug = words
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}\p{Pc}\s-]/gu, "")
      .replace(/\s/g, "-");
    const earlier = uses.get(slug) ?? 0;
    uses.set(slug, earlier + 1);
    // The title is the top of the page, and many generators give it no anchor.
    const isTitle = place === 0 && words === document.title;
    return isTitle
      ? { start, end }
      : { start, end, anchor: own ?? (earlier > 0 ? `${slug}-${earlier}` : slug) };
  });
}
