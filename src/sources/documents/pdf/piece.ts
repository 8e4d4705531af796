/** A piece of text, as pdf.js gives it. The last two numbers of `transform` are where its baseline starts. */
export interface Piece {
  readonly str: string;
  readonly dir: string;
  readonly fontName: string;
  readonly transform: readonly number[];
  readonly width: number;
  readonly height: number;
  readonly hasEOL: boolean;
}

/** How far the pen went back from one piece to the next, as a share of the type's size. */
export function stepBack(a: Piece, b: Piece): number {
  return (a.transform[4] + a.width - b.transform[4]) / b.height;
}

export function overlaps(a: Piece, b: Piece): boolean {
  return stepBack(a, b) > 0.1 && Math.abs(a.transform[5] - b.transform[5]) < b.height / 2;
}
