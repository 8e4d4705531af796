/** Reads files of queries, in the formats of BEIR and TREC, as tables, or as plain lines. */
import { LatentError } from "../errors.js";
import { displayName } from "./bytes.js";
import { readText } from "./decode.js";
import { formatOf } from "./formats.js";
import { textOf } from "./json-values.js";
import { countLineFeeds, filledLines, invalidLine } from "./lines.js";
import { jsonValues } from "./records/json.js";
import { fieldsNamed } from "./records/names.js";
import type { RawRecord } from "./records/types.js";

/** A query with an id, as `readQueries` returns it and `evaluate` takes it. */
export interface Query {
  /** The query's id, by which relevance judgements refer to it. */
  readonly id: string;
  /** The text to search for. */
  readonly text: string;
}

export const QUERY_IDS = ["_id", "id", "qid", "queryid", "topic", "number"];
const QUERY_TEXTS = ["text", "query", "querytext", "question", "title"];

/**
 * Parses a TREC topics file, whose tags need not be closed. A topic's query is its `<title>`, or else its
 * `<desc>`.
 */
function trecTopics(text: string): RawRecord[] {
  const [before, ...topics] = text.split(/<top>/i);
  let line = 1 + countLineFeeds(before);
  return topics.map((topic) => {
    const part = (tag: string, label: string): string | undefined =>
      new RegExp(`<${tag}>\\s*(?:${label}:)?([^<]*)`, "i").exec(topic)?.[1].trim().replace(/\s+/g, " ");
    // Leading zeros are removed, because topic 051 is 51 in TREC's judgements.
    const id = part("num", "Number")?.replace(/^0+(?=\d+$)/, "");
    const fields = { id, text: part("title", "Topic") || part("desc", "Description") };
    const record = { fields, line };
    line += countLineFeeds(topic);
    return record;
  });
}

/**
 * Parses `id<TAB>text` lines, or one query a line if there are no tabs. Quotes are kept, because in a query
 * they mark a phrase.
 */
function queryLines(text: string, name: string): RawRecord[] {
  const lines = filledLines(text);
  if (!lines.some(({ typed }) => typed.trim().includes("\t"))) {
    return lines.map(({ typed, line }) => ({ fields: { text: typed }, line }));
  }
  return lines.map(({ typed, line }) => {
    const [id, text] = typed.split("\t");
    if (text === undefined) throw invalidLine(name, line, "expected an id, a tab and the query.");
    return { fields: { id, text }, line };
  });
}

/** Returns true if one of the first ten lines names both an id column and a query column. */
function hasHeader(text: string): boolean {
  return text.split("\n", 10).some((line) => {
    const cells = line.split(/[\t,;]/);
    return fieldsNamed(cells, QUERY_IDS).length > 0 && fieldsNamed(cells, QUERY_TEXTS).length > 0;
  });
}

async function queryRecords(path: string): Promise<RawRecord[]> {
  const name = displayName(path);
  const format = formatOf(path);
  const text = format === "xlsx" ? "" : await readText(path);
  if (/^\s*(\{|\[\s*[{"])/.test(text)) return collect(jsonValues([text], name, {}));
  if (/<top>/i.test(text)) return trecTopics(text);
  if (format !== "xlsx" && format !== "csv" && !hasHeader(text)) return queryLines(text, name);
  const { readGrid, textGrid } = await import("./grid.js");
  const { tableRecords } = await import("./records/table.js");
  const grid = await (format === "xlsx" ? readGrid(path) : textGrid([text], name, "csv"));
  return collect(tableRecords(grid, { text: QUERY_TEXTS }));
}

async function collect(batches: AsyncIterable<RawRecord[]>): Promise<RawRecord[]> {
  const all: RawRecord[][] = [];
  for await (const batch of batches) all.push(batch);
  return all.flat();
}

/**
 * Reads queries from JSON Lines, a table, `id<TAB>text` lines, TREC topics, or one query a line. The default
 * ids are 1, 2 and so on.
 */
export async function readQueries(path: string): Promise<Query[]> {
  const name = displayName(path);
  const queries = new Map<string, Query>();
  for (const { fields, line } of await queryRecords(path)) {
    const value = (names: string[]): unknown => fields[fieldsNamed(Object.keys(fields), names)[0]];
    const id = textOf(value([...QUERY_IDS, "docid"])).trim() || String(queries.size + 1);
    const text = value(QUERY_TEXTS);
    if (text === undefined) throw invalidLine(name, line, 'the query has no text. Give it a field "text".');
    if (queries.has(id)) {
      throw new LatentError(
        "DUPLICATE_ID",
        `${name}, line ${line}: the query id "${id}" is used twice. Give each query its own.`,
      );
    }
    queries.set(id, { id, text: textOf(text).trim() });
  }
  if (queries.size === 0) throw invalidLine(name, 1, "there are no queries. Put one on each line.");
  return [...queries.values()];
}
