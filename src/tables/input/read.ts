import { stat } from "node:fs/promises";
import { join } from "node:path";
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { oneOf, rejectOptions } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { displayName } from "../../sources/bytes.js";
import { textChunks } from "../../sources/decode.js";
import { formatOf } from "../../sources/formats.js";
import { readGrid, textGrid } from "../../sources/grid.js";
import { countLineFeeds } from "../../sources/lines.js";
import { peek } from "../../sources/peek.js";
import { checkpoint } from "../../workers/checkpoint.js";
import {
  type Dataset,
  DECIMAL_MARKS,
  IMAGE_FILE,
  numberedColumns,
  type ReadOptions,
  type SavedTableLayout,
} from "./dataset.js";
import { BANNER, readMatrixMarket } from "./matrix-market.js";
import { numericTable } from "./table.js";

/**
 * Reads a table, a Matrix Market file, an image or a folder of images. The path `-` means standard input. If
 * `saved` is given, a table is read with that saved model's columns, missing-value codes and rating scales.
 */
export async function readDataset(
  path: string,
  options: ReadOptions & JobOptions,
  saved?: SavedTableLayout,
): Promise<Dataset> {
  if (options.decimal !== undefined) oneOf("decimal", options.decimal, DECIMAL_MARKS);
  const folder = await isFolder(path);
  if (folder || IMAGE_FILE.test(path)) {
    rejectOptions(
      options,
      ["columns", "exclude", "matrix", "na", "levels"],
      "is for tables, and does not apply to images",
    );
    const images = await (await import("./images.js")).readImages(path, folder, options);
    return options.classify === undefined ? images : { ...images, classes: images.labels ?? [""] };
  }
  if (options.classify === true)
    throw invalidOption(`${mention("classify")} needs the name of the column of classes.`);
  if (formatOf(path) === "xlsx") return numericTable(await readGrid(path, options), options, saved);
  const { head, all, close } = await peek(withProgress(textChunks(path, options), options), 100);
  try {
    if (!BANNER.test(head.join("")) && !/\.mtx(\.gz)?$/i.test(path)) {
      return await numericTable(await textGrid(all, displayName(path), "csv"), options, saved);
    }
    const fault = "is for tables, and does not apply to a Matrix Market file";
    rejectOptions(options, ["columns", "exclude", "label", "classify", "na", "levels"], fault);
    const values = await readMatrixMarket(all, displayName(path));
    const variables = numberedColumns(values.columns);
    return { values, variables, setAside: [], warnings: [], matrixMarket: true };
  } finally {
    await close();
  }
}

/** Returns the paths of the files that `readDataset` would read. */
export async function datasetFiles(path: string): Promise<string[]> {
  if (!(await isFolder(path))) return [path];
  return (await (await import("./images.js")).listImages(path)).map((name) => join(path, name));
}

export function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );
}

/** Passes the chunks through, reporting the number of lines read and checking for cancellation after each. */
async function* withProgress(chunks: AsyncIterable<string>, job: JobOptions): AsyncGenerator<string> {
  let done = 0;
  for await (const chunk of chunks) {
    yield chunk;
    done += countLineFeeds(chunk);
    await checkpoint(job, { phase: "reading", done });
  }
}
