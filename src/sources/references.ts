/**
 * Reads bibliographic exports as records. The format is detected from the content, because people save these
 * files under any name.
 */
import { wholeText } from "./decode.js";
import type { Fields } from "./json-values.js";
import { limits } from "./limits.js";
import { lineBatches } from "./lines.js";
import { checkMarkup } from "./memory.js";
import type { FieldChoice, RawRecord } from "./records/types.js";
import { bibEntries, type BibEntry, inheritableFields } from "./references/bibtex.js";
import { type Dialect, toReference } from "./references/reference.js";
import { taggedDialect, TaggedReader, WEB_OF_SCIENCE } from "./references/tagged.js";
import { withoutTex } from "./tex.js";

export interface References {
  readonly batches: AsyncIterable<RawRecord[]>;
  /** The fields to use as the id, the title and the text, unless an option names others. */
  readonly usual: FieldChoice;
}

/** The number of leading characters that are examined to decide whether a text is a bibliographic export. */
const HEAD_LENGTH = 2 ** 16;
/** A text counts as a bibliographic export only if less than this share of it lies outside its records. */
const MAX_OUTSIDE_SHARE = 0.2;
/** Matches the start of a BibTeX entry, such as `@article{`. */
const BIBTEX_START = /^\s{0,20}@[a-z]{1,30}[ \t]*[{(]/im;
/** Matches the header row of a tab-delimited Web of Science export, such as `PT<TAB>AU<TAB>TI<TAB>`. */
const TAB_DELIMITED = /^\s*"?PT"?(?:\t"?\w\w"?){0,40}\t"?TI"?\t/i;
const BATCH_SIZE = 500;

/** Returns true if a text is a bibliographic export, and not merely a note that quotes a reference. */
export function isReferenceExport(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  if (TAB_DELIMITED.test(head)) return true;
  const dialect = taggedDialect(head);
  if (dialect) {
    const outside: string[] = [];
    const reader = new TaggedReader(dialect, "", (line) => outside.push(line));
    const records = [...reader.push({ lines: head.split("\n"), first: 1 }), ...reader.end()];
    return (
      records.some(({ fields }) => fields.title) &&
      strayLength(outside, records.length) < MAX_OUTSIDE_SHARE * head.length
    );
  }
  if (!BIBTEX_START.test(head)) return false;
  const content = head.replace(/^[ \t]*(?:%|@(?:string|comment|preamble)\b).*\n?|^\n/gim, "");
  const inside = [...bibEntries(content)].reduce((sum, { length }) => sum + length, 0);
  return inside > (1 - MAX_OUTSIDE_SHARE) * content.length;
}

/**
 * Returns the total length of the lines that lie outside an export's records, ignoring digits. Lines that the
 * database repeats once for each record, such as "Record 3 of 20", are not counted.
 */
function strayLength(lines: readonly string[], records: number): number {
  const shapes = lines.map((line) => line.replace(/\d+/g, ""));
  const counts = new Map<string, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const isPerRecord = (shape: string): boolean => records > 1 && counts.get(shape) === records;
  return shapes.reduce((sum, shape) => sum + (isPerRecord(shape) ? 0 : shape.length), 0);
}

export function isTabDelimitedExport(head: string): boolean {
  return TAB_DELIMITED.test(head);
}

/**
 * Opens a RIS, MEDLINE, Web of Science, EndNote or BibTeX export. Returns undefined if `head`, the start of
 * its text, is in none of these formats.
 */
export function openReferences(
  head: string,
  chunks: AsyncIterable<string>,
  name: string,
): References | undefined {
  const dialect = taggedDialect(head);
  const usual = { id: dialect?.id ?? BIBTEX.id, title: "title", text: ["abstract"] };
  if (!dialect) return BIBTEX_START.test(head) ? { batches: bibtexRecords(chunks, name), usual } : undefined;
  async function* batches(reader: TaggedReader): AsyncGenerator<RawRecord[]> {
    for await (const lines of lineBatches(chunks, name)) yield reader.push(lines);
    yield reader.end();
  }
  return { batches: batches(new TaggedReader(dialect, name)), usual };
}

const BIBTEX: Dialect = {
  id: "key",
  title: ["title", "booktitle"],
  abstract: ["abstract"],
  authors: ["author", "editor"],
  year: ["year", "date"],
  journal: ["journal", "journaltitle", "booktitle"],
  doi: ["doi", "url"],
  keywords: ["keywords", "keyword", "author_keywords", "keywords-plus"],
};
/**
 * Matches the names of the BibTeX fields that are verbatim and not TeX, such as `url`. Some programs still
 * escape their underscores.
 */
const VERBATIM = /^(?:doi|url|file|eprint|pdf)$/;

async function* bibtexRecords(chunks: AsyncIterable<string>, name: string): AsyncGenerator<RawRecord[]> {
  const itemsOf = (field: string, tex: string): string[] => {
    if (VERBATIM.test(field)) return [tex.replace(/\{?\\([_%&#])\}?/g, "$1").replace(/^\{|\}$/g, "")];
    if (BIBTEX.authors.includes(field))
      // Names are separated by "and", except inside braces, as in `{Food and Drug Administration}`.
      return tex.split(/\sand\s(?![^{}]{0,200}\}(?!\p{L}))/iu).map(withoutTex);
    const isByCommas = BIBTEX.keywords.includes(field) && !tex.includes(";");
    return isByCommas ? withoutTex(tex).split(/ ?, ?/) : [withoutTex(tex)];
  };
  const text = await wholeText(chunks, name, limits.fileBytes);
  checkMarkup(name, text, "bibtex");
  const parents = inheritableFields(text);
  const toRecord = ({ type, key, fields, line }: BibEntry): RawRecord => {
    const inherited = parents.get(fields.get("crossref")?.toLowerCase() ?? "") ?? [];
    const values = new Map(
      [...inherited, ...fields].map(([field, tex]) => [field, itemsOf(field, tex).filter(Boolean)]),
    );
    // biblatex prints the subtitle after the title, so the two are joined.
    if (values.get("title")?.length && values.get("subtitle")?.length) {
      values.set("title", [`${values.get("title")?.[0]}: ${values.get("subtitle")?.[0]}`]);
      values.delete("subtitle");
    }
    return { fields: { ...toReference(values, BIBTEX), key, "entry type": type }, line };
  };
  const batch: RawRecord[] = [];
  for (const entry of bibEntries(text)) {
    batch.push(toRecord(entry));
    if (batch.length === BATCH_SIZE) yield batch.splice(0);
  }
  yield batch;
}

/**
 * Adds the standard reference fields (authors, year, journal, keywords and DOI) to the rows of a
 * tab-delimited Web of Science export, which keep their own columns too. Returns undefined for any other
 * table.
 */
export function webOfScienceTable(
  columns: readonly string[],
  rows: AsyncIterable<RawRecord[]>,
): References | undefined {
  const [type, title, id, abstract] = ["PT", "TI", "UT", "AB"].map((tag) =>
    columns.find((column) => column.toUpperCase() === tag),
  );
  if (type === undefined || title === undefined) return undefined;
  const withStandardFields = (row: Fields): Fields => {
    const values = Object.entries(row).map(([column, cell]): [string, string[]] => {
      const tag = column.toUpperCase();
      return [
        tag,
        (WEB_OF_SCIENCE.lists.includes(tag) ? String(cell).split(/;\s/) : [String(cell)]).filter(Boolean),
      ];
    });
    const { authors, year, journal, keywords, doi } = toReference(new Map(values), WEB_OF_SCIENCE);
    return { authors, year, journal, keywords, doi, ...row };
  };
  async function* batches(): AsyncGenerator<RawRecord[]> {
    for await (const batch of rows)
      yield batch.map(({ fields, line }) => ({ fields: withStandardFields(fields), line }));
  }
  return { batches: batches(), usual: { id, title, text: abstract === undefined ? [] : [abstract] } };
}
