// Parses CSV, TSV and other delimited text with Papa Parse, and detects the delimiter.
import Papa from "papaparse";
import { invalidInput } from "../../errors.js";
import { checkRecordLength, countLineFeeds, lineBatches } from "../lines.js";
import { checkMarkup } from "../memory.js";
import { commonest, type GridRow, isFilled, looksNumeric } from "./cells.js";

/** Parses delimited text into batches of its non-empty rows. Without a `delimiter`, each row has one cell. */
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

/** Feeds whole lines to Papa Parse, and holds back a row whose quoted cell is still open. */
class RowSplitter {
  private text = "";
  private line = 1;
  /**
   * The length that the buffered text must reach before an unfinished row is parsed again. Waiting until it
   * has doubled keeps the total time linear.
   */
  private retryLength = 0;
  private rows: GridRow[] = [];
  private hasQuoting = true;
  /**
   * The maximum width of the rows so far, up to their last non-empty cell. This is usually the header's
   * width.
   */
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

  /**
   * Moves the complete rows from the buffered text to `rows`. Returns false if it stopped at a misplaced
   * quote.
   */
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

  /**
   * Splits a parsed TSV row again, ignoring quotes, if its quotes were ordinary text. That is so if they
   * enclosed tabs or line breaks, and each line has a full row of cells when split at every tab. Otherwise
   * returns undefined.
   */
  private unquotedRows(cells: readonly string[], lineCount: number, raw: string): string[][] | undefined {
    if (this.delimiter !== "\t" || this.width < 2 || (lineCount === 1 && cells.length >= this.width))
      return undefined;
    const rows = raw.split("\n", lineCount).map((line) => line.split("\t"));
    return rows.every(({ length }) => length >= this.width) ? rows : undefined;
  }

  /**
   * Handles a misplaced quote. TSV and single-column exports often use no quoting, so a cell may start with a
   * literal quote, and quoting is turned off for them. With any other delimiter, this throws.
   */
  private dropQuoting(): void {
    if (this.delimiter !== "\t" && this.delimiter !== Papa.UNIT_SEP) {
      throw invalidInput(
        `${this.name}, line ${this.line}: a quoted cell is not closed properly. Close it, and double each quote inside it.`,
      );
    }
    this.hasQuoting = false;
  }

  private add(raw: string[], lineCount: number): void {
    const cells = this.delimiter === " " ? raw.filter(isFilled) : raw;
    if (cells.length > this.width) this.width = Math.max(this.width, cells.findLastIndex(isFilled) + 1);
    if (cells.some(isFilled)) this.rows.push({ cells, line: this.line });
    this.line += lineCount;
  }
}

/** The candidate delimiters. A tie goes to the earlier one, which is less likely to occur inside a cell. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 100;

/** Matches the first line by which Excel declares the delimiter, such as `sep=;`. */
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*\n/i;

/** Parses the first rows of a text with a candidate delimiter. With `fastMode`, quotes are ordinary text. */
function sampleRows(head: string, delimiter: string, fastMode?: true): string[][] {
  const { data } = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: SAMPLE_ROWS, fastMode });
  return data.filter((cells) => cells.some(isFilled));
}

/**
 * Scores how evenly a delimiter has split the sample rows. Each row that it splits scores 1, or 3 if the row
 * has the commonest width. The score is 0 if it splits neither the first row nor most rows after its first
 * occurrence, as it is then only punctuation.
 */
function evenness(rows: readonly string[][]): number {
  const widths = rows.map((cells) => cells.length);
  const split = widths.filter((width) => width > 1);
  const start = widths.findIndex((width) => width > 1);
  if (start !== 0 && (split.length < 2 || split.length <= 0.6 * (widths.length - start))) return 0;
  const usual = commonest(split);
  return split.length + 2 * split.filter((width) => width === usual).length;
}

/**
 * Returns true if the text is a table of numbers separated by spaces, as R's write.table, NumPy's savetxt and
 * MATLAB write them.
 */
function isSpaceDelimited(head: string): boolean {
  const rows = sampleRows(head, " ").map((cells) => cells.filter(isFilled));
  const usual = commonest(rows.map((cells) => cells.length));
  const numeric = rows.filter(
    (cells) => cells.length === usual && 2 * cells.filter(looksNumeric).length > usual,
  );
  return usual > 1 && 2 * numeric.length > rows.length;
}

/**
 * Detects the delimiter of the table that starts with `head`, or returns undefined if it has one column. Papa
 * Parse's own guess is not used, because it reads only ten rows and is misled by a title or by decimal
 * commas.
 */
export function findDelimiter(head: string): string | undefined {
  const declared = SEPARATOR_LINE.exec(head);
  if (declared) return declared[1];
  const scores = DELIMITERS.map((delimiter) => evenness(sampleRows(head, delimiter)));
  scores[0] = Math.max(scores[0], evenness(sampleRows(head, "\t", true)));
  const best = Math.max(...scores);
  if (best > 0) return DELIMITERS[scores.indexOf(best)];
  return isSpaceDelimited(head) ? " " : undefined;
}
