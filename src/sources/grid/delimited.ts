import Papa from "papaparse";
import { invalidInput } from "../../errors.js";
import { checkRecordLength, countLineFeeds, lineBatches } from "../lines.js";
import { checkMarkup } from "../memory.js";
import { commonest, type GridRow, isFilled, looksNumeric } from "./cells.js";

/** The rows of delimited text that are not empty, in batches. */
export async function* delimitedRows(
  chunks: AsyncIterable<string>,
  name: string,
  delimiter: string | undefined,
): AsyncGenerator<GridRow[]> {
  const splitter = new RowSplitter(name, delimiter ?? Papa.UNIT_SEP);
  for await (const { lines, first } of lineBatches(chunks, name)) {
    if (first === 1 && SEPARATOR_LINE.test(`${lines[0]}\n`)) lines[0] = "";
    yield splitter.push(`${lines.join("\n")}\n`);
  }
  yield splitter.end();
}

/** Feeds whole lines to Papa Parse, and keeps back a row whose quoted cell is still open. */
class RowSplitter {
  private text = "";
  private line = 1;
  /** An open row is parsed again only when it has doubled, which keeps the time linear. */
  private retryLength = 0;
  private rows: GridRow[] = [];
  private hasQuoting = true;
  /** The filled cells of the fullest row so far, which is mostly the header. */
  private width = 0;

  constructor(
    private readonly name: string,
    private readonly delimiter: string,
  ) {}

  push(lines: string): GridRow[] {
    this.text += lines;
    return this.text.length < this.retryLength ? [] : this.split(false);
  }

  end(): GridRow[] {
    return this.split(true);
  }

  private split(isLast: boolean): GridRow[] {
    this.rows = [];
    checkMarkup(this.name, this.text, "row");
    while (!this.takeWellFormed() || (isLast && this.text !== "")) this.dropQuoting();
    checkRecordLength(this.text.length, this.name, this.line);
    this.retryLength = 2 * this.text.length;
    return this.rows;
  }

  /** Takes rows off the text. Returns false if it stopped at one with a misplaced quote. */
  private takeWellFormed(): boolean {
    let start = 0;
    let wellFormed = true;
    const parser = new Papa.Parser({
      delimiter: this.delimiter,
      newline: "\n",
      fastMode: this.hasQuoting ? undefined : true,
      step: ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
        wellFormed = errors.length === 0;
        if (!wellFormed) return parser.abort();
        const lineCount = countLineFeeds(this.text, start, meta.cursor);
        const rows = this.unquotedRows(data[0], lineCount, this.text.slice(start, meta.cursor));
        if (rows) for (const cells of rows) this.add(cells, 1);
        else this.add(data[0], lineCount);
        start = meta.cursor;
      },
    });
    const open = parser.parse(this.text, 0, true) as Papa.ParseResult<string[]>;
    this.text = this.text.slice(start);
    return wellFormed && open.errors.length === 0;
  }

  /** The lines of a row as rows, if its quotes were only text: they swallowed tabs, and each line is a whole row. */
  private unquotedRows(cells: readonly string[], lineCount: number, typed: string): string[][] | undefined {
    if (this.delimiter !== "\t" || this.width < 2 || (lineCount === 1 && cells.length >= this.width))
      return undefined;
    const rows = typed.split("\n", lineCount).map((line) => line.split("\t"));
    return rows.every(({ length }) => length >= this.width) ? rows : undefined;
  }

  /** Tab-separated exports often use no quoting, so that a cell may start with a plain quote. */
  private dropQuoting(): void {
    if (this.delimiter !== "\t" && this.delimiter !== Papa.UNIT_SEP) {
      throw invalidInput(
        `${this.name}, line ${this.line}: a quoted cell is not closed properly. Close it, and double each quote inside it.`,
      );
    }
    this.hasQuoting = false;
  }

  private add(typed: string[], lineCount: number): void {
    const cells = this.delimiter === " " ? typed.filter(isFilled) : typed;
    if (cells.length > this.width) this.width = Math.max(this.width, cells.findLastIndex(isFilled) + 1);
    if (cells.some(isFilled)) this.rows.push({ cells, line: this.line });
    this.line += lineCount;
  }
}

/** Papa Parse's own guess reads ten rows and is misled by a title or by decimal commas. */

/** A tie goes to the earlier one, which is the less likely to occur inside a cell. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 100;

/** Excel's first line that names the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*\n/i;

/** `fastMode` takes quotes for text. */
function sampleRows(head: string, delimiter: string, fastMode?: true): string[][] {
  const { data } = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: SAMPLE_ROWS, fastMode });
  return data.filter((cells) => cells.some(isFilled));
}

/** How evenly the delimiter splits the rows; 0 if it is only punctuation in some of them. */
function evenness(rows: readonly string[][]): number {
  const widths = rows.map((cells) => cells.length);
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
  const scores = DELIMITERS.map((delimiter) => evenness(sampleRows(head, delimiter)));
  scores[0] = Math.max(scores[0], evenness(sampleRows(head, "\t", true)));
  const best = Math.max(...scores);
  if (best > 0) return DELIMITERS[scores.indexOf(best)];
  return isSpaced(head) ? " " : undefined;
}
