/**
 * A pdf.js text item: a string drawn in one font. The last two numbers of `transform` are the x and y at
 * which its baseline starts.
 */
export interface TextItem {
  readonly str: string;
  readonly dir: string;
  readonly fontName: string;
  readonly transform: readonly number[];
  readonly width: number;
  readonly height: number;
  readonly hasEOL: boolean;
}

/**
 * Returns how far left of the end of text item `a` the item `b` starts, as a fraction of the font size of
 * `b`.
 */
export function stepBack(a: TextItem, b: TextItem): number {
  return (a.transform[4] + a.width - b.transform[4]) / b.height;
}

/** Returns true if text item `b` starts before the end of `a`, on about the same baseline. */
export function overlaps(a: TextItem, b: TextItem): boolean {
  return stepBack(a, b) > 0.1 && Math.abs(a.transform[5] - b.transform[5]) < b.height / 2;
}
