// What a document is called, and what is no part of that.
import type { SearchFields } from "./marks.js";
import { eachMetadataValue } from "./metadata.js";

/** `5.6.`, `G.2.`, `3)`, `2.1`, and `Chapter 72.` or `Appendix I:` in any language. */
const SECTION_NUMBER =
  /^(?:(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+\.?|\d{1,3}[.)]|[A-Z][a-zà-ÿ]+\s(?:\d{1,3}|[IVXL]+|[A-Z])\.|(?:Chapter|Section|Part|Appendix)\s\w{1,4}:)\s+(?=\S)/;
const SEPARATOR = /\s(?:[-–—|·•»«/]|::|--)\s/g;

export function withoutNumber(title: string): string {
  return title.replace(SECTION_NUMBER, "");
}

/** `suffixes` come longest first. */
export function withoutSuffix(title: string, suffixes: readonly string[]): string {
  const suffix = suffixes.find((known) => title.length > known.length && title.endsWith(known));
  return suffix === undefined ? title : title.slice(0, -suffix.length);
}

/** The ends of a title that could be a site's name, each with the separator before it. */
export function possibleSuffixes(title: string): string[] {
  if (title.search(SEPARATOR) < 0) return [];
  return Array.from(title.matchAll(SEPARATOR), ({ index }) => title.slice(index)).slice(-3);
}

export interface Described {
  readonly id: string;
  readonly title: string;
  /** A JSON object. */
  readonly metadata: string;
  /** Null for a record, whose id is no file's name. */
  readonly locator: string | null;
}

/** The texts that a document is found by, beside its own. */
export interface Labels {
  /** Without a site's suffix or a section number. */
  readonly title: string;
  /** The file's name and the aliases. */
  readonly aliases: string[];
  /** Tags, keywords and the description. */
  readonly tags: string[];
}

const ALIASES = /^alias(?:es)?$/i;
const TAGS = /(?:^|[ _-])(?:tags?|keywords?)$|^description$/i;

export function labelsOf({ id, title, metadata, locator }: Described, suffixes: readonly string[]): Labels {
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

/** The values of a document in each field but its body, in the order of `fieldMarks`. */
export function fieldTexts(document: Described, chosen: SearchFields): string[][] {
  const { aliases, tags } = labelsOf(document, []);
  const values = new Map(Object.keys(chosen).map((name): [string, string[]] => [name.toLowerCase(), []]));
  values.get("id")?.push(document.id);
  values.get("title")?.push(document.title);
  if (values.size > 0)
    eachMetadataValue(document.metadata, (name, value) => values.get(name.toLowerCase())?.push(value));
  return [aliases, tags, ...values.values()];
}

export function hasField(document: Described, name: string): boolean {
  return fieldTexts(document, { [name]: 1 }).at(-1)?.length !== 0;
}

/** Without its extension. A folder's front page goes by the folder's name too. */
function fileName(path: string): string {
  const [file, folder] = path.split("/").reverse();
  const name = file.replace(/\.\w+$/, "");
  return /^(?:_?index|readme)$/i.test(name) && folder !== undefined ? `${folder} ${name}` : name;
}
