// Reads the small files that accompany an index: queries, relevance judgements and word lists. Each reader is
// imported on first use.
import type { Query } from "./queries.js";

/**
 * Reads a file of queries, for example to pass to `evaluate`. The file may be JSON or JSON Lines (as in
 * BEIR), a table with a header, TREC topics, `id<TAB>text` lines, or one query a line. A query without an id
 * gets its position, counted from 1.
 *
 * @param path The file's path, or `-` for standard input.
 * @returns The queries, in the order of the file.
 * @throws A LatentError with the code `UNREADABLE` if the file cannot be read, `INVALID_INPUT` if it is
 * malformed or has no queries, `DUPLICATE_ID` if two queries share an id, or `LIMIT_EXCEEDED` if it is too
 * large.
 */
export async function readQueries(path: string): Promise<Query[]> {
  return (await import("./queries.js")).readQueries(path);
}

/**
 * Reads a file of relevance judgements (qrels), for example to pass to `evaluate`. Each line is BEIR's
 * `query document relevance` or TREC's `query 0 document relevance`. A header line is optional.
 *
 * @param path The file's path, or `-` for standard input.
 * @returns A map from each query's id to a map from document id to relevance.
 * @throws A LatentError with the code `UNREADABLE` if the file cannot be read, `INVALID_INPUT` if it is
 * malformed or has no judgements, or `LIMIT_EXCEEDED` if it is too large.
 */
export async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  return (await import("./judgements.js")).readJudgements(path);
}

export async function readWordList(path: string): Promise<string[]> {
  return (await import("./word-list.js")).readWordList(path);
}

export async function readStandardInput(): Promise<string> {
  return (await import("./decode.js")).readStdinText();
}
