import { decode as decodeJpeg } from "jpeg-js";
import { PNG } from "pngjs";
import { LatentError } from "../../errors.js";
import { readBytes } from "../bytes.js";
import type { ImageSize } from "./dataset.js";

/** Grey levels from 0 to 255, a row at a time. */
export interface Image extends ImageSize {
  readonly pixels: Float64Array;
}

const MAX_PIXELS = 4_000_000;

/** Reads a PNG, JPEG or PGM file, known by its first bytes. Colour becomes grey, and transparency white. */
export function readImage(path: string): Image {
  const bytes = readBytes(path);
  const start = bytes.toString("latin1", 0, 4);
  try {
    if (start === "\x89PNG") {
      checkSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20), path);
      return grey(PNG.sync.read(bytes));
    }
    if (start.startsWith("\xff\xd8"))
      return grey(decodeJpeg(bytes, { useTArray: true, maxResolutionInMP: MAX_PIXELS / 1e6 }));
    return readPgm(bytes, path);
  } catch (cause) {
    if (cause instanceof LatentError) throw cause;
    const reason = (cause as Error).message;
    if (reason.startsWith("maxResolutionInMP")) throw tooLarge(path);
    throw new LatentError(
      "INVALID_INPUT",
      `${path} is not a whole PNG, JPEG or PGM image (${reason}). Replace or remove it.`,
      { cause },
    );
  }
}

function checkSize(width: number, height: number, path: string): void {
  if (width * height > MAX_PIXELS) throw tooLarge(path);
}

function tooLarge(path: string): LatentError {
  return new LatentError(
    "LIMIT_EXCEEDED",
    `${path} has more than ${MAX_PIXELS / 1e6} million pixels. Scale the images down.`,
  );
}

/** Luma by ITU-R BT.601, from RGBA. */
function grey({ width, height, data }: ImageSize & { readonly data: Uint8Array }): Image {
  const pixels = new Float64Array(width * height).map((_, i) => {
    const luma = (299 * data[4 * i] + 587 * data[4 * i + 1] + 114 * data[4 * i + 2]) / 1000;
    return 255 + (luma - 255) * (data[4 * i + 3] / 255);
  });
  return { width, height, pixels };
}

/** Netpbm's grey map: P5 holds bytes, or big-endian pairs past 255, and P2 holds decimal text. */
function readPgm(bytes: Buffer, path: string): Image {
  const gap = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
  const header = new RegExp(String.raw`^P([25])${gap}(\d+)${gap}(\d+)${gap}(\d+)\s`).exec(
    bytes.toString("latin1", 0, 4096),
  );
  if (!header) throw new Error("unknown format");
  const [kind, width, height, white] = header.slice(1).map(Number);
  checkSize(width, height, path);
  const body = bytes.subarray(header[0].length);
  const words =
    kind === 2
      ? body
          .toString("latin1")
          .replace(/#.*/g, "")
          .trim()
          .split(/\s+/, width * height)
      : undefined;
  const level = (i: number): number =>
    words ? Number(words[i]) : white > 255 ? body[2 * i] * 256 + body[2 * i + 1] : body[i];
  const pixels = new Float64Array(width * height).map((_, i) => (level(i) * 255) / white);
  if (pixels.length === 0 || !pixels.every(Number.isFinite)) throw new Error("pixels are missing");
  return { width, height, pixels };
}
