// The name of a site, which ends the title of each of its pages: "Editing mixins — Django documentation".
import { posix } from "node:path";
import type { DocumentStore } from "../store/document-store.js";
import { possibleSuffixes, SEPARATED } from "../text/titles.js";

/** A suffix must end this many different titles, and this share of those in the folder or file that holds them all. */
export const LEAST_TITLES = 3;
export const LEAST_SHARE = 0.75;

/** Longest first. Files of one extension can be a site, and so can the records of one file. */
export function siteSuffixes(documents: DocumentStore): string[] {
  const groups = new Map<string, { suffix: string; bearers: ReturnType<DocumentStore["titled"]> }>();
  for (const document of documents.titled(SEPARATED)) {
    const kind = document.locator === null ? document.file : posix.extname(document.id);
    for (const suffix of possibleSuffixes(document.title)) {
      const key = `${kind}\n${suffix}`;
      if (!groups.get(key)?.bearers.push(document)) groups.set(key, { suffix, bearers: [document] });
    }
  }
  const shared = [...groups.values()].filter(({ bearers }) => {
    if (new Set(bearers.map(({ title }) => title)).size < LEAST_TITLES) return false;
    const [{ id, file, locator }, last] = [bearers[0], bearers[bearers.length - 1].id];
    let start = id.replace(/[^/]*$/, "");
    while (!last.startsWith(start)) start = start.replace(/[^/]*\/$/, "");
    const among = locator === null ? { file } : { start, end: posix.extname(id) };
    return !documents.hasMore(Math.floor(bearers.length / LEAST_SHARE), among);
  });
  return longestFirst(shared.map(({ suffix }) => suffix));
}

export function longestFirst(suffixes: readonly string[]): string[] {
  return [...new Set(suffixes)].sort((a, b) => b.length - a.length || (a < b ? -1 : 1));
}
