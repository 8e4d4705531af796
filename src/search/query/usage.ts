// Checks how the corpus itself writes things, so that the query parser can tell operators from ordinary text.
import { kindOf } from "../../corpus/column-values.js";
import { comparisonOf } from "../../corpus/conditions.js";
import { columnOf, fieldNames, foldValue, within } from "../../corpus/fields.js";
import { scopeOf, type Where } from "../../corpus/filter.js";
import type { Snapshot } from "../../corpus/snapshot.js";
import type { IndexReader } from "../../model/reader.js";
import { spelling } from "../../text/folding.js";
import { NAME } from "../../text/marks.js";
import type { Operand, Usage } from "./syntax.js";

/** The maximum number of passages that `isIdiom` reads to look for a phrase such as `NOT NULL`. */
const MAX_PASSAGES_READ = 30;
/** The field names that note-taking programs use for a document's id, as in `path:notes`. */
const ID_NAMES = ["path", "file"];

/**
 * Returns the tests by which the query parser tells operators from text in this corpus. Only the documents
 * that pass the filter objects in `where` affect what `field:value` means.
 */
export function usageIn(snapshot: Snapshot, where?: Where): Usage {
  return {
    isFlag: (word) => isFlag(snapshot.reader, word),
    isIdiom: (operator, word) => isIdiom(snapshot.reader, operator, word),
    conditionFor: (field, value, isNegated) =>
      conditionFor(snapshot, scopeOf(snapshot, where), field, value, isNegated),
  };
}

/** Returns true if the corpus mostly writes a word with a minus before it, like the `rf` of `rm -rf`. */
function isFlag(reader: IndexReader, word: string): boolean {
  const frequency = (term: string): number => {
    const id = reader.findTerm(term);
    return id === undefined ? 0 : (reader.term(id)?.documentFrequency ?? 0);
  };
  const spelt = spelling(word);
  return 2 * frequency(`${NAME}-${spelt}`) > frequency(reader.analyser.term(spelt));
}

/** Returns true if a sample of passages shows the operator followed by the word in capitals, as in `NOT NULL`. */
function isIdiom(reader: IndexReader, operator: string, word: string): boolean {
  if (!/^[A-Z]{2,}$/.test(word)) return false;
  const [first, second] = [operator, word].map((typed) =>
    reader.findTerm(reader.analyser.term(spelling(typed))),
  );
  if (first === undefined || second === undefined) return false;
  const withOperator = new Set(reader.postings(first).indices);
  const rows = reader.postings(second).indices.filter((row) => withOperator.has(row));
  const step = Math.ceil(rows.length / MAX_PASSAGES_READ);
  return rows.some(
    (row, at) =>
      at % step === 0 && reader.document(reader.owners[row], row).text.includes(`${operator} ${word}`),
  );
}

/**
 * Translates `field:value` into a condition, or returns undefined if there is no such field. It tests for
 * equality in a field of numbers or dates, or if some document has that whole value (`tag:home`) in a field
 * other than the title. Otherwise it tests for a substring (`author:smith`).
 */
function conditionFor(
  snapshot: Snapshot,
  isInScope: ((key: number) => boolean) | undefined,
  typed: string,
  { text }: Operand,
  isNegated: boolean,
): string | undefined {
  const name = foldValue(typed);
  const names = fieldNames(snapshot);
  const meant = [name, `${name}s`, ...(ID_NAMES.includes(name) ? ["id"] : [])];
  const field = meant.map((one) => names.find((other) => foldValue(other) === one)).find(Boolean);
  if (field === undefined) return undefined;
  const whole = columnOf(snapshot, field, "where");
  const column = isInScope ? within(whole, [...whole.values.keys()].filter(isInScope)) : whole;
  if (column.values.size === 0) return undefined;
  const [, comparison, bound] = /^([<>]=?)(.+)/.exec(text) ?? [];
  if (comparison !== undefined) return field + (isNegated ? OPPOSITES[comparison] : comparison) + bound;
  const value = text.replace(/^#/, "");
  const isWhole =
    kindOf(column) !== "text" ||
    (field !== "title" &&
      [...column.values.values()].flat().some((cell) => foldValue(cell) === foldValue(value)));
  const operator = (isNegated ? "!" : "") + (isWhole && !value.includes("*") ? "=" : "~");
  const wanted = isWhole || value.includes("*") ? value : `*${value}*`;
  return comparisonOf(field, operator, wanted);
}

const OPPOSITES: Readonly<Record<string, string>> = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" };
