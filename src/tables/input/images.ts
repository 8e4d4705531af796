import { readdir } from "node:fs/promises";
import { basename, join, posix, relative, sep } from "node:path";
import { decode as decodeJpeg } from "jpeg-js";
import { PNG } from "pngjs";
import { invalidInput, LatentError, limitExceeded } from "../../errors.js";
import type { JobOptions } from "../../progress.js";
import { readBytes, unreadable } from "../../sources/bytes.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { type Dataset, IMAGE_FILE, type ImageSize, MAX_CELLS } from "./dataset.js";

/**
 * Lists the images in a folder and its subfolders, except hidden ones. The paths are relative to the folder,
 * and are in natural sort order, with 2 before 10.
 */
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
  throw invalidInput(`${folder} holds no PNG, JPEG or PGM image. Name a folder of images, or a table.`);
}

/**
 * Reads an image, or a folder of images of one size, as a dataset with one row of grey levels for each image.
 * An image's label is its subfolder.
 */
export async function readImages(path: string, isFolder: boolean, job: JobOptions): Promise<Dataset> {
  const rowNames = isFolder ? await listImages(path) : [basename(path)];
  const files = isFolder ? rowNames.map((name) => join(path, name)) : [path];
  const { width, height } = readImage(files[0]);
  const columns = width * height;
  if (files.length * columns > MAX_CELLS) {
    throw limitExceeded(
      `The images of ${path} have more than ${MAX_CELLS / 1e6} million pixels in all. Scale them down.`,
    );
  }
  const values = new Float64Array(files.length * columns);
  for (const [i, file] of files.entries()) {
    const image = readImage(file);
    if (image.width !== width || image.height !== height) {
      throw invalidInput(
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

/** A greyscale image. `pixels` contains levels from 0 (black) to 255 (white), in row-major order. */
export interface Image extends ImageSize {
  readonly pixels: Float64Array;
}

const MAX_PIXELS = 4_000_000;

/**
 * Reads a PNG, JPEG or PGM file, detecting the format from its first bytes. Colour is converted to grey, and
 * transparency is composited over white.
 */
export function readImage(path: string): Image {
  const bytes = readBytes(path);
  const start = bytes.toString("latin1", 0, 4);
  try {
    if (start === "\x89PNG") {
      checkSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20), path);
      return grey(PNG.sync.read(bytes));
    }
    if (start.startsWith("\xff\xd8")) {
      const colorTransform = isRgbCoded(bytes) ? false : undefined;
      return grey(
        decodeJpeg(bytes, { useTArray: true, maxResolutionInMP: MAX_PIXELS / 1e6, colorTransform }),
      );
    }
    return readPgm(bytes, path);
  } catch (cause) {
    if (cause instanceof LatentError) throw cause;
    const reason = (cause as Error).message;
    if (reason.startsWith("maxResolutionInMP")) throw tooLarge(path);
    throw invalidInput(`${path} is not a whole PNG, JPEG or PGM image (${reason}). Replace or remove it.`, {
      cause,
    });
  }
}

/**
 * Returns true if a JPEG's three channels are RGB, since jpeg-js assumes YCbCr unless told otherwise. As in
 * libjpeg, they are RGB if there is no JFIF segment, and either the Adobe segment says "no transform" or
 * there is no Adobe segment and the channels are named R, G and B.
 */
function isRgbCoded(bytes: Buffer): boolean {
  const APP0 = 0xe0;
  const APP14 = 0xee;
  const START_OF_SCAN = 0xda;
  let isUntransformed: boolean | undefined;
  let isNamedRgb: boolean | undefined;
  for (
    let at = 2;
    bytes[at] === 0xff && bytes[at + 1] !== START_OF_SCAN;
    at += 2 + bytes.readUInt16BE(at + 2)
  ) {
    const marker = bytes[at + 1];
    const body = bytes.toString("latin1", at + 4, at + 20);
    if (marker === APP0 && body.startsWith("JFIF\0")) return false;
    if (marker === APP14 && body.startsWith("Adobe")) isUntransformed = body[11] === "\0";
    if (marker >= 0xc0 && marker <= 0xc2) isNamedRgb = body[6] + body[9] + body[12] === "RGB";
  }
  return isUntransformed ?? isNamedRgb ?? false;
}

function checkSize(width: number, height: number, path: string): void {
  if (width * height > MAX_PIXELS) throw tooLarge(path);
}

function tooLarge(path: string): LatentError {
  return limitExceeded(`${path} has more than ${MAX_PIXELS / 1e6} million pixels. Scale the images down.`);
}

/** Converts RGBA pixels to grey levels, using the ITU-R BT.601 luma weights and a white background. */
function grey({ width, height, data }: ImageSize & { readonly data: Uint8Array }): Image {
  const pixels = new Float64Array(width * height).map((_, i) => {
    const luma = (299 * data[4 * i] + 587 * data[4 * i + 1] + 114 * data[4 * i + 2]) / 1000;
    return 255 + (luma - 255) * (data[4 * i + 3] / 255);
  });
  return { width, height, pixels };
}

/**
 * Decodes a Netpbm PGM image. The P2 format stores pixels as decimal text. P5 stores them as bytes, or as
 * big-endian 16-bit values if the maximum level is above 255.
 */
function readPgm(bytes: Buffer, path: string): Image {
  const gap = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
  const header = new RegExp(String.raw`^P([25])${gap}(\d+)${gap}(\d+)${gap}(\d+)\s`).exec(
    bytes.toString("latin1", 0, 4096),
  );
  if (!header) throw new Error("unknown format");
  const [kind, width, height, white] = header.slice(1).map(Number);
  checkSize(width, height, path);
  const body = bytes.subarray(header[0].length);
  const plain = kind === 2 ? body.toString("latin1").replace(/#.*/g, "") : undefined;
  const words = plain?.trim().split(/\s+/, width * height);
  const level = (i: number): number => {
    if (words) return Number(words[i]);
    return white > 255 ? body[2 * i] * 256 + body[2 * i + 1] : body[i];
  };
  const pixels = new Float64Array(width * height).map((_, i) => (level(i) * 255) / white);
  if (pixels.length === 0 || !pixels.every(Number.isFinite)) throw new Error("pixels are missing");
  return { width, height, pixels };
}
