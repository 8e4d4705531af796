/** Queries, in the forms of BEIR and TREC. */
import { LatentError } from "../errors.js";
import { nameOf } from "./bytes.js";
import { readText } from "./decode.js";
import { formatOf } from "./formats.js";
import { textOf } from "./json-values.js";
import { countLineFeeds, filledLines, invalidLine } from "./lines.js";
import { jsonValues } from "./records/json.js";
import { called } from "./records/names.js";
import type { RawRecord } from "./records/types.js";

export interface Query {
  readonly id: string;
  readonly text: string;
}

export const QUERY_IDS = ["_id", "id", "qid", "queryid", "topic", "number"];
const QUERY_TEXTS = ["text", "query", "querytext", "question", "title"];

/** The query of a TREC topic is its title, or else its description. Its tags need not be closed. */
function trecTopics(text: string): RawRecord[] {
  const [before, ...topics] = text.split(/<top>/i);
  let line = 1 + countLineFeeds(before);
  return topics.map((topic) => {
    const part = (tag: string, label: string): string | undefined =>
      new RegExp(`<${tag}>\\s*(?:${label}:)?([^<]*)`, "i").exec(topic)?.[1].trim().replace(/\s+/g, " ");
    // Topic 051 is 51 in TREC's judgements.
    const id = part("num", "Number")?.replace(/^0+(?=\d+$)/, "");
    const fields = { id, text: part("title", "Topic") || part("desc", "Description") };
    const record = { fields, line };
    line += countLineFeeds(topic);
    return record;
  });
}

/** Quotes are kept as typed, since in a query they mark a phrase. */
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

function hasHeader(text: string): boolean {
  return text.split("\n", 10).some((line) => {
    const cells = line.split(/[\t,;]/);
    return called(cells, QUERY_IDS).length > 0 && called(cells, QUERY_TEXTS).length > 0;
  });
}

async function queryRecords(path: string): Promise<RawRecord[]> {
  const name = nameOf(path);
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

/** JSON Lines, a table, `id<TAB>text` lines, TREC topics, or a query a line. Ids default to 1, 2, … */
export async function readQueries(path: string): Promise<Query[]> {
  const name = nameOf(path);
  const queries = new Map<string, Query>();
  for (const { fields, line } of await queryRecords(path)) {
    const value = (names: string[]): unknown => fields[called(Object.keys(fields), names)[0]];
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
