// The small files that go with an index: queries, judgements and word lists. The readers load on first use.
import type { Query } from "./queries.js";

/** Queries from BEIR JSON Lines, a TREC topics file, lines of id, tab and text, or one query a line. */
export async function readQueries(path: string): Promise<Query[]> {
  return (await import("./queries.js")).readQueries(path);
}

/** Relevance judgements in BEIR's or TREC's layout. */
export async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  return (await import("./judgements.js")).readJudgements(path);
}

export async function readWordList(path: string): Promise<string[]> {
  return (await import("./word-list.js")).readWordList(path);
}

export async function readStandardInput(): Promise<string> {
  return (await import("./decode.js")).readStdinText();
}
