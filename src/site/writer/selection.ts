// Decides which documents an export publishes. Latent cannot know everything that a site generator withholds,
// so it fails closed: only the generator's HTML and PDF files are published, unless `publishSources` is set.
import { isAbsolute, relative, sep } from "node:path";
import { invalidInput, invalidOption, LatentError } from "../../errors.js";
import { abbreviatedList, mention } from "../../mentions.js";
import type { DocumentBody, Metadata } from "../../model/reader.js";
import { realPath } from "../../paths.js";
import { type FileContent, readDocument } from "../../sources/document.js";
import { extensionOf, formatOf, isMarkupFormat } from "../../sources/formats.js";
import type { Survey } from "../../sync/survey.js";
import { isDraft, reasonToLeaveOut } from "./publish-rules.js";
import { NamesByReason } from "./names-by-reason.js";

/** An indexed document, with the key of the file that it came from, if any. */
export type Candidate = DocumentBody & { readonly file?: number | null };

export interface SelectedDocument extends Omit<DocumentBody, "key">, Pick<FileContent, "links"> {
  /**
   * The file's path relative to the site's root, with forward slashes. Undefined for a record, such as a CSV
   * row.
   */
  readonly path: string | undefined;
}

export interface SelectionRules {
  /** The real path of the site's root folder, or undefined if there is none. */
  readonly root: string | undefined;
  readonly publishSources: boolean;
  /** Compares the index's sources with the current files on disk. */
  readonly survey: () => Promise<Survey>;
}

/**
 * The reasons to refuse a whole export, in the order in which they are reported. Each makes its error from a
 * list of the offending documents.
 */
const REFUSALS = {
  source: (ids: string) =>
    invalidInput(
      `Nothing was exported, because these are not built pages, and may hold drafts, comments or other text that is not for the public: ${ids}. Index the HTML and PDF files that your site's generator builds, and ${mention("exclude")} the rest. If the whole text of these is public, add ${mention("publishSources: true")}.`,
    ),
  rootless: () =>
    invalidOption(
      `The index has several sources. Give ${mention("root")} the folder that is the site's root.`,
    ),
  outside: (ids: string) =>
    invalidOption(`These lie outside ${mention("root")}, so they have no URL: ${ids}.`),
  draft: (ids: string) =>
    invalidInput(
      `Nothing was exported, because these are marked as drafts or as private: ${ids}. Run ${mention("sync()")} with ${mention("exclude")} for them, or again once the mark is gone.`,
    ),
  changed: (names: string) =>
    invalidInput(
      `Nothing was exported, because these have changed since they were indexed: ${names}. Run ${mention("sync()")}, and export again.`,
    ),
};
type Refusal = keyof typeof REFUSALS;

const DOWNLOAD = /^(?:txt|vtt|srt|eml|epub|odt|pptx|pptm|ppsx)$/;

type Verdict =
  { readonly refused: Refusal } | { readonly leftOut: string } | { readonly published: SelectedDocument };

/**
 * Returns the documents to publish, without their hidden elements. Throws if any document must stop the
 * export, and appends to `warnings` about the documents that are left out.
 */
export async function selectDocuments(
  candidates: readonly Candidate[],
  rules: SelectionRules,
  warnings: string[],
): Promise<SelectedDocument[]> {
  const survey = await rules.survey();
  const deleted = new Set(survey.removed);
  const selected: SelectedDocument[] = [];
  const leftOut = new NamesByReason();
  const refused = new NamesByReason();
  for (const candidate of candidates) {
    const file = survey.files.get(candidate.file ?? NaN);
    const verdict: Verdict =
      file && deleted.has(file.name)
        ? { leftOut: "deleted since they were indexed" }
        : await judge(candidate, file && { ...file, path: survey.pathOf(file.name) }, rules);
    if ("published" in verdict) selected.push(verdict.published);
    else if ("leftOut" in verdict) leftOut.add(verdict.leftOut, candidate.id);
    else refused.add(verdict.refused, candidate.id);
  }
  // Compare the index with the disk again after reading the files, to catch any edit made in the meantime.
  const { added, changed } = await rules.survey();
  for (const name of changed) refused.add("changed", name);
  for (const [reason, refusal] of Object.entries(REFUSALS)) {
    const ids = refused.namesOf(reason);
    if (ids) throw refusal(ids);
  }
  warnings.push(...leftOut.leftOutWarnings());
  if (added.length > 0)
    warnings.push(
      `These are not indexed yet, so the export lacks them: ${abbreviatedList(added)}. Run ${mention("sync()")}, and export again.`,
    );
  if (selected.length > 0) return selected;
  throw new LatentError("EMPTY_CORPUS", `There is nothing to export. ${warnings.join(" ")}`);
}

async function judge(
  stored: Candidate,
  file: { readonly path: string; readonly encoding: string | undefined } | undefined,
  { root, publishSources }: SelectionRules,
): Promise<Verdict> {
  const ownFile = stored.locator === null ? undefined : file;
  const format = ownFile && formatOf(ownFile.path);
  if (!publishSources && format !== "html" && format !== "pdf") {
    // A built site has text files and downloads of its own, such as robots.txt and captions. They are
    // skipped, whereas a source file such as Markdown stops the export.
    return ownFile && DOWNLOAD.test(extensionOf(ownFile.path))
      ? { leftOut: `plain text or downloads, which need ${mention("publishSources: true")}` }
      : { refused: "source" };
  }
  // Read the file again, because the index includes a page's hidden elements, and does not record whether it
  // had front matter.
  let document: Omit<SelectedDocument, "path"> = stored;
  if (ownFile && (format === "html" || format === "notebook" || isMarkupFormat(format))) {
    const content = await readDocument(ownFile.path, { encoding: ownFile.encoding, asArticle: true }).catch(
      () => undefined,
    );
    if (!content) return { leftOut: "unreadable" };
    if (content.frontMatter && !publishSources) return { refused: "source" };
    if (content.frontMatter === "malformed") return { leftOut: "their front matter cannot be parsed" };
    document = { ...stored, ...content, metadata: JSON.stringify(content.metadata) };
  }
  if (ownFile && root === undefined) return { refused: "rootless" };
  const path = ownFile && relative(root as string, realPath(ownFile.path)).replaceAll(sep, "/");
  if (path !== undefined && (path.startsWith("../") || isAbsolute(path))) return { refused: "outside" };
  const metadata = JSON.parse(document.metadata) as Metadata;
  if (isDraft(metadata, path)) return { refused: "draft" };
  const reason = reasonToLeaveOut(metadata, path);
  return reason === undefined ? { published: { ...document, path } } : { leftOut: reason };
}
