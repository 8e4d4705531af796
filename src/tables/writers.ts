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

/** A column of a CSV file; left out if it has no cells. */
export type OutputColumn = readonly [heading: string, cells: readonly CsvCell[] | undefined];

export interface Reconstruction extends Pick<Dataset, "variables" | "rowNames" | "rowHeading" | "image"> {
  readonly rows: number;
  readonly row: (i: number) => Float64Array;
  /** Further images by name, each as it is or, if `stretch`, with zero as mid-grey. */
  readonly pictures: readonly {
    readonly name: string;
    readonly levels: ArrayLike<number>;
    readonly stretch: boolean;
  }[];
}

type Outputs = { readonly [Name in keyof typeof FORMATS]?: string };

/** Checks every output before the work starts. For images, `reconstruct` is a folder. `model` is a second input. */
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

export function numberedSeries(prefix: string, rows: readonly (readonly number[])[] = []): OutputColumn[] {
  return range(rows[0]?.length ?? 0).map((c) => [`${prefix}${c + 1}`, rows.map((entries) => entries[c])]);
}

/** The first column sets the number of rows. */
export function writeColumns(path: string, columns: readonly OutputColumn[]): Promise<void> {
  const present = columns.flatMap(([heading, cells]) => (cells ? [{ heading, cells }] : []));
  const rows = generate(present[0].cells.length, (i) => present.map(({ cells }) => cells[i]));
  const headings = present.map(({ heading }) => heading);
  return writeChunks(path, csvChunks(headings, rows));
}

/** Images go into the folder `path` as PNG. Other data goes into the file `path`: .npy, .mtx, or else CSV. */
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
  // Files such as a.jpg and a.png keep their endings, to stay apart.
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
    const peak = levels.reduce((most, level) => Math.max(most, Math.abs(level)), 0);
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

/** The extensions that each output may have, the default first. */
const FORMATS = {
  scores: [".csv"],
  reconstruct: [".csv", ".npy", ".mtx"],
  save: [".json"],
  report: [".html", ".htm"],
} as const;

/** Extensions by which other programs choose how to open a file. */
const KNOWN =
  /^\.(csv|tsv|npy|npz|mtx|jsonl?|html?|xls[xm]?|ods|docx?|pdf|png|jpe?g|svg|gz|zip|parquet|rds|sav)$/;

/** Refuses an output whose name promises a format that it would not have. */
function checkFormats(paths: Outputs): void {
  for (const name of Object.keys(FORMATS) as (keyof typeof FORMATS)[]) {
    const path = paths[name] ?? "";
    const allowed: readonly string[] = FORMATS[name];
    const extension = extname(path).toLowerCase();
    if (path !== "-" && (allowed.includes(extension) || !KNOWN.test(extension))) continue;
    throw invalidOption(
      `${mention(name)} cannot write ${path === "-" ? "to standard output" : `a ${extension} file`}. Name a file that ends in ${allowed.join(" or ")}.`,
    );
  }
}
