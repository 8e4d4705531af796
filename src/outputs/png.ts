import { PNG } from "pngjs";

/** Encodes an 8-bit greyscale PNG. The grey levels are rounded, and clamped to 0…255. */
export function greyPng(width: number, height: number, levels: ArrayLike<number>): Buffer {
  const image = new PNG({ width, height });
  image.data = Buffer.from(Uint8ClampedArray.from(levels).buffer);
  return PNG.sync.write(image, { colorType: 0, inputColorType: 0, inputHasAlpha: false });
}
