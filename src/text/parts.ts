// The words inside a word: the humps and digits of a name, and a noun without what is hung on it.
import { NOT_ASCII } from "./folding.js";

/** A word of more and shorter pieces than these is a hash or a code, whose pieces mean nothing. */
const FEW_PIECES = 3;
const MEAN_PIECE = 3;

/** Where it stands once in a word, that may as well be two: see sources/documents/pdf-words.ts. */
export const SOFT_HYPHEN = "\u00ad";

/** The pieces of a word as it was typed: `parseHTMLFile2` has parse, HTML, File and 2. None, if it is one piece. */
export function piecesOf(word: string): string[] {
  if (/^[A-Z]?[a-z]*$|^\d*$/.test(word)) return [];
  const halves = word.split(SOFT_HYPHEN);
  if (halves.length === 2) return halves.filter(({ length }) => length > 1);
  const pieces = NOT_ASCII.test(word)
    ? word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/u)
    : word.split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)/);
  const isCode =
    pieces.length > FEW_PIECES
      ? word.length < MEAN_PIECE * pieces.length
      : pieces.length > 2 && pieces.every(({ length }) => length < MEAN_PIECE);
  return pieces.length === 1 || isCode ? [] : pieces.filter((piece) => piece.length > 1 || /\d/.test(piece));
}

/** Korean particles and the copula. They stack, as in 부산-에-는. The longest that fits is taken. */
const PARTICLE =
  /(?:으로[서써]?|로[서써]?|에게서?|에서|한테서?|께서?|부터|까지|보다|처럼|만큼|마다|조차|밖에|이?랑|이?나|이?라고|이?라는|이?란|입니다|이다|[은는이가을를의에와과도만들])$/;
/** The Arabic article, with any particle before it. These patterns are for folded words. */
const ARTICLE = /^[وف]?(?:[بک]?ال|لل)(?=..)/;
/** What may as well be a word's own first or last letters. */
const DOUBTFUL: readonly RegExp[] = [
  PARTICLE,
  /^[وفبلک](?=...)/,
  /(?<=...)(?:ها|هم|هن|کم|نا|ه)$/,
  /^[והבלמשכ](?=..)/,
];
const MOST_STACKED = 3;

/** A folded word without the Korean particles or the Arabic article that it surely has. */
export function withoutAffixes(word: string): string {
  if (!NOT_ASCII.test(word)) return word;
  for (let shorter; (shorter = word.replace(PARTICLE, "")).length > 1 && shorter !== word;) word = shorter;
  return word.replace(ARTICLE, "");
}

/** What else a folded word may be, with an affix that could also be its own: Hebrew בבית may be בית. */
export function possibleBases(word: string): string[] {
  if (!NOT_ASCII.test(word)) return [];
  const bases = new Set([word]);
  for (let round = 0; round < MOST_STACKED; round++)
    for (const base of [...bases]) for (const affix of DOUBTFUL) bases.add(base.replace(affix, "") || base);
  return [...bases].slice(1);
}

/** A particle by itself, as it stands after a foreign word. */
export function isParticle(word: string): boolean {
  return NOT_ASCII.test(word) && word.replace(PARTICLE, "") === "";
}

const DIGRAPHS: Readonly<Record<string, string>> = { ä: "ae", ö: "oe", ü: "ue" };
/** These languages have the same letters, and do not spell them so. */
const WITHOUT_DIGRAPHS = ["et", "fi", "hu", "sv", "tr"];

/** A word with umlauts as it is spelt where there are none: "mueller" for "müller". */
export function withDigraphs(word: string, language: string): string[] {
  if (!/[äöü]/.test(word) || WITHOUT_DIGRAPHS.includes(language)) return [];
  return [word.replace(/[äöü]/g, (letter) => DIGRAPHS[letter])];
}
