// Detects a site's name, which ends the title of each of its pages: "Editing mixins — Django documentation".
// A site can be the files with one extension in one folder, or the records of one file.
import { possibleSuffixes } from "../text/titles.js";

/** The minimum number of distinct titles that must end in a suffix for it to be a site's name. */
const MIN_TITLES = 3;
/** A suffix is a site's name only if it ends at least this share of the titles in its `SuffixGroup.place`. */
const MIN_SHARE = 0.75;

export interface TitledDocument {
  readonly id: string;
  readonly title: string;
  /** "line" or "page" for a document that is a file. Null for a record, such as a row of a table. */
  readonly locator: string | null;
  /** Identifies the file that the document came from. The records of one file can form a site. */
  readonly file: number | string | null;
}

/**
 * The documents whose titles end in one suffix, among the files with one extension or the records of one
 * file.
 */
export interface SuffixGroup {
  readonly suffix: string;
  readonly count: number;
  /** Some distinct titles that end in the suffix. Collection stops once there are `MIN_TITLES`. */
  readonly titles: readonly string[];
  /** The deepest folder that contains all these documents, as a key of `TitleStatistics.documents`. */
  readonly place: string;
}

/** The counts from which site names in titles are detected. Those of two partitions can be merged. */
export interface TitleStatistics {
  /**
   * The number of documents of each kind in each folder, including subfolders. A key is the kind (a file
   * extension, or the source file of records), a NUL character, and the folder's path.
   */
  readonly documents: Map<string, number>;
  /**
   * The documents that have each title suffix. A key is their file extension (or the source file of records),
   * a NUL character, and the suffix.
   */
  readonly suffixGroups: Map<string, SuffixGroup>;
}

const parentOf = (place: string): string => place.replace(/[^/\0]*\/?$/, "");

export function mergeSuffixGroups(a: SuffixGroup, b: SuffixGroup): SuffixGroup {
  let { place, titles } = a;
  while (!b.place.startsWith(place)) place = parentOf(place);
  if (titles.length < MIN_TITLES) titles = [...new Set([...titles, ...b.titles])];
  return { suffix: a.suffix, count: a.count + b.count, titles, place };
}

export function titleStatistics(titled: readonly TitledDocument[]): TitleStatistics {
  const documents = new Map<string, number>();
  const suffixGroups = new Map<string, SuffixGroup>();
  for (const { id, title, locator, file } of titled) {
    const kind = locator === null ? `${file}\0` : `${/(?:\.[^./]*)?$/.exec(id)?.[0]}\0`;
    const place = locator === null ? kind : parentOf(kind + id.replaceAll("\0", ""));
    for (let folder = place; ; folder = parentOf(folder)) {
      documents.set(folder, (documents.get(folder) ?? 0) + 1);
      if (folder.endsWith("\0")) break;
    }
    for (const suffix of possibleSuffixes(title)) {
      const own = { suffix, count: 1, titles: [title], place };
      suffixGroups.set(
        kind + suffix,
        mergeSuffixGroups(suffixGroups.get(kind + suffix) ?? { ...own, count: 0 }, own),
      );
    }
  }
  return { documents, suffixGroups };
}

/** Returns the title suffixes that are site names, longest first, each with the number of titles that it ends. */
export function siteSuffixes(
  bearers: Iterable<SuffixGroup>,
  documents: ReadonlyMap<string, number>,
): Map<string, number> {
  return new Map(
    [...bearers]
      .filter(
        ({ titles, count, place }) =>
          titles.length >= MIN_TITLES && count >= MIN_SHARE * (documents.get(place) as number),
      )
      .sort(
        (a, b) =>
          b.suffix.length - a.suffix.length ||
          (a.suffix < b.suffix ? -1 : Number(a.suffix > b.suffix)) ||
          a.count - b.count,
      )
      .map(({ suffix, count }) => [suffix, count]),
  );
}
