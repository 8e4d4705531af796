import { PNG } from "pngjs";

/** An 8-bit grey PNG. Levels are rounded, and clipped to 0…255. */
export function greyPng(width: number, height: number, levels: ArrayLike<number>): Buffer {
  const image = new PNG({ width, height });
  image.data = Buffer.from(Uint8ClampedArray.from(levels).buffer);
  return PNG.sync.write(image, { colorType: 0, inputColorType: 0, inputHasAlpha: false });
}
