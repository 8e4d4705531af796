// Dictionary-based matching and splitting of compound words. German and several other languages write
// "bicycle insurance" as one word, and the corpus's own words show where such a compound divides. A Chinese
// character matches both by itself and inside any longer word, as 猫 does in 小猫.
import { isKnown } from "../../corpus/words/clauses.js";
import { entriesContaining } from "../../corpus/words/lexicon.js";
import type { IndexReader } from "../../model/reader.js";
import { NOT_ASCII } from "../../text/folding.js";
import { isStopTerm } from "../../text/marks.js";

const COMPOUNDING_LANGUAGES = ["de", "nl", "af", "sv", "no", "da", "is", "fi"];
/** The minimum number of letters in a part of a compound. */
const MIN_PART_LENGTH = 3;
/**
 * The minimum length of a stem that is matched anywhere inside a longer word, where it is unlikely to be by
 * chance. A shorter stem must start or end the word, and the remainder must be a known word.
 */
const DISTINCTIVE_LENGTH = 6;
const MAX_COMPOUNDS = 500;
/** Matches a linking element between the parts of a compound, such as the "s" of "Arbeitszeit". */
const LINKING_ELEMENT = /^(?:e?[ns]|er?)/;

function isWord(reader: IndexReader, letters: string): boolean {
  const term = reader.analyser.term(letters);
  return (
    letters.length >= MIN_PART_LENGTH &&
    !isStopTerm(term) &&
    (isKnown(reader, term) || isKnown(reader, letters))
  );
}

/** Returns the stems of the corpus's compound words that contain the given stem. */
export function compoundsOf(reader: IndexReader, stem: string): string[] {
  const isCharacter = NOT_ASCII.test(stem) && /^\p{sc=Han}$/u.test(stem);
  const mayCompound =
    COMPOUNDING_LANGUAGES.includes(reader.analyser.language) &&
    stem.length >= MIN_PART_LENGTH &&
    !isStopTerm(stem);
  if (!isCharacter && !mayCompound) return [];
  const isOtherPart = (rest: string): boolean =>
    isWord(reader, rest) ||
    isWord(reader, rest.replace(LINKING_ELEMENT, "")) ||
    isWord(reader, rest.replace(/s$/, ""));
  const isCompoundOfStem = (letters: string): boolean =>
    letters.length >= stem.length + MIN_PART_LENGTH &&
    (stem.length >= DISTINCTIVE_LENGTH ||
      (letters.endsWith(stem) && isOtherPart(letters.slice(0, -stem.length))) ||
      (letters.startsWith(stem) && isOtherPart(letters.slice(stem.length))));
  const compounds = entriesContaining(
    reader.lexicon(),
    stem,
    isCharacter ? (letters) => letters !== stem : isCompoundOfStem,
  )
    .filter(({ term, kind, letters }) => kind === "" && term.endsWith(letters))
    .map(({ term }) => term);
  return [...new Set(compounds)].slice(0, MAX_COMPOUNDS);
}

/**
 * Splits a compound into two words that the index has, preferring the longest second part (the head). Returns
 * an empty list if there is no such split.
 */
export function splitCompound(reader: IndexReader, form: string): string[] {
  if (!COMPOUNDING_LANGUAGES.includes(reader.analyser.language)) return [];
  for (let cut = MIN_PART_LENGTH; cut <= form.length - MIN_PART_LENGTH; cut++) {
    const first = [form.slice(0, cut), form.slice(0, cut).replace(/s$/, "")].find((word) =>
      isWord(reader, word),
    );
    if (first !== undefined && isWord(reader, form.slice(cut))) return [first, form.slice(cut)];
  }
  return [];
}
