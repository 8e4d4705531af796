import { invalidInput, LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Cell } from "../../sources/grid.js";
import { asThousands, isMissing, type Mark, parseNumeral } from "../../text/numbers.js";

interface Place {
  readonly text: string;
  readonly line: number;
}

/** The first cell of a kind, and the rows of all of them. */
type Cells = Place & { readonly rows: number[] };

/** A column with more different words than this is no scale. */
const MAX_WORDS = 40;

/** One column of a table, gathered a cell at a time. */
export class Column {
  readonly name: string;
  /** NaN where a cell is missing or is a word. */
  values: number[] = [];
  /** The cells as text, if they were asked for. */
  texts: string[] | undefined;
  /** The decimal marks that its cells prove. */
  readonly marks: Set<Mark> = new Set();
  numbers: number = 0;
  words: number = 0;
  firstWord: Place | undefined;
  /** The cells that hold each word, unless the words are many. */
  wordCells: Map<string, Cells> | undefined = new Map();
  /** The rows that say None, which is a missing value unless it is on the column's scale. */
  readonly nones: number[] = [];
  /** The cells, by mark, that are spelled like 1,234. */
  private readonly doubts: Map<Mark, Cells> = new Map();
  private readonly isCode: ((cell: Cell) => boolean) | undefined;
  private isScale: boolean = false;

  /** `isCode` tells the cells that stand for a missing value. */
  constructor(name: string, keepText: boolean, isCode?: (cell: Cell) => boolean) {
    this.name = name;
    this.texts = keepText ? [] : undefined;
    this.isCode = isCode;
  }

  add(typed: Cell, line: number): void {
    this.texts?.push(String(typed).trim());
    const cell = this.isCode?.(typed) ? "" : typed;
    const numeral = parseNumeral(cell);
    if (numeral) this.numbers++;
    else if (!isMissing(cell)) this.addWord(String(cell).trim(), line);
    else if (/none/i.test(String(cell))) this.nones.push(this.values.length);
    if (numeral?.proves) this.marks.add(numeral.proves);
    if (numeral?.doubt) this.note(this.doubts, numeral.doubt, String(cell), line);
    this.values.push(numeral ? numeral.value : NaN);
  }

  /** A few words among numbers are mistakes to report. More of them make it a column of text. */
  get isText(): boolean {
    return !this.isScale && (this.words > this.numbers || this.words > Math.max(2, this.numbers / 4));
  }

  /** Makes it a column of a scale's numbers. NaN is a missing value, and a word with no value is a mistake to report. */
  recode(valueOf: (text: string) => number | undefined): void {
    const cells = this.wordCells!;
    for (const [text, { rows }] of cells) {
      const value = valueOf(text);
      if (value === undefined) continue;
      for (const i of rows) this.values[i] = value;
      this.words -= rows.length;
      if (!Number.isNaN(value)) this.numbers += rows.length;
      cells.delete(text);
    }
    for (const i of this.nones) this.values[i] = valueOf("None") ?? NaN;
    this.isScale = true;
    [this.firstWord] = cells.values();
  }

  /**
   * Settles the cells spelled like 1,234: by the `chosen` decimal mark, else by the one that this column
   * proves, else by the one that the `table` proves. With no proof, a point is a decimal point, unless
   * semicolons between the cells suggest a country where it is not.
   */
  settle(chosen: Mark | undefined, table: ReadonlySet<Mark>, delimiter: string | undefined): void {
    const proven = this.marks.size > 0 ? this.marks : table;
    for (const [mark, { rows }] of this.doubts) {
      const customary = mark === "." && delimiter !== ";" && proven.size === 0 ? "." : undefined;
      const decimal = chosen ?? (proven.size === 1 ? [...proven][0] : customary);
      if (decimal === undefined) continue;
      if (decimal !== mark) for (const i of rows) this.values[i] = asThousands(this.values[i]);
      this.doubts.delete(mark);
    }
  }

  /** Takes rows out, once the words are recoded and the marks are settled. */
  remove(rows: ReadonlySet<number>): void {
    this.values = this.values.filter((_, i) => !rows.has(i));
    this.texts = this.texts?.filter((_, i) => !rows.has(i));
    if (!this.wordCells) return;
    // A summary's label may stand in a column of numbers.
    for (const [text, cells] of this.wordCells) {
      if (!cells.rows.every((i) => rows.has(i))) continue;
      this.words -= cells.rows.length;
      this.wordCells.delete(text);
    }
    [this.firstWord] = this.wordCells.values();
  }

  /** Throws unless every cell is a certain number, or missing. */
  check(source: string): void {
    const { name, firstWord } = this;
    if (firstWord && this.numbers === 0 && this.words > 1) {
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
    for (const [mark, { text, line }] of this.doubts) {
      throw new LatentError(
        "AMBIGUOUS_INPUT",
        `${source}, line ${line}: the "${mark}" in ${text} (column ${name}) may mark decimals or thousands. Add ${mention('decimal: "point"')} or ${mention('decimal: "comma"')}.`,
      );
    }
  }

  private addWord(text: string, line: number): void {
    this.words++;
    this.firstWord ??= { text: excerpt(text), line };
    if (this.wordCells) this.note(this.wordCells, text, text, line);
    if (this.wordCells && this.wordCells.size > MAX_WORDS) this.wordCells = undefined;
  }

  private note<Key>(cells: Map<Key, Cells>, key: Key, text: string, line: number): void {
    if (!cells.has(key)) cells.set(key, { text: excerpt(text), line, rows: [] });
    cells.get(key)?.rows.push(this.values.length);
  }
}

function excerpt(text: string): string {
  return text.slice(0, 60).replace(/\s+/g, " ");
}
