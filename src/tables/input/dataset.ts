import { limitExceeded } from "../../errors.js";
import type { CsrMatrix } from "../../linalg/matrix/csr.js";
import type { DenseMatrix } from "../../linalg/matrix/dense.js";
import { optionNames } from "../../options.js";
import type { GridOptions } from "../../sources/grid.js";

/** The size that all the images of a dataset share. */
export interface ImageSize {
  /** The width in pixels. */
  readonly width: number;
  /** The height in pixels. */
  readonly height: number;
}

/** A column that was automatically left out of the analysis. */
export interface SetAside {
  /** The column's heading or, if it has none, a name such as "column 3". */
  readonly column: string;
  /**
   * The reason: the column contains text, row identifiers, dates, a survey platform's metadata ("platform"),
   * no values ("empty") or a single value ("constant").
   */
  readonly reason: "text" | "id" | "date" | "platform" | "empty" | "constant";
}

/**
 * Numbers or words that stand for a missing value. An entry such as "Q1:Q8=99" applies only to the columns
 * that it names.
 */
export type MissingCodes = readonly (number | string)[];

/** A rating scale, such as a Likert scale, whose text answers were converted to numbers. */
export interface Scale {
  /** The names of the columns that use the scale. */
  readonly columns: readonly string[];
  /** The number assigned to each answer. The answers are in lower case, without punctuation. */
  readonly levels: Readonly<Record<string, number>>;
}

/**
 * The rules by which a table's cells were converted to numbers. A model stores them, so that new rows are
 * read in the same way.
 */
export interface Coding {
  /** The missing-value codes that were declared with the `na` option. */
  readonly na?: MissingCodes;
  /** The rating scales whose text answers were converted to numbers. */
  readonly scales?: readonly Scale[];
}

/** The columns that a saved model needs from a new table, and the rules for converting their cells to numbers. */
export interface SavedTableLayout extends Coding {
  readonly columns: readonly string[];
}

/** A numeric data matrix with the names of its rows and columns. A missing value is NaN. */
export interface Dataset {
  readonly values: DenseMatrix | CsrMatrix;
  readonly variables: readonly string[];
  readonly rowNames?: readonly string[];
  /** The name of the column from which `rowNames` was taken. */
  readonly rowHeading?: string;
  /**
   * Each row's number among the rows below the header, from 1. If absent, the rows are numbered
   * consecutively.
   */
  readonly rowNumbers?: readonly number[];
  readonly coding?: Coding;
  /** The group label of each row, which is used to colour plots. */
  readonly labels?: readonly string[];
  /** The class of each row, for classification, or "" where it is unknown. */
  readonly classes?: readonly string[];
  readonly setAside: readonly SetAside[];
  readonly warnings: readonly string[];
  /** The size of the images, if each row contains the pixels of one image. */
  readonly image?: ImageSize;
  readonly matrixMarket?: true;
}

/** Options for numbers or words that stand for a missing value. */
export interface CodeOptions {
  /**
   * Numbers or words to treat as missing values, such as `[99, "refused"]`. An entry such as "Q1:Q8=99"
   * applies only to the columns that it names. When a model is applied, the default is the model's own codes.
   */
  readonly na?: MissingCodes;
  /**
   * If true, a value such as 99 that lies far from the rest of its column is accepted as data. By default, a
   * value that looks like an undeclared missing-value code causes an `AMBIGUOUS_INPUT` error.
   */
  readonly allValues?: boolean;
}

/** Options for reading a table from a file. */
export interface ReadOptions extends Omit<GridOptions, "format">, CodeOptions {
  /**
   * The columns to analyse, as names, ranges such as "Q1:Q8" or patterns such as "Q*". Default: all columns,
   * except those of a file that are recognised as text, ids, dates, survey metadata or empty.
   */
  readonly columns?: readonly string[];
  /** The columns to leave out, as names, ranges such as "Q1:Q8" or patterns such as "Q*". */
  readonly exclude?: readonly string[];
  /**
   * The name of a column of group labels, which colour the plots and accompany the scores. It is not
   * analysed.
   */
  readonly label?: string;
  /** The name of the column of classes to predict. For images, pass `true` to use each subfolder as a class. */
  readonly classify?: string | true;
  /**
   * The decimal mark for ambiguous numbers such as 1,234. By default, it is inferred from the other numbers
   * in the column, and then in the table.
   */
  readonly decimal?: (typeof DECIMAL_MARKS)[number];
  /** True if the first row contains column names, and false if it is data. By default, this is detected. */
  readonly header?: boolean;
  /**
   * The text answers of a rating scale, from lowest to highest, to be read as numbers. Common English scales,
   * such as "Strongly disagree" to "Strongly agree", are recognised without this option.
   */
  readonly levels?: readonly string[];
  /** If true, rows that look like totals, other summaries or footnotes are kept as data. Default: false. */
  readonly allRows?: boolean;
  /** The line numbers, from 1, of rows in the file to leave out. */
  readonly dropLines?: readonly number[];
  /** True if the file contains a covariance or correlation matrix instead of rows of observations. */
  readonly matrix?: boolean;
}

export const DECIMAL_MARKS = ["point", "comma"] as const;
/** The option names of `ReadOptions`, except `classify` and `matrix`, which not every analysis accepts. */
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

/** The maximum number of values in a table, a dense matrix or a whole folder of images. */
export const MAX_CELLS = 50_000_000;

export function checkCells(cells: number, name: string): void {
  if (cells <= MAX_CELLS) return;
  throw limitExceeded(
    `${name} holds more than ${MAX_CELLS / 1e6} million values. Use a sample of it, or a sparse Matrix Market file.`,
  );
}

export function numberedColumns(count: number): string[] {
  return Array.from({ length: count }, (_, j) => `column ${j + 1}`);
}

/** The maximum number of skipped columns or lines that one warning lists. */
export const MAX_NAMED = 60;

/**
 * Joins up to `limit` names for a message, and says how many more there are. A long name is shortened in the
 * middle, unless that would make it identical to another.
 */
export function formatList(names: readonly string[], limit: number = 12): string {
  const cut = names
    .slice(0, limit)
    .map((name) => (name.length > 60 ? `${name.slice(0, 25)}…${name.slice(-35)}`.toWellFormed() : name));
  const shown = cut.map((name, j) => (cut.indexOf(name) === cut.lastIndexOf(name) ? name : names[j]));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
