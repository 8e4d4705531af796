// Finds the words inside a word: the camel-case and digit pieces of an identifier, and a Korean, Arabic or
// Hebrew word without its attached particles.
import { NOT_ASCII } from "./folding.js";

/**
 * A word that splits into more than `FEW_PIECES` camel-case or digit pieces, with a mean length below
 * `MIN_MEAN_PIECE_LENGTH`, is taken for a hash or a serial number. Its pieces are not indexed.
 */
const FEW_PIECES = 3;
const MIN_MEAN_PIECE_LENGTH = 3;

/**
 * The PDF reader inserts a soft hyphen where it cannot tell whether two fragments are one word or two (see
 * sources/documents/pdf/words.ts). A word with exactly one is indexed both whole and as its two halves.
 */
export const SOFT_HYPHEN = "\u00ad";

/**
 * Splits a word at changes of case and at digits: "parseHTMLFile2" yields "parse", "HTML", "File" and "2".
 * Returns an empty array if the word is one piece or looks like a hash.
 */
export function piecesOf(word: string): string[] {
  if (/^[A-Z]?[a-z]*$|^\d*$/.test(word)) return [];
  const halves = word.split(SOFT_HYPHEN);
  if (halves.length === 2) return halves.filter(({ length }) => length > 1);
  const pieces = NOT_ASCII.test(word)
    ? word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/u)
    : word.split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)/);
  const isCode =
    pieces.length > FEW_PIECES
      ? word.length < MIN_MEAN_PIECE_LENGTH * pieces.length
      : pieces.length > 2 && pieces.every(({ length }) => length < MIN_MEAN_PIECE_LENGTH);
  return pieces.length === 1 || isCode ? [] : pieces.filter((piece) => piece.length > 1 || /\d/.test(piece));
}

/** Matches the longest Korean particle or copula at the end of a word. Particles can stack, as in 부산-에-는. */
const PARTICLE =
  /(?:으로[서써]?|로[서써]?|에게서?|에서|한테서?|께서?|부터|까지|보다|처럼|만큼|마다|조차|밖에|이?랑|이?나|이?라고|이?라는|이?란|입니다|이다|[은는이가을를의에와과도만들])$/;
/** Matches the Arabic definite article, and any particle before it, at the start of a word without accents. */
const ARTICLE = /^[وف]?(?:[بک]?ال|لل)(?=..)/;
/** Korean, Arabic and Hebrew affixes that could equally be the word's own first or last letters. */
const AMBIGUOUS_AFFIXES: readonly RegExp[] = [
  PARTICLE,
  /^[وفبلک](?=...)/,
  /(?<=...)(?:ها|هم|هن|کم|نا|ه)$/,
  /^[והבלמשכ](?=..)/,
];
const MAX_STACKED_AFFIXES = 3;

/** Removes trailing Korean particles, and a leading Arabic article, from a word without accents. */
export function withoutAffixes(word: string): string {
  if (!NOT_ASCII.test(word)) return word;
  let shorter = word.replace(PARTICLE, "");
  while (shorter.length > 1 && shorter !== word) {
    word = shorter;
    shorter = word.replace(PARTICLE, "");
  }
  return word.replace(ARTICLE, "");
}

/**
 * Returns the words that remain if `AMBIGUOUS_AFFIXES` are removed from a word without accents. For example,
 * Hebrew בבית may be a prefix followed by בית.
 */
export function possibleBases(word: string): string[] {
  if (!NOT_ASCII.test(word)) return [];
  const bases = new Set([word]);
  for (let round = 0; round < MAX_STACKED_AFFIXES; round++)
    for (const base of [...bases])
      for (const affix of AMBIGUOUS_AFFIXES) bases.add(base.replace(affix, "") || base);
  return [...bases].slice(1);
}

/** True if the whole word is a Korean particle, as happens when one is split from a foreign word. */
export function isParticle(word: string): boolean {
  return NOT_ASCII.test(word) && word.replace(PARTICLE, "") === "";
}

const DIGRAPHS: Readonly<Record<string, string>> = { ä: "ae", ö: "oe", ü: "ue" };
/** The languages that use ä, ö or ü but do not write them as ae, oe and ue. */
const WITHOUT_DIGRAPHS = ["et", "fi", "hu", "sv", "tr"];

/**
 * Returns the word with its umlauts written as digraphs (["mueller"] for "müller"), or an empty array if that
 * does not apply.
 */
export function withDigraphs(word: string, language: string): string[] {
  if (!/[äöü]/.test(word) || WITHOUT_DIGRAPHS.includes(language)) return [];
  return [word.replace(/[äöü]/g, (letter) => DIGRAPHS[letter])];
}
