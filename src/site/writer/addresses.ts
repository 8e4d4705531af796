// Where a built site is served, and which of its pages a link leads to.
import { pageKey } from "../format.js";
import type { Selected } from "./selection.js";

/** Stands for the site's own host in the links that name none. */
const OWN_HOST = "https://site.invalid";

const parsed = (address: string, base: string = OWN_HOST): URL | undefined =>
  URL.canParse(address, base) ? new URL(address, base) : undefined;

const encoded = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** Each way to part an address's path into a base path and a path inside the site, the shortest base first. */
function splits({ pathname, protocol }: URL): [base: string, inside: string][] {
  if (!protocol.startsWith("http")) return [];
  return Array.from(pathname.matchAll(/\//g), ({ index }) => [
    pathname.slice(0, index + 1),
    pathname.slice(index + 1),
  ]);
}

/** A page's canonical address, parted at the site's root. Undefined if it has none, or if that names another page. */
function ownSplit({
  path = "",
  links,
}: Pick<Selected, "path" | "links">): [base: string, inside: string] | undefined {
  const url =
    links?.canonical === undefined ? undefined : parsed(links.canonical, `${OWN_HOST}/${encoded(path)}`);
  return url && splits(url).find(([, inside]) => pageKey(inside) === pageKey(encoded(path)));
}

/** A built file's URL from the site's root: as the page itself spells it or else by its path, and without `index.html`. */
export function canonicalPath(page: Pick<Selected, "path" | "links">): string {
  const inside = (ownSplit(page)?.[1] ?? encoded(page.path ?? "")).replace(/(?<=^|\/)index\.html?$/, "");
  // Without "./", a path such as a:b would be read as a scheme.
  return inside === "" || /^[^/]*:/.test(inside) ? `./${inside}` : inside;
}

export class SiteAddresses {
  /** The path under which the site is served, by the vote of its canonical addresses and of its links from the root. */
  readonly base: string;
  readonly #pages: ReadonlyMap<string, Selected>;
  /** The origins of the canonical addresses. */
  readonly #origins: ReadonlySet<string | undefined>;

  constructor(documents: readonly Selected[]) {
    const pages = documents.filter(({ links }) => links !== undefined);
    this.#pages = new Map(pages.map((page) => [pageKey(encoded(page.path ?? "")), page]));
    this.#origins = new Set([OWN_HOST, ...pages.map(({ links }) => parsed(links?.canonical ?? "")?.origin)]);
    const votes = new Map<string, number>();
    for (const page of pages) {
      const base = ownSplit(page)?.[0] ?? this.#baseOfLinks(page);
      if (base !== undefined) votes.set(base, (votes.get(base) ?? 0) + 1);
    }
    this.base = [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "/";
  }

  /** The HTML page that a link leads to, if it is one of the site's. */
  target(from: Selected, href: string): Selected | undefined {
    const url = href.startsWith("#")
      ? undefined
      : parsed(href, OWN_HOST + this.base + encoded(from.path ?? ""));
    if (!url || !`${url.pathname}/`.startsWith(this.base)) return undefined;
    // A site that states no address of its own may still link to itself by its host's name.
    const isOwn = this.#origins.has(url.origin) || (this.#origins.size === 1 && url.pathname !== "/");
    return isOwn ? this.#pages.get(pageKey(url.pathname.slice(this.base.length))) : undefined;
  }

  /** A link to the home page is no evidence, since any path that ends in a slash could be that. */
  #baseOfLinks({ links }: Selected): string | undefined {
    for (const { href } of links?.outgoing ?? []) {
      const url = /^\/[^/]/.test(href) ? parsed(href) : undefined;
      const split =
        url && splits(url).find(([, inside]) => pageKey(inside) !== "" && this.#pages.has(pageKey(inside)));
      if (split) return split[0];
    }
    return undefined;
  }
}
