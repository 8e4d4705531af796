/** Relevance judgements, in the forms of BEIR and TREC. */
import { unescapeField } from "../text/escapes.js";
import { nameOf } from "./bytes.js";
import { readText } from "./decode.js";
import { filledLines, invalidLine } from "./lines.js";
import { QUERY_IDS } from "./queries.js";
import { called } from "./records/names.js";

/** Where a judgement has its query, document and relevance: by the header, or by the number of cells. */
const JUDGEMENT_COLUMNS = [
  [...QUERY_IDS, "query"],
  ["corpusid", "docid", "docno", "documentid", "document"],
  ["score", "relevance", "rel", "label", "grade"],
];
const UNNAMED_COLUMNS: Record<number, number[]> = { 3: [0, 1, 2], 4: [0, 2, 3] };

function judgementCells(typed: string): string[] {
  const splits = ["\t", /\s+/, /[,;]/].map((separator) => typed.trim().split(separator));
  const cells = splits.find(({ length }) => length >= 3) ?? [];
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

/** Relevance by query id and document id, from `query document relevance` or `query 0 document relevance`. */
export async function readJudgements(path: string): Promise<Map<string, Map<string, number>>> {
  const name = nameOf(path);
  const rows = filledLines(await readText(path)).map(({ typed, line }) => ({
    cells: judgementCells(typed),
    line,
  }));
  const header = rows[0]?.cells.length && !/\d/.test(rows[0].cells.join("")) ? rows.shift()?.cells : [];
  const named = JUDGEMENT_COLUMNS.map((names) => header?.indexOf(called(header, names)[0]) ?? -1);
  const judgements = new Map<string, Map<string, number>>();
  for (const { cells, line } of rows) {
    const places = !named.includes(-1) ? named : (UNNAMED_COLUMNS[cells.length] ?? []);
    // TREC's layout cannot hold white space in an id, so there it is escaped, as in a run.
    const isTrec = places === UNNAMED_COLUMNS[4];
    const [query, document, grade] = places.map((at) => (isTrec ? unescapeField(cells[at]) : cells[at]));
    if (!query || !document || !grade || !Number.isFinite(Number(grade))) {
      throw invalidLine(
        name,
        line,
        'expected "query document relevance" (BEIR) or "query 0 document relevance" (TREC), with a number for the relevance.',
      );
    }
    const judged = judgements.get(query) ?? new Map<string, number>();
    judgements.set(query, judged.set(document, Number(grade)));
  }
  if (judgements.size === 0) throw invalidLine(name, 1, "there are no judgements. Put one on each line.");
  return judgements;
}
