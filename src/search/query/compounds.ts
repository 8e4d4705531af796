// German and its neighbours write "bicycle insurance" as one word. The corpus's own words say where a compound parts.
// A Chinese character is a word by itself and inside any longer one, as 猫 is in 小猫.
import { isKnown } from "../../corpus/words/clauses.js";
import { listedWith } from "../../corpus/words/lexicon.js";
import type { IndexReader } from "../../model/reader.js";
import { NOT_ASCII } from "../../text/folding.js";
import { isStopTerm } from "../../text/marks.js";

const COMPOUNDING = ["de", "nl", "af", "sv", "no", "da", "is", "fi"];
/** No part of a compound is shorter. */
const SHORTEST = 3;
/** A stem this long is not inside another word by chance. A shorter one must stand beside a known word. */
const DISTINCT = 6;
const MOST_COMPOUNDS = 500;
/** What may stand between the parts. */
const JOINT = /^(?:e?[ns]|er?)/;

function isWord(reader: IndexReader, letters: string): boolean {
  const term = reader.analyser.term(letters);
  return (
    letters.length >= SHORTEST && !isStopTerm(term) && (isKnown(reader, term) || isKnown(reader, letters))
  );
}

/** The stems of the compounds that hold a stem. */
export function compoundsOf(reader: IndexReader, stem: string): string[] {
  const isCharacter = NOT_ASCII.test(stem) && /^\p{sc=Han}$/u.test(stem);
  const mayCompound =
    COMPOUNDING.includes(reader.analyser.language) && stem.length >= SHORTEST && !isStopTerm(stem);
  if (!isCharacter && !mayCompound) return [];
  const isBeside = (rest: string): boolean =>
    isWord(reader, rest) || isWord(reader, rest.replace(JOINT, "")) || isWord(reader, rest.replace(/s$/, ""));
  const holds = (letters: string): boolean =>
    letters.length >= stem.length + SHORTEST &&
    (stem.length >= DISTINCT ||
      (letters.endsWith(stem) && isBeside(letters.slice(0, -stem.length))) ||
      (letters.startsWith(stem) && isBeside(letters.slice(stem.length))));
  const compounds = listedWith(reader.lexicon(), stem, isCharacter ? (letters) => letters !== stem : holds)
    .filter(({ term, kind, letters }) => kind === "" && term.endsWith(letters))
    .map(({ term }) => term);
  return [...new Set(compounds)].slice(0, MOST_COMPOUNDS);
}

/** The two known words that a compound is made of, with the longest head that there is; or none. */
export function splitCompound(reader: IndexReader, form: string): string[] {
  if (!COMPOUNDING.includes(reader.analyser.language)) return [];
  for (let cut = SHORTEST; cut <= form.length - SHORTEST; cut++) {
    const first = [form.slice(0, cut), form.slice(0, cut).replace(/s$/, "")].find((word) =>
      isWord(reader, word),
    );
    if (first !== undefined && isWord(reader, form.slice(cut))) return [first, form.slice(cut)];
  }
  return [];
}
