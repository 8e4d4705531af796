import { LatentError, pastLimit } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { optionNames } from "../../options.js";
import type { GridOptions } from "../grid.js";

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

/** A column that is not analysed. */
export interface SetAside {
  readonly column: string;
  readonly reason: "text" | "id" | "empty" | "constant";
}

/** Numbers with their names. A missing value is NaN. */
export interface Dataset {
  readonly values: DenseMatrix | CsrMatrix;
  readonly variables: readonly string[];
  readonly rowNames?: readonly string[];
  /** The name of the column that gave `rowNames`. */
  readonly rowHeading?: string;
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

export interface ReadOptions extends Omit<GridOptions, "format"> {
  /** The columns to analyse. Default: every column of numbers that is not an id. */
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

/** Up to a dozen names, for a message. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => (name.length > 60 ? `${name.slice(0, 60)}…` : name));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}

/** The position of each wanted column. A name that differs only in case or spacing will do. */
export function findColumns(
  wanted: readonly string[],
  names: readonly string[],
  source: string,
  option: string,
): number[] {
  const loose = (name: string): string => name.trim().replace(/\s+/g, " ").normalize().toLowerCase();
  const exact = new Map(names.map((name, j) => [name, j]));
  const near = new Map(names.map((name, j) => [loose(name), j]));
  return wanted.map((name) => {
    const position = exact.get(name) ?? near.get(loose(name));
    if (position !== undefined) return position;
    throw new LatentError(
      "UNKNOWN_FIELD",
      `${source} has no column "${name}". Its columns are ${listed(names)}.`,
      { option },
    );
  });
}
