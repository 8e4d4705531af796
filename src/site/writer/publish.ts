// Builds and writes a site's search from the documents that may be published.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join, posix, relative, resolve, sep } from "node:path";
import { builtFile } from "../../built-file.js";
import { invalidOption, pastLimit } from "../../errors.js";
import { firstNames, mention, worded } from "../../mentions.js";
import { replaceFiles } from "../../outputs/folder.js";
import { realPath } from "../../paths.js";
import type { JobOptions } from "../../progress.js";
import { type Recipe, withIndexInMemory } from "../../sync/in-memory.js";
import { splitPassages } from "../../text/passages.js";
import { type Described, hasField } from "../../text/titles.js";
import { FILES } from "../format.js";
import { MANIFEST, type Manifest } from "../messages.js";
import { SiteAddresses } from "./addresses.js";
import { siteData } from "./data.js";
import { listPages } from "./lists.js";
import { checkFields, type PageRules, publishedPages } from "./pages.js";
import type { Selected } from "./selection.js";

export interface PublishOptions extends Pick<JobOptions, "onProgress"> {
  /** The metadata to publish. */
  readonly fields?: readonly string[];
  /** Also publishes the pages that only list other pages, such as a blog's home page and its archive. */
  readonly keepLists?: boolean;
  /** The path under which the site is served, such as `/blog/`. Default: the one that its pages give, or else `/`. */
  readonly base?: string;
}

export interface SiteReport {
  readonly documents: number;
  readonly passages: number;
  /** The script that a page loads, as a path on this machine. */
  readonly entry: string;
  /** The two lines of HTML that add the search to a page. */
  readonly html: string;
  /** How many files were written, their size, and the size of those that every search needs. */
  readonly files: number;
  readonly bytes: number;
  readonly startBytes: number;
  readonly warnings: string[];
}

interface Publication extends PublishOptions, Pick<PageRules, "markdownUrls">, Pick<JobOptions, "signal"> {
  /** The folder to write to. */
  readonly folder: string;
  /** The real path of the folder that is the site's root, if it has one. */
  readonly root: string | undefined;
  readonly recipe: Recipe;
  /** The files that must not be replaced. */
  readonly inputs: readonly string[];
}

/** A browser holds every passage's vector. */
const MOST_PASSAGES = 100_000;

export function checkPassages(passages: number): void {
  if (passages > MOST_PASSAGES)
    throw pastLimit(
      `A site may have ${MOST_PASSAGES} passages, and this one has ${passages}. Export it in parts.`,
    );
}

/**
 * The site's search is an index of its own, built from nothing but what is published. So no word, spelling, weight or
 * vector of it can come from a page, an element or a field that is left out.
 */
export async function publish(
  selected: readonly Selected[],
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
  const lists = keepLists ? new Set<Selected>() : listPages(selected, addresses);
  if (lists.size > 0)
    warnings.push(
      `Left out, as they only list other pages: ${firstNames([...lists].map(({ id }) => id))}. Add ${mention("keepLists: true")} to search them too.`,
    );
  const pages = publishedPages(
    selected.filter((page) => !lists.has(page)),
    { fields: [fields].flat(), markdownUrls },
    warnings,
  );
  // In the order of their ids, the same pages give the same files, whatever the history of the index.
  pages.sort((a, b) => (a.id < b.id ? -1 : 1));
  const urls = new Map(pages.map(({ id, url }) => [id, url]));
  const { data, passages } = await withIndexInMemory(
    pages,
    withFieldsOf(pages, recipe),
    { onProgress },
    async (reader) => ({
      data: await siteData(reader, urls, { onProgress }),
      passages: reader.state.liveRows,
    }),
  );

  // Named by its content, a file can be cached for good, and no page ever mixes two exports.
  const hash = createHash("sha256");
  for (const [name, content] of data) hash.update(name).update(content);
  const manifest: Manifest = {
    data: `data-${hash.digest("hex").slice(0, 12)}`,
    root: wayToRoot(folder, root),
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
    warnings: warnings.map(worded),
  };
}

/** A site searches only the fields that it publishes, and does not name the others. */
function withFieldsOf(pages: readonly Described[], recipe: Recipe): Recipe {
  const published = Object.entries(recipe.settings.searchFields).filter(([name]) =>
    pages.some((page) => hasField(page, name)),
  );
  return { ...recipe, settings: { ...recipe.settings, searchFields: Object.fromEntries(published) } };
}

/** From the output's folder, as a URL. One that lies outside the root is taken to be served from a folder directly in it. */
function wayToRoot(folder: string, root: string | undefined): string {
  const way = root === undefined ? ".." : relative(realPath(resolve(folder)), root).replaceAll(sep, "/");
  return way === "" ? "./" : /^\.\.(?:\/\.\.)*$/.test(way) ? `${way}/` : "../";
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
