// Infers the base path under which a built site is served, and resolves links between its pages.
import { pageKey } from "../format.js";
import type { SelectedDocument } from "./selection.js";

/** A placeholder origin for the site, against which relative links are resolved. */
const PLACEHOLDER_ORIGIN = "https://site.invalid";

const parseUrl = (address: string, base: string = PLACEHOLDER_ORIGIN): URL | undefined =>
  URL.canParse(address, base) ? new URL(address, base) : undefined;

const encodePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/**
 * Returns every way to split a URL's path at a slash into a base path and a path inside the site, with the
 * shortest base first.
 */
function splits({ pathname, protocol }: URL): [base: string, inside: string][] {
  if (!protocol.startsWith("http")) return [];
  return Array.from(pathname.matchAll(/\//g), ({ index }) => [
    pathname.slice(0, index + 1),
    pathname.slice(index + 1),
  ]);
}

/**
 * Splits a page's canonical URL into the site's base path and the page's path inside the site. Returns
 * undefined if the page has no canonical URL, or if that URL names another page.
 */
function splitCanonicalUrl({
  path = "",
  links,
}: Pick<SelectedDocument, "path" | "links">): [base: string, inside: string] | undefined {
  const url =
    links?.canonical === undefined
      ? undefined
      : parseUrl(links.canonical, `${PLACEHOLDER_ORIGIN}/${encodePath(path)}`);
  return url && splits(url).find(([, inside]) => pageKey(inside) === pageKey(encodePath(path)));
}

/**
 * Returns a built file's URL relative to the site's root, without `index.html`. The page's canonical link is
 * used if it names the same page, and otherwise the file's path.
 */
export function canonicalPath(page: Pick<SelectedDocument, "path" | "links">): string {
  const inside = (splitCanonicalUrl(page)?.[1] ?? encodePath(page.path ?? "")).replace(
    /(?<=^|\/)index\.html?$/,
    "",
  );
  // Without "./", a relative path such as a:b would be parsed as a URL scheme.
  return inside === "" || /^[^/]*:/.test(inside) ? `./${inside}` : inside;
}

export class SiteAddresses {
  /**
   * The path under which the site is served, such as /blog/. It is the one that the most pages imply, by
   * their canonical URLs or else their root-relative links.
   */
  readonly base: string;
  readonly #pages: ReadonlyMap<string, SelectedDocument>;
  /** The origins that count as the site's own: the placeholder origin, and those of the pages' canonical URLs. */
  readonly #origins: ReadonlySet<string | undefined>;

  constructor(documents: readonly SelectedDocument[]) {
    const pages = documents.filter(({ links }) => links !== undefined);
    this.#pages = new Map(pages.map((page) => [pageKey(encodePath(page.path ?? "")), page]));
    this.#origins = new Set([
      PLACEHOLDER_ORIGIN,
      ...pages.map(({ links }) => parseUrl(links?.canonical ?? "")?.origin),
    ]);
    const votes = new Map<string, number>();
    for (const page of pages) {
      const base = splitCanonicalUrl(page)?.[0] ?? this.#baseOfLinks(page);
      if (base !== undefined) votes.set(base, (votes.get(base) ?? 0) + 1);
    }
    this.base = [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "/";
  }

  /** Returns the page of this site that a link leads to, or undefined if it leads elsewhere. */
  target(from: SelectedDocument, href: string): SelectedDocument | undefined {
    const url = href.startsWith("#")
      ? undefined
      : parseUrl(href, PLACEHOLDER_ORIGIN + this.base + encodePath(from.path ?? ""));
    if (!url || !`${url.pathname}/`.startsWith(this.base)) return undefined;
    // A site with no absolute canonical URLs may still link to itself by its host name, which is then
    // unknown. So any origin is accepted for such a site, except in a link to a host's home page.
    const isOwn = this.#origins.has(url.origin) || (this.#origins.size === 1 && url.pathname !== "/");
    return isOwn ? this.#pages.get(pageKey(url.pathname.slice(this.base.length))) : undefined;
  }

  /**
   * Infers the base path from a page's first root-relative link to a known page. Links to the home page are
   * ignored, because any path that ends in a slash could be the home page under some base.
   */
  #baseOfLinks({ links }: SelectedDocument): string | undefined {
    for (const { href } of links?.outgoing ?? []) {
      const url = /^\/[^/]/.test(href) ? parseUrl(href) : undefined;
      const split =
        url && splits(url).find(([, inside]) => pageKey(inside) !== "" && this.#pages.has(pageKey(inside)));
      if (split) return split[0];
    }
    return undefined;
  }
}
