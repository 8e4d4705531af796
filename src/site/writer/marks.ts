// What a document's metadata says about publishing it.
import type { Metadata } from "../../model/reader.js";
import { forbidsIndexing } from "../../sources/documents/html/robots.js";
import { formatOf, isMarkupFormat } from "../../sources/formats.js";
import { isObject } from "../../sources/json-values.js";

const YES = /^(?:true|yes|1)$/i;
const NO = /^(?:false|no|0)$/i;
/** The fields that mark a document as not for the public, by the value that does. */
const DRAFT_FIELDS = {
  draft: YES,
  isdraft: YES,
  private: YES,
  published: NO,
  publish: NO,
  status: /^(?:draft|private)$/i,
};

/** A field's value, if it is one piece of text. Its name may have any letter case. */
export function textOf(metadata: Metadata, name: string): string | undefined {
  const [, value] =
    Object.entries(metadata).find(([key]) => key.toLowerCase().replace("_", "") === name) ?? [];
  const isPlain = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return (isPlain && String(value).trim()) || undefined;
}

function isNo(text: string): boolean {
  return NO.test(text);
}

/** `path` starts at the site's root. A mark also counts in the tables where Hugo and Zola keep an author's own fields. */
export function isDraft(metadata: Metadata, path: string = ""): boolean {
  const tables = [metadata, metadata.params, metadata.extra].filter(isObject);
  const isMarked = Object.entries(DRAFT_FIELDS).some(([name, marks]) =>
    tables.some((fields) => marks.test(textOf(fields, name) ?? "")),
  );
  return isMarked || /(?:^|\/)_?drafts\//i.test(path);
}

/** Why a document that is no draft is still not for a site's search; undefined if it is. */
export function reasonToLeaveOut(metadata: Metadata, path: string = ""): string | undefined {
  if (forbidsIndexing(textOf(metadata, "robots") ?? "") || YES.test(textOf(metadata, "noindex") ?? ""))
    return "marked noindex";
  if (textOf(metadata, "redirect") !== undefined && /\.x?html?$/i.test(path)) return "redirects";
  // A post may be called 404 too, and has a date.
  if (/(?:^|\/)404(?:\/index)?\.\w+$/.test(path) && (path.startsWith("404") || !textOf(metadata, "date")))
    return "error pages";
  const { build, _build = build } = metadata as Record<string, Metadata | undefined>;
  const isUnbuilt = isNo(textOf(metadata, "permalink") ?? "") || YES.test(textOf(metadata, "headless") ?? "");
  if (isUnbuilt || /^(?:never|link|false)$/.test(textOf(_build ?? {}, "render") ?? "")) return "never built";
  // Hugo and Jekyll hold a post back until its date.
  const date = Date.parse(textOf(metadata, "publishdate") ?? textOf(metadata, "date") ?? "");
  return isMarkupFormat(formatOf(path)) && date > Date.now() ? "dated in the future" : undefined;
}
