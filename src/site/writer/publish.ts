// Builds and writes a site's search from the documents that may be published.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join, posix, relative, resolve, sep } from "node:path";
import { builtFile } from "../../built-file.js";
import { invalidOption, limitExceeded } from "../../errors.js";
import { abbreviatedList, mention, formatMentions } from "../../mentions.js";
import { replaceFiles } from "../../outputs/folder.js";
import { realPath } from "../../paths.js";
import type { JobOptions } from "../../progress.js";
import { type Recipe, withIndexInMemory } from "../../sync/in-memory.js";
import { splitPassages } from "../../text/passages.js";
import { type DescribedDocument, hasField } from "../../text/titles.js";
import { FILES } from "../format.js";
import { MANIFEST, type Manifest } from "../messages.js";
import { SiteAddresses } from "./addresses.js";
import { siteData } from "./data.js";
import { findListPages } from "./list-pages.js";
import { checkFields, type PageRules, publishedPages } from "./pages.js";
import type { SelectedDocument } from "./selection.js";

/** The options that `buildSite` and `exportSite` share. */
export interface PublishOptions extends Pick<JobOptions, "onProgress"> {
  /** The metadata fields to publish. Default: `tags` and `date` for `buildSite`, and none for `exportSite`. */
  readonly fields?: readonly string[];
  /**
   * If true, also publishes the pages that only list other pages, such as a blog's home page and its archive.
   * Default false.
   */
  readonly keepLists?: boolean;
  /**
   * The URL path under which the site is served, such as `/blog/`. Default: inferred from the pages'
   * canonical URLs and links, or else `/`.
   */
  readonly base?: string;
}

/** The result of writing a site's search: its size, and the HTML that adds it to a page. */
export interface SiteReport {
  /** The number of documents that were published. */
  readonly documents: number;
  /** The number of passages in the published documents. */
  readonly passages: number;
  /** The path on this machine of latent.js, the script that a page loads. */
  readonly entry: string;
  /** The two lines of HTML that add the search to a page. */
  readonly html: string;
  /** The number of files that were written. */
  readonly files: number;
  /** The total size of the files that were written, in bytes. */
  readonly bytes: number;
  /** The size in bytes of the files that every visitor downloads for a first search, whatever the query. */
  readonly startBytes: number;
  /** Messages about documents that were left out, and other problems that did not stop the export. */
  readonly warnings: string[];
}

interface Publication extends PublishOptions, Pick<PageRules, "markdownUrls">, Pick<JobOptions, "signal"> {
  readonly folder: string;
  /** The real path of the site's root folder, or undefined if there is none. */
  readonly root: string | undefined;
  readonly recipe: Recipe;
  /** The paths of the input files, which must not be overwritten. */
  readonly inputs: readonly string[];
}

/** The maximum number of passages in a site. It is limited because a browser loads every passage's vector. */
const MAX_PASSAGES = 100_000;

export function checkPassages(passages: number): void {
  if (passages > MAX_PASSAGES)
    throw limitExceeded(
      `A site may have ${MAX_PASSAGES} passages, and this one has ${passages}. Export it in parts.`,
    );
}

/**
 * Writes a site's search for the selected documents. It builds a fresh index of only the published content,
 * so that no word, spelling, weight or vector can leak from a page, an element or a field that was left out.
 */
export async function publish(
  selected: readonly SelectedDocument[],
  {
    folder,
    root,
    recipe,
    inputs,
    fields = [],
    markdownUrls,
    keepLists,
    base,
    onProgress,
    signal,
  }: Publication,
  warnings: string[],
): Promise<SiteReport> {
  checkPassages(
    selected.reduce(
      (sum, { text, outline, locator }) => sum + (locator ? splitPassages(text, outline).length : 1),
      0,
    ),
  );
  checkFields(selected, [fields].flat());
  const addresses = new SiteAddresses(selected);
  const html = htmlToPaste(folder, root, base ?? addresses.base);
  const lists = keepLists ? new Set<SelectedDocument>() : findListPages(selected, addresses);
  if (lists.size > 0)
    warnings.push(
      `Left out, as they only list other pages: ${abbreviatedList([...lists].map(({ id }) => id))}. Add ${mention("keepLists: true")} to search them too.`,
    );
  const pages = publishedPages(
    selected.filter((page) => !lists.has(page)),
    { fields: [fields].flat(), markdownUrls },
    warnings,
  );
  // Sort by id, so that the same pages produce the same files, whatever the history of the index.
  pages.sort((a, b) => (a.id < b.id ? -1 : 1));
  const urls = new Map(pages.map(({ id, url }) => [id, url]));
  const { data, passages } = await withIndexInMemory(
    pages,
    withPublishedFields(pages, recipe),
    { onProgress },
    async (reader) => ({
      data: await siteData(reader, urls, { onProgress }),
      passages: reader.state.liveRows,
    }),
  );

  // The data folder is named by a hash of its content, so its files can be cached for ever, and a page never
  // mixes two exports.
  const hash = createHash("sha256");
  for (const [name, content] of data) hash.update(name).update(content);
  const manifest: Manifest = {
    data: `data-${hash.digest("hex").slice(0, 12)}`,
    root: urlToRoot(folder, root),
  };
  const files = new Map<string, Uint8Array>([
    ...Array.from(data, ([name, content]) => [`${manifest.data}/${name}`, content] as const),
    ...["latent.js", "latent.d.ts", "latent.licences"].map(
      (name) => [name, readFileSync(builtFile(`site/${name}`))] as const,
    ),
    [MANIFEST, Buffer.from(JSON.stringify(manifest))],
  ]);
  signal?.throwIfAborted();
  await replaceFiles(folder, files, inputs);

  const size = (contents: Iterable<Uint8Array | undefined>): number =>
    [...contents].reduce((bytes, content) => bytes + (content?.length ?? 0), 0);
  const first = [FILES.base, FILES.rows, "kernels.bin", "worker.js"].map((name) => data.get(name));
  return {
    documents: pages.length,
    passages,
    entry: join(folder, "latent.js"),
    html,
    files: files.size,
    bytes: size(files.values()),
    startBytes: size([...first, files.get("latent.js")]),
    warnings: warnings.map(formatMentions),
  };
}

/**
 * Removes from the `searchFields` setting any field that no published page has, so that the site does not
 * reveal its name.
 */
function withPublishedFields(pages: readonly DescribedDocument[], recipe: Recipe): Recipe {
  const published = Object.entries(recipe.settings.searchFields).filter(([name]) =>
    pages.some((page) => hasField(page, name)),
  );
  return { ...recipe, settings: { ...recipe.settings, searchFields: Object.fromEntries(published) } };
}

/**
 * Returns the relative URL from the output folder to the site's root. An output folder outside the root is
 * assumed to be served as a direct child of the root.
 */
function urlToRoot(folder: string, root: string | undefined): string {
  const way = root === undefined ? ".." : relative(realPath(resolve(folder)), root).replaceAll(sep, "/");
  if (way === "") return "./";
  return /^\.\.(?:\/\.\.)*$/.test(way) ? `${way}/` : "../";
}

function htmlToPaste(folder: string, root: string | undefined, base: string): string {
  if (typeof base !== "string" || !URL.canParse(base, "https://site.invalid/"))
    throw invalidOption(
      `${mention("base")} must be the path under which the site is served, such as /blog/.`,
    );
  const { pathname } = new URL(base, "https://site.invalid/");
  const out = realPath(resolve(folder));
  const inside =
    root !== undefined && (out + sep).startsWith(root + sep) ? relative(root, out) : basename(out);
  const source = posix.join(pathname, ...inside.split(sep).map(encodeURIComponent), "latent.js");
  return `<script type="module" src="${source}"></script>\n<latent-search></latent-search>`;
}
