// Decodes PDF text in TeX's Cork (T1) encoding. Without outline fonts, LaTeX draws T1 text with bitmap fonts
// that do not name their characters, so pdf.js returns the raw character codes.
import type { TextItem } from "./text-item.js";

const codesFrom = (first: number, characters: Iterable<string>): [string, string][] =>
  Array.from(characters, (character, at) => [String.fromCharCode(first + at), character]);

/** The characters of the Cork encoding at the codes where it differs from Latin-1. */
const CORK = new Map([
  ...codesFrom(0x10, "“”„«»–—"),
  ...codesFrom(0x19, ["ı", "ȷ", "ff", "fi", "fl", "ffi", "ffl"]),
  ...codesFrom(0x80, "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§"),
  ...codesFrom(0xa0, "ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"),
  ...codesFrom(0xd7, "Œ"),
  ...codesFrom(0xf7, "œ"),
  ...codesFrom(0xff, "ß"),
]);

/** Matches the Cork code of a ligature at the start of a word or inside it, as in `o\x1ece` for "office". */
// eslint-disable-next-line no-control-regex
const CORK_LIGATURE = /(?:^|[a-z ])[\x1b-\x1f][a-z]{2}/i;

/**
 * Converts the text items that are set in a Cork-encoded font to Unicode. `fonts` has the names of the fonts
 * known to use that encoding, and any that these items reveal are added to it.
 */
export function decodeCork(pieces: readonly TextItem[], fonts: Set<string>): readonly TextItem[] {
  for (const { str, fontName } of pieces) if (CORK_LIGATURE.test(str)) fonts.add(fontName);
  return pieces.map((piece) =>
    fonts.has(piece.fontName)
      ? { ...piece, str: piece.str.replace(/[^ -~]/g, (code) => CORK.get(code) ?? code) }
      : piece,
  );
}
