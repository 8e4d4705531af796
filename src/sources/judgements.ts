/** Reads relevance judgements (qrels) in the formats of BEIR and TREC. */
import { unescapeField } from "../text/escapes.js";
import { displayName } from "./bytes.js";
import { readText } from "./decode.js";
import { filledLines, invalidLine } from "./lines.js";
import { QUERY_IDS } from "./queries.js";
import { fieldsNamed } from "./records/names.js";

/**
 * The header names that identify the query column, the document column and the relevance column, in that
 * order.
 */
const JUDGEMENT_COLUMNS = [
  [...QUERY_IDS, "query"],
  ["corpusid", "docid", "docno", "documentid", "document"],
  ["score", "relevance", "rel", "label", "grade"],
];
/**
 * The positions of the query, the document and the relevance in a file without a header, keyed by the number
 * of cells in a line: 3 for BEIR, 4 for TREC.
 */
const UNNAMED_COLUMNS: Record<number, number[]> = { 3: [0, 1, 2], 4: [0, 2, 3] };

/**
 * Splits a line at tabs, white space, or commas and semicolons: the first of these that makes three cells or
 * more.
 */
function judgementCells(typed: string): string[] {
  const splits = ["\t", /\s+/, /[,;]/].map((separator) => typed.trim().split(separator));
  const cells = splits.find(({ length }) => length >= 3) ?? [];
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

/**
 * Reads lines of `query document relevance` or `query 0 document relevance`, and returns the relevance by
 * query id and then by document id.
 */
export async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  const name = displayName(path);
  const rows = filledLines(await readText(path)).map(({ typed, line }) => ({
    cells: judgementCells(typed),
    line,
  }));
  const header = rows[0]?.cells.length && !/\d/.test(rows[0].cells.join("")) ? rows.shift()?.cells : [];
  const named = JUDGEMENT_COLUMNS.map((names) => header?.indexOf(fieldsNamed(header, names)[0]) ?? -1);
  const judgements = new Map<string, Map<string, number>>();
  for (const { cells, line } of rows) {
    const columns = !named.includes(-1) ? named : (UNNAMED_COLUMNS[cells.length] ?? []);
    // TREC's format cannot contain white space in an id, so it is escaped there, and is unescaped here.
    const isTrec = columns === UNNAMED_COLUMNS[4];
    const [query, document, grade] = columns.map((at) => (isTrec ? unescapeField(cells[at]) : cells[at]));
    if (!query || !document || !grade || !Number.isFinite(Number(grade))) {
      throw invalidLine(
        name,
        line,
        'expected "query document relevance" (BEIR) or "query 0 document relevance" (TREC), with a number for the relevance.',
      );
    }
    const judged = judgements.get(query) ?? new Map<string, number>();
    judged.set(document, Number(grade));
    judgements.set(query, judged);
  }
  if (judgements.size === 0) throw invalidLine(name, 1, "there are no judgements. Put one on each line.");
  return judgements;
}
