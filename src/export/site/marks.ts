// What a document's metadata says about publishing it.
import { invalidInput } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Metadata } from "../../model/reader.js";
import { readDocument } from "../../sources/document.js";
import { formatOf } from "../../sources/formats.js";

const MOST_NAMED = 20;
const [YES, NO] = [/^(?:true|yes|1)$/i, /^(?:false|no|0)$/i];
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

export function named(ids: readonly string[]): string {
  return (
    ids.slice(0, MOST_NAMED).join(", ") +
    (ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "")
  );
}

function isNo(text: string): boolean {
  return NO.test(text);
}

/** `path` starts at the site's root. */
export function isDraft(metadata: Metadata, path: string = ""): boolean {
  const isMarked = Object.entries(DRAFT_FIELDS).some(([name, marks]) =>
    marks.test(textOf(metadata, name) ?? ""),
  );
  return isMarked || /(?:^|\/)_?drafts\//i.test(path);
}

/** Why a document that is no draft is still not for a site's search; undefined if it is. */
export function reasonToLeaveOut(metadata: Metadata, path: string = ""): string | undefined {
  if (
    /\b(?:noindex|none)\b/i.test(textOf(metadata, "robots") ?? "") ||
    YES.test(textOf(metadata, "noindex") ?? "")
  )
    return "marked noindex";
  if (textOf(metadata, "redirect") !== undefined && /\.x?html?$/i.test(path)) return "redirects";
  if (/(?:^|\/)404(?:\/index)?\.\w+$/.test(path)) return "error pages";
  const { build, _build = build } = metadata as Record<string, Metadata | undefined>;
  const isUnbuilt = isNo(textOf(metadata, "permalink") ?? "") || YES.test(textOf(metadata, "headless") ?? "");
  if (isUnbuilt || /^(?:never|link|false)$/.test(textOf(_build ?? {}, "render") ?? "")) return "never built";
  // Hugo and Jekyll hold a post back until its date.
  const date = Date.parse(textOf(metadata, "publishdate") ?? textOf(metadata, "date") ?? "");
  return formatOf(path) === "markdown" && date > Date.now() ? "dated in the future" : undefined;
}

export function refuseDrafts(names: readonly string[]): void {
  if (names.length === 0) return;
  throw invalidInput(
    `Nothing was exported, because these are marked as drafts or as private: ${named(names)}. Run ${mention("sync()")} with ${mention("exclude")} for them, or again once the mark is gone.`,
  );
}

/** Those of these files whose front matter now marks them, whatever it said when they were indexed. */
export async function draftsAmong(paths: readonly string[]): Promise<string[]> {
  const drafts: string[] = [];
  for (const path of paths.filter((one) => ["markdown", "html"].includes(formatOf(one) ?? ""))) {
    const content = await readDocument(path).catch(() => undefined);
    if (content && isDraft(content.metadata)) drafts.push(path);
  }
  return drafts;
}
