// Builds a static site's search directly from its generator's output folder, with no index on disk.
import { statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { mergeSettings } from "../../build/settings.js";
import { Pool } from "../../build/threads/pool.js";
import { readOnPool } from "../../build/threads/reading.js";
import { invalidInput, invalidOption, LatentError } from "../../errors.js";
import { abbreviatedList, formatMentions } from "../../mentions.js";
import { DEFAULT_SETTINGS } from "../../model/settings.js";
import { checkOptions, optionNames, stringList } from "../../options.js";
import { realPath } from "../../paths.js";
import { formatOf } from "../../sources/formats.js";
import { Lister, type SourceFile } from "../../sources/listing.js";
import { type KnowledgeOptions, readKnowledge } from "../../sync/knowledge.js";
import { threadCount } from "../../workers/threads.js";
import { isDraft, reasonToLeaveOut } from "./publish-rules.js";
import { publish, type PublishOptions, type SiteReport } from "./publish.js";
import { NamesByReason } from "./names-by-reason.js";
import type { SelectedDocument } from "./selection.js";

/** The options of `buildSite`. */
export interface BuildSiteOptions extends PublishOptions, Pick<KnowledgeOptions, "synonyms"> {
  /** The folder to write the search files to. Default: `search` inside the site's folder. */
  readonly out?: string;
  /** Names or globs of the pages and folders to leave out of the search. */
  readonly exclude?: readonly string[];
  /** The code of the site's language, such as "de". Default: detected from its text. */
  readonly language?: string;
}

/**
 * The metadata fields that are published unless `fields` is given. They are safe to publish, because the
 * pages already state them in their public HTML.
 */
const DEFAULT_FIELDS = ["tags", "date"];

async function readPages(
  root: string,
  files: readonly SourceFile[],
  warnings: string[],
): Promise<SelectedDocument[]> {
  const pages: SelectedDocument[] = [];
  const sources: string[] = [];
  const leftOut = new NamesByReason();
  const pool = new Pool(threadCount(undefined));
  try {
    for await (const batch of readOnPool(pool, files, () => ({ asArticle: true }))) {
      for (const [file, content] of batch) {
        const path = relative(root, file.path).replaceAll(sep, "/");
        if (!content || "failure" in content) warnings.push(`Left out: ${content?.failure.message ?? path}`);
        else if (content.frontMatter) sources.push(path);
        else {
          const reason = isDraft(content.metadata, path)
            ? "drafts"
            : reasonToLeaveOut(content.metadata, path);
          if (reason) leftOut.add(reason, path);
          else pages.push({ ...content, id: path, path, metadata: JSON.stringify(content.metadata) });
        }
      }
    }
  } finally {
    pool.close();
  }
  if (sources.length > 0)
    throw invalidInput(
      `Nothing was written, because these have front matter, so the site is not built yet: ${abbreviatedList(sources)}. Name the folder that its generator writes, such as public or _site.`,
    );
  warnings.push(...leftOut.leftOutWarnings());
  return pages;
}

/** Implements the public `buildSite` of build-site.ts, which describes its arguments and errors. */
export async function buildSite(folder: string, options: BuildSiteOptions = {}): Promise<SiteReport> {
  const {
    exclude = [],
    language,
    synonyms,
  } = checkOptions(
    options,
    optionNames("out", "exclude", "language", "synonyms", "fields", "keepLists", "base", "onProgress"),
  );
  if (typeof folder !== "string" || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw invalidOption(
      `${folder} is no folder. Build the site first, and name the folder that its generator writes.`,
    );
  const recipe = {
    settings: mergeSettings(DEFAULT_SETTINGS, { language }),
    space: undefined,
    knowledge: await readKnowledge({ synonyms }),
  };
  const root = realPath(resolve(folder));
  const { files, ignored, unreadable } = new Lister().list(root, { exclude: stringList("exclude", exclude) });
  const warnings = unreadable.map(({ reason }) => `Left out: ${reason}`);
  if (ignored > 0)
    warnings.push(`Left out, as git ignores them: ${ignored} of the files and folders in ${folder}.`);
  const built = files.filter(({ path }) => formatOf(path) === "html" || formatOf(path) === "pdf");
  const pages = await readPages(root, built, warnings);
  if (pages.length === 0)
    throw new LatentError(
      "EMPTY_CORPUS",
      formatMentions(
        [
          `${folder} has no HTML or PDF page to search. Name the folder that the site's generator writes.`,
          ...warnings,
        ].join(" "),
      ),
    );
  const fields =
    options.fields ??
    DEFAULT_FIELDS.filter((name) => pages.some(({ metadata }) => name in JSON.parse(metadata)));
  const out = options.out ?? join(folder, "search");
  const inputs = built.map(({ path }) => path);
  return publish(
    pages,
    { ...options, folder: out, root, recipe, fields, markdownUrls: "folder", inputs },
    warnings,
  );
}
