import { realpath } from "node:fs/promises";
import { extname, join, resolve, sep } from "node:path";
import { invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { type CsvCell, csvChunks } from "../outputs/csv.js";
import { type Chunks, guardOutputs, writeChunks } from "../outputs/file.js";
import { denseMatrixMarketChunks } from "../outputs/matrix-market.js";
import { npyChunks } from "../outputs/npy.js";
import { checkCells, type Dataset, IMAGE_FILE, type ImageSize } from "./input/dataset.js";
import { datasetFiles, isFolder } from "./input/read.js";
import { range } from "./stats/data.js";

/** One column of a CSV output. The column is omitted if `cells` is undefined. */
export type OutputColumn = readonly [heading: string, cells: readonly CsvCell[] | undefined];

/** A low-rank reconstruction of the data, whose rows are computed on demand. */
export interface Reconstruction extends Pick<Dataset, "variables" | "rowNames" | "rowHeading" | "image"> {
  readonly rows: number;
  readonly row: (i: number) => Float64Array;
  /**
   * Extra images to write beside the reconstructed ones, such as the mean and the components. If `stretch` is
   * true, the grey levels are rescaled so that 0 is mid-grey and the largest magnitude is black or white.
   */
  readonly pictures: readonly {
    readonly name: string;
    readonly levels: ArrayLike<number>;
    readonly stretch: boolean;
  }[];
}

type Outputs = { readonly [Name in keyof typeof FORMATS]?: string };

/**
 * Checks, before the analysis starts, that every output can be written and would not replace an input.
 * `paths.model` is treated as an input, and `others` are further outputs. If the input is images,
 * `paths.reconstruct` is a folder.
 */
export async function guardFiles(
  input: string,
  paths: Outputs & { model?: string },
  others: string[] = [],
): Promise<void> {
  const { scores, save, report, reconstruct, model } = paths;
  const folder = await isFolder(input);
  const images = folder || IMAGE_FILE.test(input);
  if (folder && reconstruct !== undefined) {
    const target = await realpath(reconstruct).catch(() => resolve(reconstruct));
    const roots = [resolve(input), await realpath(input)];
    if (roots.some((root) => `${target}${sep}`.startsWith(`${root}${sep}`))) {
      throw new LatentError(
        "UNWRITABLE",
        `Cannot write images to ${reconstruct}: they would join the input. Choose a folder outside ${input}.`,
      );
    }
  }
  const rebuilt = images && reconstruct !== undefined ? join(reconstruct, "mean.png") : reconstruct;
  await guardOutputs([...others, scores, save, report, rebuilt], [...(await datasetFiles(input)), model]);
  checkFormats(paths);
}

/** Splits a matrix into CSV columns with numbered headings, such as PC1 and PC2 for the prefix "PC". */
export function numberedSeries(prefix: string, rows: readonly (readonly number[])[] = []): OutputColumn[] {
  return range(rows[0]?.length ?? 0).map((c) => [`${prefix}${c + 1}`, rows.map((entries) => entries[c])]);
}

/** Writes the columns to a CSV file. The length of the first column determines the number of rows. */
export function writeColumns(path: string, columns: readonly OutputColumn[]): Promise<void> {
  const present = columns.flatMap(([heading, cells]) => (cells ? [{ heading, cells }] : []));
  const rows = generate(present[0].cells.length, (i) => present.map(({ cells }) => cells[i]));
  const headings = present.map(({ heading }) => heading);
  return writeChunks(path, csvChunks(headings, rows));
}

/**
 * Writes reconstructed data. Images are written as PNG files in the folder `path`. Other data is written to
 * the file `path`, as .npy or .mtx if it has that extension, and otherwise as CSV.
 */
export async function writeReconstruction(path: string, data: Reconstruction, input: string): Promise<void> {
  checkCells(data.rows * data.variables.length, "The reconstruction");
  if (data.image) return writeImages(path, data, data.image, input);
  return writeChunks(path, matrixChunks(path, data));
}

function matrixChunks(path: string, { rows, row, variables, rowNames, rowHeading }: Reconstruction): Chunks {
  if (/\.npy$/i.test(path)) return npyChunks("float64", [rows, variables.length], generate(rows, row));
  if (/\.mtx$/i.test(path)) {
    const all = [...generate(rows, row)];
    return denseMatrixMarketChunks(rows, variables.length, (j) =>
      Float64Array.from(all, (entries) => entries[j]),
    );
  }
  const cells = generate(rows, (i) => (rowNames ? [rowNames[i], ...row(i)] : [...row(i)]));
  return csvChunks(rowNames ? [rowHeading ?? "row", ...variables] : variables, cells);
}

async function writeImages(
  folder: string,
  data: Reconstruction,
  { width, height }: ImageSize,
  input: string,
): Promise<void> {
  const { greyPng } = await import("../outputs/png.js");
  const names = data.rowNames ?? [];
  const stems = names.map((name) => name.replace(/\.\w+$/, ""));
  // If two input images differ only in extension (a.jpg and a.png), every output name includes the extension.
  const rebuilt = (new Set(stems).size === stems.length ? stems : names).map((stem) =>
    join("reconstructed", stem),
  );
  const paths = [...data.pictures.map(({ name }) => name), ...rebuilt].map((name) =>
    join(folder, `${name}.png`),
  );
  await guardOutputs(paths, await datasetFiles(input));
  for (const [i, path] of paths.entries()) {
    const picture = data.pictures.at(i);
    const levels = picture ? Float64Array.from(picture.levels) : data.row(i - data.pictures.length);
    const peak = levels.reduce((max, level) => Math.max(max, Math.abs(level)), 0);
    await writeChunks(path, [
      greyPng(width, height, picture?.stretch ? levels.map((level) => 127.5 * (1 + level / peak)) : levels),
    ]);
  }
}

export function componentPictures(components: readonly ArrayLike<number>[]): Reconstruction["pictures"] {
  return components.map((levels, c) => ({
    name: `component-${String(c + 1).padStart(3, "0")}`,
    levels,
    stretch: true,
  }));
}

export function* generate<Item>(count: number, item: (i: number) => Item): Generator<Item> {
  for (let i = 0; i < count; i++) yield item(i);
}

/** The file extensions that each output option may have. The first in each list is the default format. */
const FORMATS = {
  scores: [".csv"],
  reconstruct: [".csv", ".npy", ".mtx"],
  save: [".json"],
  report: [".html", ".htm"],
} as const;

/** Matches the file extensions that other programs associate with a particular format. */
const KNOWN_EXTENSION =
  /^\.(csv|tsv|npy|npz|mtx|jsonl?|html?|xls[xm]?|ods|docx?|pdf|png|jpe?g|svg|gz|zip|parquet|rds|sav)$/;

/**
 * Throws if an output is standard output, or if its extension belongs to a format that it is not written in,
 * as in scores.xlsx. An unrecognised extension is allowed.
 */
function checkFormats(paths: Outputs): void {
  for (const name of Object.keys(FORMATS) as (keyof typeof FORMATS)[]) {
    const path = paths[name] ?? "";
    const allowed: readonly string[] = FORMATS[name];
    const extension = extname(path).toLowerCase();
    if (path !== "-" && (allowed.includes(extension) || !KNOWN_EXTENSION.test(extension))) continue;
    throw invalidOption(
      `${mention(name)} cannot write ${path === "-" ? "to standard output" : `a ${extension} file`}. Name a file that ends in ${allowed.join(" or ")}.`,
    );
  }
}
