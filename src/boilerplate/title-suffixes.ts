// Finds the name of a site, which ends the title of each of its pages: "Editing mixins — Django documentation".
// Files of one extension in one folder can be a site, and so can the records of one file.
import { possibleSuffixes } from "../text/titles.js";

/** A suffix must end this many different titles, and this share of those in the folder or file that holds them all. */
const LEAST_TITLES = 3;
const LEAST_SHARE = 0.75;

export interface Titled {
  readonly id: string;
  readonly title: string;
  /** Null for a record. */
  readonly locator: string | null;
  readonly file: number | string | null;
}

/** The documents of one kind whose titles end in one suffix. */
export interface Bearers {
  readonly suffix: string;
  readonly count: number;
  /** Some different ones of their titles. */
  readonly titles: readonly string[];
  /** Their kind and the folder that holds them all, as a key of `TitleStatistics.documents`. */
  readonly place: string;
}

/** The statistics of two sets of documents merge key by key. */
export interface TitleStatistics {
  /** The number of documents of each kind in each folder, with those of the folders inside it. */
  readonly documents: Map<string, number>;
  readonly bearers: Map<string, Bearers>;
}

const parentOf = (place: string): string => place.replace(/[^/\0]*\/?$/, "");

export function mergeBearers(a: Bearers, b: Bearers): Bearers {
  let { place, titles } = a;
  while (!b.place.startsWith(place)) place = parentOf(place);
  if (titles.length < LEAST_TITLES) titles = [...new Set([...titles, ...b.titles])];
  return { suffix: a.suffix, count: a.count + b.count, titles, place };
}

export function titleStatistics(titled: readonly Titled[]): TitleStatistics {
  const documents = new Map<string, number>();
  const bearers = new Map<string, Bearers>();
  for (const { id, title, locator, file } of titled) {
    const kind = locator === null ? `${file}\0` : `${/(?:\.[^./]*)?$/.exec(id)?.[0]}\0`;
    const place = locator === null ? kind : parentOf(kind + id.replaceAll("\0", ""));
    for (let folder = place; ; folder = parentOf(folder)) {
      documents.set(folder, (documents.get(folder) ?? 0) + 1);
      if (folder.endsWith("\0")) break;
    }
    for (const suffix of possibleSuffixes(title)) {
      const own = { suffix, count: 1, titles: [title], place };
      bearers.set(kind + suffix, mergeBearers(bearers.get(kind + suffix) ?? { ...own, count: 0 }, own));
    }
  }
  return { documents, bearers };
}

/** The suffixes that are names of sites, longest first, each with the number of its bearers. */
export function siteSuffixes(
  bearers: Iterable<Bearers>,
  documents: ReadonlyMap<string, number>,
): Map<string, number> {
  return new Map(
    [...bearers]
      .filter(
        ({ titles, count, place }) =>
          titles.length >= LEAST_TITLES && count >= LEAST_SHARE * (documents.get(place) as number),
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
