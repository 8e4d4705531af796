import { invalidInput, LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Cell } from "../../sources/grid.js";
import { asThousands, isMissing, type DecimalMark, parseNumeral } from "../../text/numbers.js";

interface CellLocation {
  readonly text: string;
  readonly line: number;
}

/** The cells of a column that share a text or a decimal mark: the first one's location, and all their rows. */
type CellGroup = CellLocation & { readonly rows: number[] };

/** The maximum number of distinct texts that a column can have and still be read as a rating scale. */
const MAX_WORDS = 40;

/**
 * One column of a table, which is parsed one cell at a time. A "word" here is the text of any cell that is
 * neither a number nor missing.
 */
export class Column {
  readonly name: string;
  /** The numeric value of each cell, or NaN if the cell is missing or contains text. */
  values: number[] = [];
  /** The trimmed text of each cell. Undefined unless the constructor's `keepText` was true. */
  texts: string[] | undefined;
  /** The decimal marks that the column's numbers show unambiguously, as 1,5 shows the comma. */
  readonly marks: Set<DecimalMark> = new Set();
  numberCount: number = 0;
  /** The number of cells that contain text other than a number or a missing value. */
  wordCount: number = 0;
  firstWord: CellLocation | undefined;
  /** The cells that contain each distinct text. Undefined once there are more than `MAX_WORDS` distinct texts. */
  wordCells: Map<string, CellGroup> | undefined = new Map();
  /**
   * The indices of the rows whose cell is "None". That is a missing value, unless it is a level of the
   * column's rating scale.
   */
  readonly noneRows: number[] = [];
  /** The cells such as 1,234 whose mark could separate either decimals or thousands, grouped by that mark. */
  private readonly ambiguousCells: Map<DecimalMark, CellGroup> = new Map();
  private readonly isCode: ((cell: Cell) => boolean) | undefined;
  private isScale: boolean = false;

  /** Creates an empty column. `isCode` returns true for a cell that contains a declared missing-value code. */
  constructor(name: string, keepText: boolean, isCode?: (cell: Cell) => boolean) {
    this.name = name;
    this.texts = keepText ? [] : undefined;
    this.isCode = isCode;
  }

  add(typed: Cell, line: number): void {
    this.texts?.push(String(typed).trim());
    const cell = this.isCode?.(typed) ? "" : typed;
    const numeral = parseNumeral(cell);
    if (numeral) this.numberCount++;
    else if (!isMissing(cell)) this.addWord(String(cell).trim(), line);
    else if (/none/i.test(String(cell))) this.noneRows.push(this.values.length);
    if (numeral?.impliedMark) this.marks.add(numeral.impliedMark);
    if (numeral?.ambiguousMark) this.note(this.ambiguousCells, numeral.ambiguousMark, String(cell), line);
    this.values.push(numeral ? numeral.value : NaN);
  }

  /**
   * True if the column contains text rather than numbers. A few words among many numbers do not make it a
   * text column: they are reported as errors instead.
   */
  get isText(): boolean {
    return (
      !this.isScale &&
      (this.wordCount > this.numberCount || this.wordCount > Math.max(2, this.numberCount / 4))
    );
  }

  /**
   * Converts the column's text answers to the numbers of a rating scale. `valueOf` returns NaN for an answer
   * that means missing, and undefined for an unknown answer, which `check` later reports as an error.
   */
  recode(valueOf: (text: string) => number | undefined): void {
    const cells = this.wordCells!;
    for (const [text, { rows }] of cells) {
      const value = valueOf(text);
      if (value === undefined) continue;
      for (const i of rows) this.values[i] = value;
      this.wordCount -= rows.length;
      if (!Number.isNaN(value)) this.numberCount += rows.length;
      cells.delete(text);
    }
    for (const i of this.noneRows) this.values[i] = valueOf("None") ?? NaN;
    this.isScale = true;
    [this.firstWord] = cells.values();
  }

  /**
   * Resolves ambiguous numbers such as 1,234. The decimal mark is the user's `chosen` one, or else the one
   * that this column's other numbers show, or else the one that the whole table shows (`tableMarks`). With no
   * evidence, a point is a decimal point unless the delimiter is a semicolon, which suggests decimal commas.
   */
  resolveDecimalMarks(
    chosen: DecimalMark | undefined,
    tableMarks: ReadonlySet<DecimalMark>,
    delimiter: string | undefined,
  ): void {
    const proven = this.marks.size > 0 ? this.marks : tableMarks;
    for (const [mark, { rows }] of this.ambiguousCells) {
      const customary = mark === "." && delimiter !== ";" && proven.size === 0 ? "." : undefined;
      const decimal = chosen ?? (proven.size === 1 ? [...proven][0] : customary);
      if (decimal === undefined) continue;
      if (decimal !== mark) for (const i of rows) this.values[i] = asThousands(this.values[i]);
      this.ambiguousCells.delete(mark);
    }
  }

  /**
   * Removes the given rows. Call it only after `recode` and `resolveDecimalMarks`, because it does not update
   * the row indices that they use.
   */
  remove(rows: ReadonlySet<number>): void {
    this.values = this.values.filter((_, i) => !rows.has(i));
    this.texts = this.texts?.filter((_, i) => !rows.has(i));
    if (!this.wordCells) return;
    // A removed summary row may have had its label in this column, and that label must no longer count as
    // text.
    for (const [text, cells] of this.wordCells) {
      if (!cells.rows.every((i) => rows.has(i))) continue;
      this.wordCount -= cells.rows.length;
      this.wordCells.delete(text);
    }
    [this.firstWord] = this.wordCells.values();
  }

  /** Throws unless every cell is either an unambiguous number or missing. */
  check(source: string): void {
    const { name, firstWord } = this;
    if (firstWord && this.numberCount === 0 && this.wordCount > 1) {
      throw invalidInput(
        `${source}: column ${name} holds text, such as "${firstWord.text}". Leave it out of the columns to analyse; ${mention("label")} can group the rows by it, and ${mention("levels")} can put its words in order.`,
      );
    }
    if (firstWord) {
      const wanted = this.isScale
        ? `on its scale. Correct it, give the whole scale with ${mention("levels")}`
        : "a number. Correct it";
      throw invalidInput(
        `${source}, line ${firstWord.line}: "${firstWord.text}" in column ${name} is not ${wanted}, declare it as missing with ${mention("na")}, or ${mention("exclude")} the column.`,
      );
    }
    for (const [mark, { text, line }] of this.ambiguousCells) {
      throw new LatentError(
        "AMBIGUOUS_INPUT",
        `${source}, line ${line}: the "${mark}" in ${text} (column ${name}) may mark decimals or thousands. Add ${mention('decimal: "point"')} or ${mention('decimal: "comma"')}.`,
      );
    }
  }

  private addWord(text: string, line: number): void {
    this.wordCount++;
    this.firstWord ??= { text: excerpt(text), line };
    if (this.wordCells) this.note(this.wordCells, text, text, line);
    if (this.wordCells && this.wordCells.size > MAX_WORDS) this.wordCells = undefined;
  }

  private note<Key>(cells: Map<Key, CellGroup>, key: Key, text: string, line: number): void {
    if (!cells.has(key)) cells.set(key, { text: excerpt(text), line, rows: [] });
    cells.get(key)?.rows.push(this.values.length);
  }
}

function excerpt(text: string): string {
  return text.slice(0, 60).replace(/\s+/g, " ");
}
