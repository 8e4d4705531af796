/** Papa Parse's own guess reads ten rows and is misled by a title or by decimal commas. */
import Papa from "papaparse";
import { commonest, isFilled, looksNumeric } from "./cells.js";

/** A tie goes to the earlier one, which is the less likely to occur inside a cell. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 100;

/** Excel's first line that names the separator. */
export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*\n/i;

function sampleRows(head: string, delimiter: string): string[][] {
  const { data } = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: SAMPLE_ROWS });
  return data.filter((cells) => cells.some(isFilled));
}

/** How evenly the delimiter splits the rows; 0 if it is only punctuation in some of them. */
function evenness(head: string, delimiter: string): number {
  const widths = sampleRows(head, delimiter).map((cells) => cells.length);
  const split = widths.filter((width) => width > 1);
  const start = widths.findIndex((width) => width > 1);
  if (start !== 0 && (split.length < 2 || split.length <= 0.6 * (widths.length - start))) return 0;
  const usual = commonest(split);
  return split.length + 2 * split.filter((width) => width === usual).length;
}

/** Numbers between spaces, as R's write.table, NumPy's savetxt and MATLAB write them. */
function isSpaced(head: string): boolean {
  const rows = sampleRows(head, " ").map((cells) => cells.filter(isFilled));
  const usual = commonest(rows.map((cells) => cells.length));
  const numeric = rows.filter(
    (cells) => cells.length === usual && 2 * cells.filter(looksNumeric).length > usual,
  );
  return usual > 1 && 2 * numeric.length > rows.length;
}

/** The separator of the table that starts with `head`, or undefined if it has one column. */
export function findDelimiter(head: string): string | undefined {
  const declared = SEPARATOR_LINE.exec(head);
  if (declared) return declared[1];
  const scores = DELIMITERS.map((delimiter) => evenness(head, delimiter));
  const best = Math.max(...scores);
  if (best > 0) return DELIMITERS[scores.indexOf(best)];
  return isSpaced(head) ? " " : undefined;
}
