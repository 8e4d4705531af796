/** Bibliographic exports as records. The content says which format a file has, since people save them under any name. */
import { wholeText } from "./decode.js";
import type { Fields } from "./json-values.js";
import { limits } from "./limits.js";
import { lineBatches } from "./lines.js";
import { checkMarkup } from "./memory.js";
import type { FieldChoice, RawRecord } from "./records/types.js";
import { bibEntries, type BibEntry, crossReferenced } from "./references/bibtex.js";
import { type Dialect, toReference } from "./references/reference.js";
import { taggedDialect, TaggedReader, WEB_OF_SCIENCE } from "./references/tagged.js";
import { withoutTex } from "./tex.js";

export interface References {
  readonly batches: AsyncIterable<RawRecord[]>;
  /** The fields to take, unless an option names others. */
  readonly usual: FieldChoice;
}

/** How much of a text is looked at. It is an export if what lies outside its records is less than this share of that. */
const HEAD = 2 ** 16;
const MOST_OUTSIDE = 0.2;
const BIBTEX_START = /^\s{0,20}@[a-z]{1,30}[ \t]*[{(]/im;
/** The header of Web of Science's table. */
const TAB_DELIMITED = /^\s*"?PT"?(?:\t"?\w\w"?){0,40}\t"?TI"?\t/i;
const BATCH = 500;

/** Whether a text is an export, and not a note that quotes a reference. */
export function holdsReferences(text: string): boolean {
  const head = text.slice(0, HEAD);
  if (TAB_DELIMITED.test(head)) return true;
  const dialect = taggedDialect(head);
  if (dialect) {
    const outside: string[] = [];
    const reader = new TaggedReader(dialect, "", (line) => outside.push(line));
    const records = [...reader.push({ lines: head.split("\n"), first: 1 }), ...reader.end()];
    return (
      records.some(({ fields }) => fields.title) &&
      unframed(outside, records.length) < MOST_OUTSIDE * head.length
    );
  }
  if (!BIBTEX_START.test(head)) return false;
  const meant = head.replace(/^[ \t]*(?:%|@(?:string|comment|preamble)\b).*\n?|^\n/gim, "");
  const inside = [...bibEntries(meant)].reduce((sum, { length }) => sum + length, 0);
  return inside > (1 - MOST_OUTSIDE) * meant.length;
}

/** The length of the lines, apart from those that a database puts beside each record, with other numbers in them. */
function unframed(lines: readonly string[], records: number): number {
  const shapes = lines.map((line) => line.replace(/\d+/g, ""));
  const uses = new Map<string, number>();
  for (const shape of shapes) uses.set(shape, (uses.get(shape) ?? 0) + 1);
  const isFrame = (shape: string): boolean => records > 1 && uses.get(shape) === records;
  return shapes.reduce((sum, shape) => sum + (isFrame(shape) ? 0 : shape.length), 0);
}

export function isTabDelimitedExport(head: string): boolean {
  return TAB_DELIMITED.test(head);
}

/** Undefined if the `head` of the text has no reference. */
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
/** Fields that are not TeX, though programs escape their underscores. */
const VERBATIM = /^(?:doi|url|file|eprint|pdf)$/;

async function* bibtexRecords(chunks: AsyncIterable<string>, name: string): AsyncGenerator<RawRecord[]> {
  const itemsOf = (field: string, tex: string): string[] => {
    if (VERBATIM.test(field)) return [tex.replace(/\{?\\([_%&#])\}?/g, "$1").replace(/^\{|\}$/g, "")];
    if (BIBTEX.authors.includes(field))
      return tex.split(/\sand\s(?![^{}]{0,200}\}(?!\p{L}))/iu).map(withoutTex);
    const isByCommas = BIBTEX.keywords.includes(field) && !tex.includes(";");
    return isByCommas ? withoutTex(tex).split(/ ?, ?/) : [withoutTex(tex)];
  };
  const text = await wholeText(chunks, name, limits.fileBytes);
  checkMarkup(name, text, "bibtex");
  const parents = crossReferenced(text);
  const toRecord = ({ type, key, fields, line }: BibEntry): RawRecord => {
    const inherited = parents.get(fields.get("crossref")?.toLowerCase() ?? "") ?? [];
    const values = new Map(
      [...inherited, ...fields].map(([field, tex]) => [field, itemsOf(field, tex).filter(Boolean)]),
    );
    // biblatex prints a subtitle after the title.
    if (values.get("title")?.length && values.get("subtitle")?.length) {
      values.set("title", [`${values.get("title")?.[0]}: ${values.get("subtitle")?.[0]}`]);
      values.delete("subtitle");
    }
    return { fields: { ...toReference(values, BIBTEX), key, "entry type": type }, line };
  };
  const batch: RawRecord[] = [];
  for (const entry of bibEntries(text)) if (batch.push(toRecord(entry)) === BATCH) yield batch.splice(0);
  yield batch;
}

/** Web of Science's tab-delimited export keeps its columns, and gains the usual fields. Undefined for any other table. */
export function webOfScienceTable(
  columns: readonly string[],
  rows: AsyncIterable<RawRecord[]>,
): References | undefined {
  const [type, title, id, abstract] = ["PT", "TI", "UT", "AB"].map((tag) =>
    columns.find((column) => column.toUpperCase() === tag),
  );
  if (type === undefined || title === undefined) return undefined;
  const widen = (row: Fields): Fields => {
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
    for await (const batch of rows) yield batch.map(({ fields, line }) => ({ fields: widen(fields), line }));
  }
  return { batches: batches(), usual: { id, title, text: abstract === undefined ? [] : [abstract] } };
}
