// Extracts the labels of a document (title, aliases and tags), and removes section numbers and site names
// from titles.
import type { SearchFields } from "./marks.js";
import { eachMetadataValue } from "./metadata.js";

/**
 * Matches a section number at the start of a title: `5.6.`, `G.2.`, `3)`, `2.1`, `Appendix I:`, or `Chapter
 * 72.` with any capitalised word in place of "Chapter".
 */
const SECTION_NUMBER =
  /^(?:(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+\.?|\d{1,3}[.)]|[A-Z][a-zà-ÿ]+\s(?:\d{1,3}|[IVXL]+|[A-Z])\.|(?:Chapter|Section|Part|Appendix)\s\w{1,4}:)\s+(?=\S)/;
const SEPARATOR = /\s(?:[-–—|·•»«/]|::|--)\s/g;

export function withoutNumber(title: string): string {
  return title.replace(SECTION_NUMBER, "");
}

/** Removes the first of `suffixes` that the title ends with. `suffixes` must be sorted longest first. */
export function withoutSuffix(title: string, suffixes: readonly string[]): string {
  const suffix = suffixes.find((known) => title.length > known.length && title.endsWith(known));
  return suffix === undefined ? title : title.slice(0, -suffix.length);
}

/**
 * Returns up to three endings of a title that could be a site's name, longest first. Each includes its
 * separator: "Mixins — Django" yields " — Django".
 */
export function possibleSuffixes(title: string): string[] {
  if (title.search(SEPARATOR) < 0) return [];
  return Array.from(title.matchAll(SEPARATOR), ({ index }) => title.slice(index)).slice(-3);
}

export interface DescribedDocument {
  readonly id: string;
  readonly title: string;
  /** The document's metadata, as the JSON text of an object. */
  readonly metadata: string;
  /** "line" or "page" for a document that is a file. Null for a record, whose id is not a file name. */
  readonly locator: string | null;
}

/** The short texts, other than its body, by which a document can be found. */
export interface Labels {
  /** The document's title without any site name or section number. */
  readonly title: string;
  /** The document's file name, unless it equals the title, and the aliases in its metadata. */
  readonly aliases: string[];
  /** The tags, keywords and description in the document's metadata. */
  readonly tags: string[];
}

const ALIASES = /^alias(?:es)?$/i;
const TAGS = /(?:^|[ _-])(?:tags?|keywords?)$|^description$/i;

export function labelsOf(
  { id, title, metadata, locator }: DescribedDocument,
  suffixes: readonly string[],
): Labels {
  const fields = /(?:alias|aliases|tags?|keywords?|description)":/i.test(metadata)
    ? Object.entries(JSON.parse(metadata) as Record<string, unknown>)
    : [];
  const valuesOf = (names: RegExp): string[] =>
    fields.length === 0
      ? []
      : fields
          .flatMap(([name, value]) => (names.test(name) ? value : []))
          .flatMap((value) => (typeof value === "string" || typeof value === "number" ? String(value) : []));
  const name = locator === null ? title : fileName(id);
  return {
    title: withoutNumber(withoutSuffix(title, suffixes)),
    aliases: [...(name === title ? [] : [name]), ...valuesOf(ALIASES)],
    tags: valuesOf(TAGS),
  };
}

/** Returns a document's values in each searchable field except the body, in the order of `fieldMarks`. */
export function fieldTexts(document: DescribedDocument, chosen: SearchFields): string[][] {
  const { aliases, tags } = labelsOf(document, []);
  const values = new Map(Object.keys(chosen).map((name): [string, string[]] => [name.toLowerCase(), []]));
  values.get("id")?.push(document.id);
  values.get("title")?.push(document.title);
  if (values.size > 0)
    eachMetadataValue(document.metadata, (name, value) => values.get(name.toLowerCase())?.push(value));
  return [aliases, tags, ...values.values()];
}

export function hasField(document: DescribedDocument, name: string): boolean {
  return fieldTexts(document, { [name]: 1 }).at(-1)?.length !== 0;
}

/**
 * Returns a file's name without its extension. An index or readme file also gets its folder's name:
 * "guide/index.html" becomes "guide index".
 */
function fileName(path: string): string {
  const [file, folder] = path.split("/").reverse();
  const name = file.replace(/\.\w+$/, "");
  return /^(?:_?index|readme)$/i.test(name) && folder !== undefined ? `${folder} ${name}` : name;
}
