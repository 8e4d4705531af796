// Without the outline fonts, LaTeX draws T1 text from bitmaps that do not name their characters. pdf.js then gives each
// one's code in TeX's Cork encoding, which differs from Latin-1 in these places.
import type { Piece } from "./piece.js";

const from = (first: number, signs: Iterable<string>): [string, string][] =>
  Array.from(signs, (sign, at) => [String.fromCharCode(first + at), sign]);

const CORK = new Map([
  ...from(0x10, "“”„«»–—"),
  ...from(0x19, ["ı", "ȷ", "ff", "fi", "fl", "ffi", "ffl"]),
  ...from(0x80, "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§"),
  ...from(0xa0, "ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"),
  ...from(0xd7, "Œ"),
  ...from(0xf7, "œ"),
  ...from(0xff, "ß"),
]);

/** The code of a ligature between letters, or before them. */
// eslint-disable-next-line no-control-regex
const TELLTALE = /(?:^|[a-z ])[\x1b-\x1f][a-z]{2}/i;

/** `fonts` has those that are known to be such, and gains those that these pieces give away. */
export function outOfCork(pieces: readonly Piece[], fonts: Set<string>): readonly Piece[] {
  for (const { str, fontName } of pieces) if (TELLTALE.test(str)) fonts.add(fontName);
  return pieces.map((piece) =>
    fonts.has(piece.fontName)
      ? { ...piece, str: piece.str.replace(/[^ -~]/g, (code) => CORK.get(code) ?? code) }
      : piece,
  );
}
