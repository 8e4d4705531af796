// Decides from a document's metadata and path whether it may be published.
import type { Metadata } from "../../model/reader.js";
import { forbidsIndexing } from "../../sources/documents/html/robots.js";
import { formatOf, isMarkupFormat } from "../../sources/formats.js";
import { isObject } from "../../sources/json-values.js";

const YES = /^(?:true|yes|1)$/i;
const NO = /^(?:false|no|0)$/i;
/**
 * The metadata fields that can mark a document as a draft or as private, each with the pattern of the values
 * that do so.
 */
const DRAFT_FIELDS = {
  draft: YES,
  isdraft: YES,
  private: YES,
  published: NO,
  publish: NO,
  status: /^(?:draft|private)$/i,
};

/**
 * Returns a metadata field's value as trimmed text, or undefined if it is missing, empty or not a scalar.
 * `name` must be in lower case; the field's letter case and first underscore are ignored.
 */
export function fieldText(metadata: Metadata, name: string): string | undefined {
  const [, value] =
    Object.entries(metadata).find(([key]) => key.toLowerCase().replace("_", "") === name) ?? [];
  const isPlain = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return (isPlain && String(value).trim()) || undefined;
}

function isNo(text: string): boolean {
  return NO.test(text);
}

/**
 * Returns true if a document is marked as a draft or as private, or if `path`, which is relative to the
 * site's root, is in a drafts folder. The `params` and `extra` tables, where Hugo and Zola keep custom
 * fields, are checked too.
 */
export function isDraft(metadata: Metadata, path: string = ""): boolean {
  const tables = [metadata, metadata.params, metadata.extra].filter(isObject);
  const isMarked = Object.entries(DRAFT_FIELDS).some(([name, marks]) =>
    tables.some((fields) => marks.test(fieldText(fields, name) ?? "")),
  );
  return isMarked || /(?:^|\/)_?drafts\//i.test(path);
}

/**
 * Returns the reason to leave a document out of a site's search although it is not a draft, such as a noindex
 * mark. Returns undefined if there is none.
 */
export function reasonToLeaveOut(metadata: Metadata, path: string = ""): string | undefined {
  if (forbidsIndexing(fieldText(metadata, "robots") ?? "") || YES.test(fieldText(metadata, "noindex") ?? ""))
    return "marked noindex";
  if (fieldText(metadata, "redirect") !== undefined && /\.x?html?$/i.test(path)) return "redirects";
  // A blog post may also be named 404, so below the root only a page without a date counts as an error page.
  if (/(?:^|\/)404(?:\/index)?\.\w+$/.test(path) && (path.startsWith("404") || !fieldText(metadata, "date")))
    return "error pages";
  const { build, _build = build } = metadata as Record<string, Metadata | undefined>;
  const isUnbuilt =
    isNo(fieldText(metadata, "permalink") ?? "") || YES.test(fieldText(metadata, "headless") ?? "");
  if (isUnbuilt || /^(?:never|link|false)$/.test(fieldText(_build ?? {}, "render") ?? ""))
    return "never built";
  // Hugo and Jekyll do not publish a post before its date.
  const date = Date.parse(fieldText(metadata, "publishdate") ?? fieldText(metadata, "date") ?? "");
  return isMarkupFormat(formatOf(path)) && date > Date.now() ? "dated in the future" : undefined;
}
