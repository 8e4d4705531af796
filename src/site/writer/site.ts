// Exports a static site's search from the documents of an existing index.
import { existsSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Source } from "../../corpus/snapshot.js";
import { invalidOption, LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { checkOptions, oneOf, optionNames } from "../../options.js";
import { realPath } from "../../paths.js";
import { recipeOf } from "../../sync/in-memory.js";
import type { Survey } from "../../sync/survey.js";
import { MARKDOWN_URLS } from "./pages.js";
import { checkPassages, publish, type PublishOptions, type SiteReport } from "./publish.js";
import { selectDocuments } from "./selection.js";

/** The options of `exportSite`. */
export interface SiteOptions extends PublishOptions {
  /**
   * The folder on this machine that is served as the site's root. Default: the index's source, if that is a
   * single folder.
   */
  readonly root?: string;
  /**
   * The URL that the site gives a Markdown file `a.md`: `a/` with "folder", or `a.html` with "html". Default
   * "folder".
   */
  readonly markdownUrls?: (typeof MARKDOWN_URLS)[number];
  /**
   * Set this to true to confirm that the whole text of every document is public. By default, only built HTML
   * pages and PDF files are published.
   */
  readonly publishSources?: boolean;
}

interface SiteSource extends Source {
  /** Compares the index's sources with the current files on disk. */
  readonly survey: () => Promise<Survey>;
}

export async function exportSite(
  { read, inputs, survey, signal }: SiteSource,
  folder: string,
  options: SiteOptions,
): Promise<SiteReport> {
  checkOptions(
    options,
    optionNames("root", "fields", "markdownUrls", "publishSources", "keepLists", "base", "onProgress"),
  );
  if (typeof folder !== "string" || folder === "")
    throw invalidOption("A site needs the path of a folder to be written to.");
  const markdownUrls = oneOf("markdownUrls", options.markdownUrls ?? MARKDOWN_URLS[0], MARKDOWN_URLS);
  const { sources, pathOf } = await survey();
  const root = rootOf(options.root, sources.map(pathOf));
  const { candidates, recipe } = read(({ reader }) => {
    if (reader.state.documents === 0)
      throw new LatentError("EMPTY_CORPUS", "The index has no documents to export.");
    checkPassages(reader.state.liveRows);
    return {
      candidates: [...reader.heads()].map(({ key }) => reader.document(key)),
      recipe: recipeOf(reader),
    };
  });
  const warnings: string[] = [];
  const publishSources = options.publishSources === true;
  const selected = await selectDocuments(candidates, { root, publishSources, survey }, warnings);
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
  return publish(selected, { ...options, folder, root, recipe, markdownUrls, inputs, signal }, warnings);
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
