import { pastLimit } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { optionNames } from "../../options.js";
import type { GridOptions } from "../../sources/grid.js";

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

/** A column that is not analysed. */
export interface SetAside {
  readonly column: string;
  readonly reason: "text" | "id" | "date" | "platform" | "empty" | "constant";
}

/** Numbers or words that stand for a missing value. An entry such as "Q1:Q8=99" holds for those columns alone. */
export type MissingCodes = readonly (number | string)[];

/** Columns whose answers in words were read as numbers, and the number of each answer. */
export interface Scale {
  readonly columns: readonly string[];
  readonly levels: Readonly<Record<string, number>>;
}

/** How cells became numbers. A model keeps this, to read new rows in the same way. */
export interface Coding {
  readonly na?: MissingCodes;
  readonly scales?: readonly Scale[];
}

/** What a saved model asks of a table. */
export interface SavedReading extends Coding {
  readonly columns: readonly string[];
}

/** Numbers with their names. A missing value is NaN. */
export interface Dataset {
  readonly values: DenseMatrix | CsrMatrix;
  readonly variables: readonly string[];
  readonly rowNames?: readonly string[];
  /** The name of the column that gave `rowNames`. */
  readonly rowHeading?: string;
  /** Each row's number among the rows below the header, from 1. By default, its position. */
  readonly rowNumbers?: readonly number[];
  readonly coding?: Coding;
  /** A group for each row, to colour plots. */
  readonly labels?: readonly string[];
  /** A class for each row, to predict; "" where it is unknown. */
  readonly classes?: readonly string[];
  readonly setAside: readonly SetAside[];
  readonly warnings: readonly string[];
  /** Present if each row is an image. */
  readonly image?: ImageSize;
  readonly matrixMarket?: true;
}

export interface CodeOptions {
  readonly na?: MissingCodes;
  /** Take values such as 99 as real, however far they lie from the others of their column. */
  readonly allValues?: boolean;
}

export interface ReadOptions extends Omit<GridOptions, "format">, CodeOptions {
  /** The columns to analyse: names, ranges such as "Q1:Q8" or patterns such as "Q*". Default: every variable. */
  readonly columns?: readonly string[];
  /** Columns to leave out. */
  readonly exclude?: readonly string[];
  /** The column that groups the rows in plots. */
  readonly label?: string;
  /** The column of classes to predict. An image's class is its subfolder, and `true` asks for that. */
  readonly classify?: string | true;
  /** The decimal mark, for numbers such as 1,234 that leave it open. */
  readonly decimal?: (typeof DECIMAL_MARKS)[number];
  /** Whether the first row names the columns, for a first row of numbers. */
  readonly header?: boolean;
  /** The answers of a scale in words, from the lowest to the highest. */
  readonly levels?: readonly string[];
  /** Keep the rows that look like totals, other summaries or notes. */
  readonly allRows?: boolean;
  /** The lines of the file, from 1, whose rows are no data. */
  readonly dropLines?: readonly number[];
  /** The file is a covariance or correlation matrix. */
  readonly matrix?: boolean;
}

export const DECIMAL_MARKS = ["point", "comma"] as const;
/** The names of `ReadOptions`, without the two that not every analysis takes. */
export const READ_OPTIONS = optionNames(
  "columns",
  "exclude",
  "label",
  "decimal",
  "header",
  "sheet",
  "encoding",
  "na",
  "levels",
  "allRows",
  "dropLines",
  "allValues",
);

export const IMAGE_FILE = /\.(png|jpe?g|pgm)$/i;

/** The most numbers in a table, a dense matrix or a folder of images. */
export const MAX_CELLS = 50_000_000;

export function checkCells(cells: number, name: string): void {
  if (cells <= MAX_CELLS) return;
  throw pastLimit(
    `${name} holds more than ${MAX_CELLS / 1e6} million values. Use a sample of it, or a sparse Matrix Market file.`,
  );
}

export function numberedColumns(count: number): string[] {
  return Array.from({ length: count }, (_, j) => `column ${j + 1}`);
}

/** How many of the columns or lines that were left out a message names. */
export const MAX_NAMED = 60;

/** The first names, for a message. A long one loses its middle, unless it would then look like another. */
export function listed(names: readonly string[], most: number = 12): string {
  const cut = names
    .slice(0, most)
    .map((name) => (name.length > 60 ? `${name.slice(0, 25)}…${name.slice(-35)}`.toWellFormed() : name));
  const shown = cut.map((name, j) => (cut.indexOf(name) === cut.lastIndexOf(name) ? name : names[j]));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
