import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { asThousands, isMissing, type Mark, parseNumeral } from "../../text/numbers.js";
import type { Cell } from "../grid.js";

interface Place {
  readonly text: string;
  readonly line: number;
}

/** One column of a table, gathered a cell at a time. */
export class Column {
  readonly name: string;
  /** NaN where a cell is missing or is a word. */
  readonly values: number[] = [];
  /** The cells as text, if they were asked for. */
  readonly texts: string[] | undefined;
  /** The decimal marks that its cells prove. */
  readonly marks: Set<Mark> = new Set();
  numbers: number = 0;
  words: number = 0;
  firstWord: Place | undefined;
  /** The rows, by mark, whose cell is spelled like 1,234. */
  private readonly doubts: Map<Mark, Place & { rows: number[] }> = new Map();

  constructor(name: string, keepText: boolean) {
    this.name = name;
    this.texts = keepText ? [] : undefined;
  }

  add(cell: Cell, line: number): void {
    const numeral = parseNumeral(cell);
    this.texts?.push(String(cell).trim());
    if (numeral) this.numbers++;
    else if (!isMissing(cell)) {
      this.words++;
      this.firstWord ??= { text: String(cell).trim().slice(0, 60).replace(/\s+/g, " "), line };
    }
    if (numeral?.proves) this.marks.add(numeral.proves);
    if (numeral?.doubt) {
      if (!this.doubts.has(numeral.doubt))
        this.doubts.set(numeral.doubt, { text: String(cell), line, rows: [] });
      this.doubts.get(numeral.doubt)?.rows.push(this.values.length);
    }
    this.values.push(numeral ? numeral.value : NaN);
  }

  /** A few words among numbers are mistakes to report. More of them make it a column of text. */
  get isText(): boolean {
    return this.words > this.numbers || this.words > Math.max(2, this.numbers / 4);
  }

  /**
   * Settles the cells spelled like 1,234: by the `chosen` decimal mark, else by the one that this column
   * proves, else by the one that the `table` proves. With no proof, a point is a decimal point, unless
   * semicolons between the cells suggest a country where it is not.
   */
  settle(
    source: string,
    chosen: Mark | undefined,
    table: ReadonlySet<Mark>,
    delimiter: string | undefined,
  ): void {
    const proven = this.marks.size > 0 ? this.marks : table;
    for (const [mark, { text, line, rows }] of this.doubts) {
      const customary = mark === "." && delimiter !== ";" && proven.size === 0 ? "." : undefined;
      const decimal = chosen ?? (proven.size === 1 ? [...proven][0] : customary);
      if (decimal === undefined) {
        throw new LatentError(
          "AMBIGUOUS_INPUT",
          `${source}, line ${line}: the "${mark}" in ${text} (column ${this.name}) may mark decimals or thousands. Add ${mention('decimal: "point"')} or ${mention('decimal: "comma"')}.`,
        );
      }
      if (decimal !== mark) for (const i of rows) this.values[i] = asThousands(this.values[i]);
    }
  }
}
