import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { builtFile } from "../../built-file.js";
import type { Source } from "../../corpus/snapshot.js";
import { invalidOption, LatentError, pastLimit } from "../../errors.js";
import { mention, worded } from "../../mentions.js";
import { checkOptions, oneOf, optionNames } from "../../options.js";
import { replaceFiles } from "../../outputs/folder.js";
import { realPath } from "../../paths.js";
import type { JobOptions } from "../../progress.js";
import { type Recipe, recipeOf, withIndexInMemory } from "../../sync/in-memory.js";
import type { Survey } from "../../sync/survey.js";
import { type Described, hasField } from "../../text/titles.js";
import { FILES } from "../format.js";
import { MANIFEST, type Manifest } from "../messages.js";
import { siteData } from "./data.js";
import { MARKDOWN_URLS, publishedPages } from "./pages.js";
import { selectDocuments } from "./selection.js";

export interface SiteOptions extends Pick<JobOptions, "onProgress"> {
  /** The folder whose files are at the site's root. Default: the index's source, if that is one folder. */
  readonly root?: string;
  /** The metadata to publish. Default: none. */
  readonly fields?: readonly string[];
  /** Whether a.md is at a/ (the default) or at a.html. */
  readonly markdownUrls?: (typeof MARKDOWN_URLS)[number];
  /** Says that the whole text of every document is public. Without it, only built HTML pages and PDF files are published. */
  readonly publishSources?: boolean;
}

export interface SiteReport {
  readonly documents: number;
  readonly passages: number;
  /** The script that a page loads. */
  readonly entry: string;
  /** How many files were written, their size, and the size of those that every search needs. */
  readonly files: number;
  readonly bytes: number;
  readonly startBytes: number;
  readonly warnings: string[];
}

/** A browser holds every passage's vector. */
const MOST_PASSAGES = 100_000;

interface SiteSource extends Source {
  /** Compares the index's sources with the disk as it is now. */
  readonly survey: () => Promise<Survey>;
}

/**
 * The site's search is an index of its own, built from nothing but what is published. So no word, spelling, weight or
 * vector of it can come from a page, an element or a field that is left out.
 */
export async function exportSite(
  { read, inputs, survey, signal }: SiteSource,
  folder: string,
  options: SiteOptions,
): Promise<SiteReport> {
  const { fields = [], onProgress } = checkOptions(
    options,
    optionNames("root", "fields", "markdownUrls", "publishSources", "onProgress"),
  );
  if (typeof folder !== "string" || folder === "")
    throw invalidOption("A site needs the path of a folder to be written to.");
  const markdownUrls = oneOf("markdownUrls", options.markdownUrls ?? MARKDOWN_URLS[0], MARKDOWN_URLS);
  const { sources, pathOf } = await survey();
  const root = rootOf(options.root, sources.map(pathOf));
  const { candidates, recipe } = read(({ reader }) => {
    if (reader.state.documents === 0)
      throw new LatentError("EMPTY_CORPUS", "The index has no documents to export.");
    if (reader.state.liveRows > MOST_PASSAGES)
      throw pastLimit(
        `A site may have ${MOST_PASSAGES} passages, and the index has ${reader.state.liveRows}. Export it in parts, from an index each.`,
      );
    return {
      candidates: [...reader.heads()].map(({ key }) => reader.document(key)),
      recipe: recipeOf(reader),
    };
  });
  const warnings: string[] = [];
  const publishSources = options.publishSources === true;
  const selected = await selectDocuments(candidates, { root, publishSources, survey }, warnings);
  const pages = publishedPages(selected, { fields: [fields].flat(), markdownUrls }, warnings);
  // In the order of their ids, the same pages give the same files, whatever the history of the index.
  pages.sort((a, b) => (a.id < b.id ? -1 : 1));
  const urls = new Map(pages.map(({ id, url }) => [id, url]));
  const { data, passages } = await withIndexInMemory(
    pages,
    withFieldsOf(pages, recipe),
    { onProgress },
    (reader) => ({
      data: siteData(reader, urls, { onProgress }),
      passages: reader.state.liveRows,
    }),
  );

  const [index] = inputs;
  if (
    root !== undefined &&
    realPath(resolve(folder)).startsWith(root + sep) &&
    realPath(index).startsWith(root + sep) &&
    existsSync(index)
  )
    warnings.push(
      `The index ${relative("", index)} lies in the site's folder. It holds all the metadata and every path: do not publish it.`,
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

function rootOf(given: string | undefined, sources: readonly string[]): string | undefined {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (given === undefined) return sources.length === 1 && isFolder(sources[0]) ? sources[0] : undefined;
  if (isFolder(given)) return realPath(resolve(given));
  throw invalidOption(
    `${mention("root")} must be the folder on this machine that holds the site's pages, and ${given} is none.`,
  );
}

/** From the output's folder, as a URL. One that lies outside the root is taken to be served from a folder directly in it. */
function wayToRoot(folder: string, root: string | undefined): string {
  const way = root === undefined ? ".." : relative(realPath(resolve(folder)), root).replaceAll(sep, "/");
  return way === "" ? "./" : /^\.\.(?:\/\.\.)*$/.test(way) ? `${way}/` : "../";
}
