/** Queries and relevance judgements, in the forms of BEIR and TREC. */
import { LatentError } from "../errors.js";
import { nameOf } from "./bytes.js";
import { readText } from "./decode.js";
import { formatOf } from "./formats.js";
import { textOf } from "./json-values.js";
import { countLineFeeds } from "./lines.js";
import { jsonValues } from "./records/json.js";
import { called } from "./records/names.js";
import type { RawRecord } from "./records/types.js";

export interface Query {
  id: string;
  text: string;
}

const QUERY_IDS = ["_id", "id", "qid", "queryid", "topic", "number"];
const QUERY_TEXTS = ["text", "query", "querytext", "question", "title"];

function invalid(name: string, line: number, problem: string): LatentError {
  return new LatentError("INVALID_INPUT", `${name}, line ${line}: ${problem}`);
}

function filledLines(text: string): { typed: string; line: number }[] {
  return text
    .split("\n")
    .map((typed, at) => ({ typed, line: at + 1 }))
    .filter(({ typed }) => typed.trim() !== "");
}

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

function queryLines(text: string): RawRecord[] {
  const lines = filledLines(text);
  const haveIds = lines.every(({ typed }) => /^[^\t]+\t/.test(typed));
  const records = lines.map(({ typed, line }) => {
    const [id, ...rest] = typed.split("\t");
    return { fields: haveIds ? { id, text: rest.join(" ") } : { text: typed }, line };
  });
  const hasHeader =
    haveIds &&
    called(lines[0]?.typed.split("\t") ?? [], QUERY_TEXTS).length > 0 &&
    called([records[0].fields.id ?? ""], QUERY_IDS).length > 0;
  return hasHeader ? records.slice(1) : records;
}

async function queryRecords(path: string): Promise<RawRecord[]> {
  if (formatOf(path) === "csv" || formatOf(path) === "xlsx") {
    const { readGrid } = await import("./grid.js");
    const { tableRecords } = await import("./records/table.js");
    return collect(tableRecords(await readGrid(path), { text: QUERY_TEXTS }));
  }
  const text = await readText(path);
  if (/^\s*(\{|\[\s*[{"])/.test(text)) return collect(jsonValues([text], nameOf(path), {}));
  return /<top>/i.test(text) ? trecTopics(text) : queryLines(text);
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
    if (text === undefined) throw invalid(name, line, 'the query has no text. Give it a field "text".');
    if (queries.has(id)) {
      throw new LatentError(
        "DUPLICATE_ID",
        `${name}, line ${line}: the query id "${id}" is used twice. Give each query its own.`,
      );
    }
    queries.set(id, { id, text: textOf(text).trim() });
  }
  if (queries.size === 0) throw invalid(name, 1, "there are no queries. Put one on each line.");
  return [...queries.values()];
}

/** Relevance by query id and document id, from `query document relevance` or `query 0 document relevance`. */
export async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  const name = nameOf(path);
  const judgements = new Map<string, Map<string, number>>();
  for (const [at, { typed, line }] of filledLines(await readText(path)).entries()) {
    const cells = ["\t", /\s+/, /[,;]/]
      .map((separator) =>
        typed
          .trim()
          .split(separator)
          .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")),
      )
      .find(({ length }) => length === 3 || length === 4);
    const [document, grade] = cells?.slice(-2) ?? [];
    const relevance = Number(grade || NaN);
    if (cells && at === 0 && Number.isNaN(relevance) && !/\d/.test(cells[0])) continue;
    if (!cells || !Number.isFinite(relevance)) {
      throw invalid(
        name,
        line,
        'expected "query document relevance" (BEIR) or "query 0 document relevance" (TREC).',
      );
    }
    const judged = judgements.get(cells[0]) ?? new Map<string, number>();
    judgements.set(cells[0], judged.set(document, relevance));
  }
  if (judgements.size === 0) throw invalid(name, 1, "there are no judgements. Put one on each line.");
  return judgements;
}
