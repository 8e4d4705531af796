import { readdir } from "node:fs/promises";
import { basename, join, posix, relative, sep } from "node:path";
import { LatentError } from "../../errors.js";
import { checkpoint, type JobOptions } from "../../progress.js";
import { unreadable } from "../bytes.js";
import { type Dataset, IMAGE_FILE, MAX_CELLS } from "./dataset.js";
import { readImage } from "./pixels.js";

/** The images below a folder, except hidden ones, relative to it and in the order that people count: 2 before 10. */
export async function listImages(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch((error: unknown) => {
    throw unreadable(folder, error);
  });
  const names = entries
    .filter((entry) => IMAGE_FILE.test(entry.name) && (entry.isFile() || entry.isSymbolicLink()))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).split(sep))
    .filter((parts) => !parts.some((part) => part.startsWith(".")))
    .map((parts) => parts.join("/"));
  if (names.length > 0) return names.sort().sort(new Intl.Collator("en", { numeric: true }).compare);
  throw new LatentError(
    "INVALID_INPUT",
    `${folder} holds no PNG, JPEG or PGM image. Name a folder of images, or a table.`,
  );
}

/** A row for each image of a folder, labelled by its subfolder; or the one row of an image file. */
export async function readImages(path: string, isFolder: boolean, job: JobOptions): Promise<Dataset> {
  const rowNames = isFolder ? await listImages(path) : [basename(path)];
  const files = isFolder ? rowNames.map((name) => join(path, name)) : [path];
  const { width, height } = readImage(files[0]);
  const columns = width * height;
  if (files.length * columns > MAX_CELLS) {
    throw new LatentError(
      "LIMIT_EXCEEDED",
      `The images of ${path} have more than ${MAX_CELLS / 1e6} million pixels in all. Scale them down.`,
    );
  }
  const values = new Float64Array(files.length * columns);
  for (const [i, file] of files.entries()) {
    const image = readImage(file);
    if (image.width !== width || image.height !== height) {
      throw new LatentError(
        "INVALID_INPUT",
        `${file} is ${image.width} × ${image.height}, but ${files[0]} is ${width} × ${height}. Give all the images one size.`,
      );
    }
    values.set(image.pixels, i * columns);
    await checkpoint(job, { phase: "reading", done: i + 1, total: files.length });
  }
  const folders = rowNames.map((name) => (name.includes("/") ? posix.dirname(name) : ""));
  return {
    values: { rows: files.length, columns, values },
    variables: Array.from({ length: columns }, (_, j) => `x${j % width}y${Math.floor(j / width)}`),
    rowNames,
    rowHeading: "image",
    labels: folders.some((folder) => folder !== "") ? folders : undefined,
    setAside: [],
    warnings: [],
    image: { width, height },
  };
}
